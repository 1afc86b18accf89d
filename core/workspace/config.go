package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"osmia/core/wire"
)

const maxConfigBytes = 1 << 20

// configNames are a folder's project files. The first that exists is the only one read.
var configNames = []string{".osmia.json", ".alveary.json"}

// ReadConfig reads a folder's project file. Without one it returns the defaults. An error names
// the file and the lines at fault, and comes with what could be read, over the defaults.
func ReadConfig(folder string) (wire.FolderConfig, error) {
	file, _ := loadConfig(folder)
	if file.Problem != "" {
		return file.Config, wire.Errorf(wire.Invalid, "%s", file.Problem)
	}
	return file.Config, nil
}

// Config describes a folder's project file.
func (w Workspaces) Config(_ context.Context, ref wire.ConfigRef) (wire.ConfigFile, error) {
	folders, err := w.canonical([]string{ref.Folder})
	if err != nil {
		return wire.ConfigFile{}, err
	}
	file, _ := loadConfig(folders[0])
	return file, nil
}

// ConfigOf is the project file for one of a thread's folders. A worktree has its source
// folder's: the owner added that folder, and the branch may be anyone's.
func ConfigOf(thread wire.Thread, folder string) (wire.ConfigFile, error) {
	folder, err := thread.Pick(folder)
	if err != nil {
		return wire.ConfigFile{}, err
	}
	if thread.Worktree != nil && folder == thread.Dir {
		folder = thread.Worktree.Source
	}
	file, _ := loadConfig(folder)
	return file, nil
}

// FindAction looks an action up as the file has it now.
func FindAction(thread wire.Thread, in wire.ActionRun) (wire.Action, error) {
	file, err := ConfigOf(thread, in.Folder)
	if err != nil {
		return wire.Action{}, err
	}
	var names []string
	var near []wire.Action
	for _, action := range file.Config.Actions {
		if action.Name == in.Name && (in.Command == "" || in.Command == action.Command) {
			return action, nil
		}
		if names = append(names, action.Name); strings.EqualFold(tidy(action.Name), tidy(in.Name)) {
			near = append(near, action)
		}
	}
	switch {
	case len(near) > 0 && in.Command != "":
		return wire.Action{}, wire.Errorf(wire.Conflict, "the command of %.100q has changed in %s; look at it, then run it again", in.Name, file.Path)
	case len(near) > 0:
		return near[0], nil
	case file.Problem != "":
		return wire.Action{}, wire.Errorf(wire.Invalid, "there is no action %.100q in what could be read of %s", in.Name, file.Problem)
	case len(names) == 0:
		return wire.Action{}, wire.Errorf(wire.NotFound, "%s has no actions; add one with `osmia action add`", filepath.Dir(file.Path))
	}
	return wire.Action{}, wire.Errorf(wire.NotFound, "there is no action %.100q; choose among %.500s", in.Name, strings.Join(names, ", "))
}

// loadConfig also returns the file's bytes.
func loadConfig(folder string) (wire.ConfigFile, []byte) {
	file := wire.ConfigFile{Path: configPath(folder), Config: defaultConfig()}
	data, err := readSmall(file.Path)
	if err != nil {
		file.Problem = fmt.Sprintf("%s cannot be read (%v); mend or remove it", file.Path, err)
		return file, nil
	}
	if data != nil {
		file.Version = fmt.Sprintf("%.8x", sha256.Sum256(data))
	}
	if file.Config, err = parseConfig(data); err != nil {
		file.Problem = fmt.Sprintf("%s, %v", file.Path, err)
	}
	return file, data
}

// configPath is the project file that a folder has, or else would get.
func configPath(folder string) string {
	for _, name := range configNames {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return filepath.Join(folder, name)
		}
	}
	return filepath.Join(folder, configNames[0])
}

// readSmall looks before it reads, since a repository can hold a link to a device or a pipe.
func readSmall(file string) ([]byte, error) {
	switch info, err := os.Stat(file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxConfigBytes:
		return nil, errors.New("it is not a plain file of at most 1 MiB")
	}
	return os.ReadFile(file)
}
