package gate

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/wire"
)

var (
	// fileless commands take only text.
	fileless = strings.Fields("echo printf tr basename dirname sleep seq which")
	// writers change every file that they name, and copiers the last one.
	writers = strings.Fields("rm rmdir unlink shred mv touch mkdir tee truncate chmod chown chgrp")
	copiers = strings.Fields("cp ln install rsync")
	streams = strings.Fields("/dev/null /dev/zero /dev/stdin /dev/stdout /dev/stderr /dev/tty /dev/random /dev/urandom")
)

// maxWildLevels bounds the folders that are read to see what a wildcard stands for.
const maxWildLevels = 2

// operands notes the files and hosts that a command names, as far as its words show.
func (s *script) operands(name string, args []word, onlyReads bool) {
	if slices.Contains(fileless, name) || slices.Contains(wrappers, name) {
		return
	}
	inPlace := (name == "sed" || name == "perl") && hasOption(args, "i", "--in-place")
	for i, arg := range args {
		option, named := strings.HasPrefix(arg.value, "-"), pathIn(arg)
		if address, err := url.Parse(named.value); err == nil && address.Scheme != "" && address.Host != "" && !onlyReads {
			s.add(part{kind: wire.ToolFetch, text: strings.ToLower(address.Hostname()), implied: true})
			continue
		}
		into := i > 0 && args[i-1].value == "-t" || strings.HasPrefix(arg.value, "--target-directory=")
		switch {
		case named.value == "" || name == "cut" && named.value == "/":
		case slices.Contains(writers, name) && !option, name == "dd" && strings.HasPrefix(arg.value, "of="),
			slices.Contains(copiers, name) && (into || i == len(args)-1 && !hasOption(args, "", "--target-directory") && !slices.Contains(valuesOf(args), "-t")):
			s.touch(wire.ToolEdit, named)
		case arg.computed && (slices.Contains(inert, name) || slices.Contains(copiers, name) || name == "sed"):
			s.touch(wire.ToolRead, named)
		default:
			for _, file := range s.files(wire.ToolRead, named) {
				file.exposed = !onlyReads && name != "cp"
				// Git is often given such a file, and only stages it. Words with spaces are nearly always text.
				s.mention(file, inPlace, name != "git" && !strings.ContainsAny(named.value, " \n"))
			}
		}
	}
	if slices.Contains(copiers, name) || name == "mv" {
		s.copiedInto(args)
	}
}

// copiedInto notes the files that `cp a b dir` makes.
func (s *script) copiedInto(args []word) {
	for _, arg := range args[:max(0, len(args)-1)] {
		target := args[len(args)-1]
		if target.value += "/" + filepath.Base(arg.value); !strings.HasPrefix(arg.value, "-") && runsLater(filepath.Base(arg.value)) {
			s.touch(wire.ToolEdit, target)
		}
	}
}

// mention adds an argument that may be no file at all, if the disk suggests that it is one.
func (s *script) mention(file part, inPlace, mayWrite bool) {
	exists, parent := allExist([]string{file.text}), filepath.Dir(file.text)
	switch {
	case inPlace && exists, file.exposed && mayWrite && runsLater(file.inside):
		file.kind = wire.ToolEdit
	case exists:
	case file.inside != "" || parent == "/" || !allExist([]string{parent}):
		return
	}
	s.add(file)
}

// pathIn finds the path in --file=PATH, of=PATH, -oPATH and @PATH.
func pathIn(arg word) word {
	name, value, set := strings.Cut(arg.value, "=")
	switch {
	case set && !strings.Contains(name, "/"):
		arg.value = value
	case strings.HasPrefix(arg.value, "--"):
		arg.value = ""
	case strings.HasPrefix(arg.value, "-"):
		arg.value = arg.value[min(2, len(arg.value)):]
		if at := strings.IndexAny(arg.value, "/.~"); at > 0 {
			arg.value = arg.value[at:]
		}
	}
	arg.value = strings.TrimPrefix(arg.value, "@")
	return arg
}

// notice looks at every word, wherever it stands, for the state folder.
func (s *script) notice(w word) {
	s.opaque = s.opaque || w.computed
	for _, dir := range s.dirs {
		for _, value := range slices.Compact([]string{w.value, pathIn(w).value}) {
			if path := s.resolve(dir, value); s.isPrivate(path) {
				s.add(part{kind: wire.ToolRead, text: path, path: true, implied: true})
			}
		}
	}
	*s.budget--
}

// touch notes a file that is read or written.
func (s *script) touch(kind wire.ToolKind, w word) {
	for _, file := range s.files(kind, w) {
		file.unknown = w.computed
		s.add(file)
	}
}

// files lists what a word may name.
func (s *script) files(kind wire.ToolKind, w word) (files []part) {
	if slices.Contains(streams, w.value) || strings.HasPrefix(w.value, "/dev/fd/") {
		return nil
	}
	for _, dir := range s.dirs {
		names := []string{w.value}
		if w.wild {
			names = append(names, s.glob(dir, w.value)...)
		}
		for _, name := range names[:max(0, min(len(names), *s.budget))] {
			file := s.file(kind, dir, name)
			file.implied = true
			files = append(files, file)
		}
	}
	return files
}

// glob lists what a wildcard stands for now. For a deep one, it gives the folder where the search begins.
func (s *script) glob(dir, pattern string) []string {
	wild := func(name string) bool { return strings.ContainsAny(name, "*?[") }
	names := strings.Split(pattern, "/")
	first := max(0, slices.IndexFunc(names, wild))
	top, rest := s.resolve(dir, strings.Join(append(names[:first:first], "."), "/")), names[first:]
	if len(slices.DeleteFunc(slices.Clone(rest), func(name string) bool { return !wild(name) })) > maxWildLevels {
		return []string{top}
	}
	found := []string{top}
	for _, name := range rest {
		var next []string
		for _, parent := range found[:min(len(found), maxParts)] {
			if !wild(name) {
				next = append(next, parent+"/"+name)
				continue
			}
			entries, _ := os.ReadDir(parent)
			for _, entry := range entries {
				if globMatches(name, entry.Name()) {
					next = append(next, parent+"/"+entry.Name())
				}
			}
		}
		found = next
	}
	return found
}

func (s *script) changeDir(args []word) {
	target := word{value: "~"}
	if len(args) > 0 {
		target = args[len(args)-1]
	}
	var next []string
	for _, dir := range s.dirs {
		// A shell takes .. from the path as written, or else from the disk.
		next = union(next, []string{s.resolve(dir, target.value), s.resolve(dir, filepath.Clean(target.value))})
	}
	if visited := union(s.visited, next); len(visited) <= maxDirs {
		s.dirs, s.visited = next, visited
	} else {
		s.giveUp()
	}
}

func allExist(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil
	})
}
