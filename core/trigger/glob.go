package trigger

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"osmia/core/wire"
)

// scratch ends the names that editors and browsers write on their way to a file.
var scratch = []string{"~", "#", ".tmp", ".swp", ".part", ".crdownload", "___jb_tmp___", "___jb_old___"}

// selection says which files under a folder are watched, by their paths within it.
type selection struct{ include, exclude []string }

func normalWatch(spec wire.Trigger) (wire.Trigger, error) {
	if rest, home := strings.CutPrefix(spec.Folder+"/", "~/"); home {
		spec.Folder = filepath.Join(os.Getenv("HOME"), rest)
	}
	if !filepath.IsAbs(spec.Folder) {
		return spec, wire.Errorf(wire.Invalid, "%.200q is not a folder's full path; write one such as ~/notes", spec.Folder)
	}
	spec.Folder, spec.Globs = filepath.Clean(spec.Folder), slices.Clone(spec.Globs)
	for i, written := range spec.Globs {
		pattern, not := strings.CutPrefix(strings.TrimSpace(written), "!")
		pattern = path.Clean(pattern)
		if pattern == "." || !filepath.IsLocal(pattern) || strings.HasPrefix(pattern, "~/") {
			return spec, wire.Errorf(wire.Invalid, "the pattern %.200q is not within the folder; write one such as *.md or src/**/*.go", written)
		}
		if len(pattern) > 200 || slices.ContainsFunc(strings.Split(pattern, "/"), func(name string) bool { return !doublestar.ValidatePattern(name) }) {
			return spec, wire.Errorf(wire.Invalid, "the pattern %.200q is too long, or has a bracket or brace that does not close before the next slash; write one such as src/**/*.{js,ts}", written)
		}
		if spec.Globs[i] = pattern; not {
			spec.Globs[i] = "!" + pattern
		}
	}
	return spec, nil
}

func selectionOf(globs []string) (s selection) {
	for _, glob := range globs {
		switch pattern, not := strings.CutPrefix(nameOf(glob), "!"); {
		case not:
			s.exclude = append(s.exclude, pattern)
		case strings.ContainsAny(path.Base(pattern), "*?["):
			s.include = append(s.include, pattern)
		default:
			// A plain name may be a folder's.
			s.include = append(s.include, pattern, pattern+"/**")
		}
	}
	if s.include == nil {
		s.include = []string{"**"}
	}
	return s
}

// nameOf gives a path one spelling, whichever way the disk keeps its accents, and one that JSON can hold.
func nameOf(path string) string { return norm.NFC.String(strings.ToValidUTF8(path, "\uFFFD")) }

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}

// takes reports whether a file in a folder that was entered is watched.
func (s selection) takes(file string) bool { return matchesAny(s.include, file) && !s.skips(file) }

// enters reports whether a watched file could be under a folder.
func (s selection) enters(folder string) bool {
	names := strings.Split(folder, "/")
	return !s.skips(folder) && slices.ContainsFunc(s.include, func(pattern string) bool {
		parts := strings.Split(pattern, "/")
		for i, part := range parts {
			if part == "**" || i == len(names) {
				return true
			}
			if !doublestar.MatchUnvalidated(part, names[i]) {
				return false
			}
		}
		return false
	})
}

// skips leaves out what is excluded, and what is hidden, installed or scratch unless a pattern spells that out.
func (s selection) skips(entry string) bool {
	name := path.Base(entry)
	ending := slices.IndexFunc(scratch, func(end string) bool { return strings.HasSuffix(name, end) })
	if matchesAny(s.exclude, entry) {
		return true
	} else if name[0] != '.' && name != "node_modules" && ending < 0 {
		return false
	}
	return !slices.ContainsFunc(strings.Split(strings.Join(s.include, "/"), "/"), func(part string) bool {
		spelt := part == name || part[0] == '.' || ending >= 0 && strings.HasSuffix(part, scratch[ending])
		return spelt && doublestar.MatchUnvalidated(part, name)
	})
}
