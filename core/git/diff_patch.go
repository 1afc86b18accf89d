package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"osmia/core/wire"
)

// Patches reads the patches of some files, in the order asked. One that does not differ is left out.
// With big, a patch may be as long as wire.MaxPatchBytes.
func (d Diff) Patches(ctx context.Context, files []wire.FileName, big bool) ([]wire.Patch, error) {
	changes := make([]Change, len(files))
	for i, file := range files {
		var err error
		if changes[i], err = named(file); err != nil {
			return nil, err
		}
	}
	if big {
		return d.PatchesOf(ctx, changes, wire.MaxPatchBytes)
	}
	return d.PatchesOf(ctx, changes, wire.BigPatchBytes)
}

// Counts counts the added and removed lines of each file of the list.
func (d Diff) Counts(ctx context.Context) ([]wire.LineCount, error) {
	changes, err := d.Changes(ctx)
	if err != nil {
		return nil, err
	}
	patches, err := d.PatchesOf(ctx, changes[:min(len(changes), wire.MaxChangedFiles)], 0)
	counts := make([]wire.LineCount, len(patches))
	for i, patch := range patches {
		counts[i] = patch.LineCount
	}
	return counts, err
}

// PatchesOf is Patches with a limit in bytes on each text.
func (d Diff) PatchesOf(ctx context.Context, changes []Change, limit int) ([]wire.Patch, error) {
	d, err := d.pinned(ctx)
	if err != nil {
		return nil, err
	}
	patches := []wire.Patch{}
	for batch := range slices.Chunk(changes, pathsAtOnce) {
		found, err := d.sections(ctx, batch, limit)
		if err != nil {
			return nil, err
		}
		for _, c := range batch {
			// The two halves of a rename may have grown apart since the list was made.
			if s := cmp.Or(found[header(c.oldPath(), c.Path)], found[header(c.Path, c.Path)], found[header(c.oldPath(), c.oldPath())]); s != nil {
				patches = append(patches, s.patch(c.Path))
			}
		}
	}
	return patches, nil
}

// sections keeps git to the renames that were asked for. It could pair the files of a batch in other ways.
func (d Diff) sections(ctx context.Context, batch []Change, limit int) (map[string]*section, error) {
	reader := &patchReader{limit: limit, room: 2 * wire.MaxPatchBytes, sections: map[string]*section{}}
	var plain, renamed []Change
	for _, c := range batch {
		if c.From == "" {
			plain = append(plain, c)
		} else {
			renamed = append(renamed, c)
		}
	}
	err := errors.Join(d.read(ctx, reader, plain, "--no-renames"), d.read(ctx, reader, renamed, "-M"))
	for _, c := range renamed {
		if err == nil && reader.sections[header(c.From, c.Path)] == nil {
			err = d.read(ctx, reader, []Change{c}, "-M1%")
		}
	}
	return reader.sections, err
}

func (d Diff) read(ctx context.Context, reader *patchReader, changes []Change, renames string) error {
	if len(changes) == 0 {
		return nil
	}
	paths := Paths(changes...)
	run := func(r Repo) error {
		reader.open = nil
		return r.Pipe(ctx, nil, reader, append(d.arguments("--patch", renames), paths...)...)
	}
	if d.To == Disk {
		return d.Repo.withScratchIndex(ctx, d.From, paths, run)
	}
	return run(d.Repo)
}

const headerStart = "diff --git "

// header is the line that opens a file's patch. It cannot be split at its spaces, so it is matched whole.
func header(from, to string) string {
	return headerStart + quoteName("a/"+from) + " " + quoteName("b/"+to) + "\n"
}

// quoteName quotes as git does without core.quotePath.
func quoteName(name string) string {
	const special, letters = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	var quoted []byte
	for _, b := range []byte(name) {
		switch at := strings.IndexByte(special, b); {
		case at >= 0:
			quoted = append(quoted, '\\', letters[at])
		case b < ' ' || b == 0x7f:
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	if len(quoted) == len(name) {
		return name
	}
	return `"` + string(quoted) + `"`
}

// section is one file's part of git's output.
type section struct {
	header string
	count  wire.LineCount
	text   []byte
	big    bool
	inHunk bool
}

func (s *section) patch(path string) wire.Patch {
	patch := wire.Patch{LineCount: s.count, Text: strings.ToValidUTF8(string(s.text), "\uFFFD"), Big: s.big, Image: imageType(path) != "", Lossy: !utf8.Valid(s.text)}
	patch.Path = Spell(path)
	return patch
}

// longestHeader has room for two paths of 4,096 bytes, all escaped.
const longestHeader = 40 << 10

// patchReader splits git's output as it comes, and holds no more of it than its limits allow.
type patchReader struct {
	// limit is on each section's text, and room on all that is yet to come.
	limit, room int
	sections    map[string]*section
	open        *section
	line        []byte
}

func (p *patchReader) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		// What is cut from a line here puts its section over the limit anyway.
		p.line = append(p.line, piece[:min(len(piece), p.limit+longestHeader-len(p.line))]...)
		if piece[len(piece)-1] == '\n' {
			p.take(p.line)
			p.line = p.line[:0]
		}
	}
	return len(data), nil
}

func (p *patchReader) take(line []byte) {
	if bytes.HasPrefix(line, []byte(headerStart)) {
		// A file that became a link comes as a removal and an addition, under the same header twice.
		if p.open == nil || p.open.header != string(line) {
			p.open = &section{header: string(line)}
			p.sections[p.open.header] = p.open
		}
		p.open.inHunk = false
	}
	s := p.open
	switch {
	case s == nil || bytes.HasPrefix(line, []byte("* Unmerged path ")):
		return
	case line[0] == '@':
		s.inHunk = true
	case s.inHunk && line[0] == '+':
		s.count.Added++
	case s.inHunk && line[0] == '-':
		s.count.Removed++
	case bytes.HasPrefix(line, []byte("Binary files ")):
		s.count.Binary = true
	}
	if s.big = s.big || len(s.text)+len(line) > p.limit || len(line) > p.room; s.big {
		p.room, s.text = p.room+len(s.text), nil
	} else {
		p.room, s.text = p.room-len(line), append(s.text, line...)
	}
}
