package platform

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Editor is a program that opens source code in a window of its own.
type Editor struct {
	Name, Label string
	// Command has {file} and {line} where those go.
	Command []string
}

// How editors are told of a line.
const (
	withGoto   = "--goto {file}:{line}"
	withSuffix = "{file}:{line}"
	withFlag   = "--line {line} {file}"
)

// knownEditors are in the order of preference. Many Mac users never put an editor's command on the PATH, so inApp says where it is.
var knownEditors = []struct{ name, label, arguments, inApp string }{
	{"cursor", "Cursor", withGoto, "Cursor.app/Contents/Resources/app/bin/cursor"},
	{"code", "Visual Studio Code", withGoto, "Visual Studio Code.app/Contents/Resources/app/bin/code"},
	{"zed", "Zed", withSuffix, "Zed.app/Contents/MacOS/cli"},
	{"windsurf", "Windsurf", withGoto, "Windsurf.app/Contents/Resources/app/bin/windsurf"},
	{"codium", "VSCodium", withGoto, "VSCodium.app/Contents/Resources/app/bin/codium"},
	{"subl", "Sublime Text", withSuffix, "Sublime Text.app/Contents/SharedSupport/bin/subl"},
	{"idea", "IntelliJ IDEA", withFlag, "IntelliJ IDEA.app/Contents/MacOS/idea"},
	{"goland", "GoLand", withFlag, "GoLand.app/Contents/MacOS/goland"},
	{"pycharm", "PyCharm", withFlag, "PyCharm.app/Contents/MacOS/pycharm"},
	{"webstorm", "WebStorm", withFlag, "WebStorm.app/Contents/MacOS/webstorm"},
	{"kate", "Kate", withFlag, ""},
	{"xed", "Xcode", withFlag, "Xcode.app/Contents/Developer/usr/bin/xed"},
}

// Editors lists the known editors that are installed.
func Editors(env []string) (found []Editor) {
	for _, known := range knownEditors {
		places := []string{known.name, "/Applications/" + known.inApp, "~/Applications/" + known.inApp}
		// Every Mac has a stub of this name, and on Linux it is another program.
		if known.name == "xed" {
			places = places[1:]
		}
		for _, place := range places {
			if program, err := LookPath(env, place); err == nil {
				found = append(found, Editor{known.name, known.label, append([]string{program}, strings.Fields(known.arguments)...)})
				break
			}
		}
	}
	return found
}

// CustomEditor is the owner's own command. Without a {file}, the path goes last.
func CustomEditor(name string, command []string) Editor {
	if !slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, "{file}") }) {
		command = append(slices.Clone(command), "{file}")
	}
	return Editor{Name: name, Label: filepath.Base(command[0]), Command: command}
}

// Open shows an absolute path, at a line if it is a file.
func (e Editor) Open(env []string, path string, line int) error {
	program, err := LookPath(env, e.Command[0])
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	command := exec.Command(program, e.arguments(path, max(line, 1), err == nil && info.IsDir())...)
	command.Env = env
	return startBriefly(command)
}

func (e Editor) arguments(path string, line int, folder bool) (arguments []string) {
	fill := strings.NewReplacer("{file}", path, "{line}", strconv.Itoa(line))
	for _, word := range e.Command[1:] {
		switch {
		case folder && strings.Contains(word, "{file}"):
			arguments = append(arguments, fill.Replace(strings.Replace(word, ":{line}", "", 1)))
		// A folder has no lines.
		case !folder || !strings.Contains(word, "{line}") && word != "--line" && word != "--goto":
			arguments = append(arguments, fill.Replace(word))
		}
	}
	return arguments
}

// startBriefly starts a program that may live as long as the window that it opens, so only a quick failure shows.
func startBriefly(command *exec.Cmd) error {
	exited, err := startDetached(command)
	if err == nil {
		select {
		case err = <-exited:
		case <-time.After(time.Second):
		}
	}
	return err
}
