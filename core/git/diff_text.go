package git

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"osmia/core/wire"
)

// SplitDiff splits the text of a whole diff in git's format into its files, and the patch of each at the same index.
func SplitDiff(text []byte) (files []wire.ChangedFile, patches []wire.Patch) {
	files, patches = []wire.ChangedFile{}, []wire.Patch{}
	for bytes.HasPrefix(text, []byte(headerStart)) {
		part := text[:partEnd(text)]
		text = text[len(part):]
		reader := &patchReader{limit: wire.MaxPatchBytes, room: wire.MaxPatchBytes, sections: map[string]*section{}}
		if _, _ = reader.Write(part); len(reader.line) > 0 {
			_, _ = reader.Write([]byte("\n"))
		}
		c := describePart(part)
		version := fnv.New64a()
		_, _ = version.Write(part)
		files = append(files, wire.ChangedFile{
			Path: Spell(c.Path), From: Spell(c.From), Status: c.Status,
			OldMode: modeNames[c.Old.Mode], Mode: modeNames[c.New.Mode], Version: fmt.Sprintf("%x", version.Sum64()),
		})
		patches = append(patches, reader.open.patch(c.Path))
	}
	return files, patches
}

// partEnd is where the next file begins. One that became a link has the same header twice.
func partEnd(text []byte) (end int) {
	first := text[:bytes.IndexByte(text, '\n')+1]
	for {
		next := bytes.Index(text[end:], []byte("\n"+headerStart))
		if next < 0 {
			return len(text)
		}
		if end += next + 1; !bytes.HasPrefix(text[end:], first) {
			return end
		}
	}
}

// describePart reads the lines that come before the hunks.
func describePart(part []byte) Change {
	c := Change{Old: Entry{Mode: modeFile}, New: Entry{Mode: modeFile}}
	var removed, added bool
	for raw := range bytes.Lines(part) {
		if raw[0] == '+' || raw[0] == '-' || raw[0] == ' ' {
			continue
		}
		line := strings.TrimSuffix(string(raw), "\n")
		last := line[strings.LastIndexByte(line, ' ')+1:]
		switch {
		case strings.HasPrefix(line, headerStart):
			// Both names are the same, unless lines about a rename follow.
			names := line[len(headerStart):]
			c.Path = strings.TrimPrefix(unquoteName(names[:len(names)/2]), "a/")
		case strings.HasPrefix(line, "rename from "):
			c.From = unquoteName(line[len("rename from "):])
		case strings.HasPrefix(line, "rename to "):
			c.Path = unquoteName(line[len("rename to "):])
		case strings.HasPrefix(line, "deleted file mode "):
			c.Old.Mode, removed = last, true
		case strings.HasPrefix(line, "new file mode "):
			c.New.Mode, added = last, true
		case strings.HasPrefix(line, "old mode "):
			c.Old.Mode = last
		case strings.HasPrefix(line, "new mode "):
			c.New.Mode = last
		case strings.HasPrefix(line, "index ") && modeNames[last] != "":
			c.Old.Mode, c.New.Mode = last, last
		}
	}
	if removed && !added {
		c.New = Entry{}
	} else if added && !removed {
		c.Old = Entry{}
	}
	return c.classified()
}

// unquoteName undoes quoteName, with or without core.quotePath.
func unquoteName(name string) string {
	if len(name) < 2 || name[0] != '"' {
		return name
	}
	var plain []byte
	for rest := name[1 : len(name)-1]; rest != ""; {
		value, _, tail, err := strconv.UnquoteChar(rest, '"')
		if rest[0] != '\\' || err != nil {
			value, tail = rune(rest[0]), rest[1:]
		}
		plain, rest = append(plain, byte(value)), tail
	}
	return string(plain)
}
