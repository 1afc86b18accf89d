package git

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func byPath(a, b Change) int { return strings.Compare(a.Path, b.Path) }

func FuzzParseStatus(f *testing.F) {
	f.Add("# branch.oid (initial)\x00# branch.head a\x00? x y\x00? nested/\x00")
	f.Add("1 D. N... 100644 000000 000000 ab 00 x\x00? x\x002 RM N... 100644 100644 100755 ab cd R90 new name\x00old\x00")
	f.Add("u UU N... 100644 100644 100644 100644 a b c both\x001 . S 1 2 3 4 5 short\x00")
	f.Fuzz(func(t *testing.T, output string) {
		status, err := parseStatus(output)
		once := slices.CompactFunc(slices.Clone(status.Changes), func(a, b Change) bool { return a.Path == b.Path })
		if err == nil && (!slices.IsSortedFunc(once, byPath) || len(once) != len(status.Changes)) {
			t.Errorf("paths repeat or are out of order in %+v", status.Changes)
		}
	})
}

func FuzzParseRaw(f *testing.F) {
	f.Add(":100644 100644 ab cd R090\x00old\x00new\x00:000000 100644 00 ef A\x00a b\x00:100644 000000 ab 00 U\x00c\x00")
	f.Fuzz(func(t *testing.T, output string) {
		changes, _ := parseRaw(output)
		if !slices.IsSortedFunc(changes, byPath) || slices.ContainsFunc(changes, func(c Change) bool { return c.Status == "" }) {
			t.Errorf("the changes are %+v", changes)
		}
	})
}

// However a pipe cuts the output, the sections are the same, and within the limit.
func FuzzPatchReader(f *testing.F) {
	f.Add([]byte("diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- a\n+diff --git a/y b/y\ndiff --git a/z b/z\nBinary files a/z and b/z differ\n"), uint8(3), uint8(70))
	f.Fuzz(func(t *testing.T, output []byte, size, limit uint8) {
		read := func(size int) map[string]*section {
			reader := &patchReader{limit: int(limit), room: 1000, sections: map[string]*section{}}
			for piece := range slices.Chunk(output, size) {
				_, _ = reader.Write(piece)
			}
			return reader.sections
		}
		whole := read(len(output) + 1)
		if !reflect.DeepEqual(whole, read(int(size)+1)) {
			t.Error("the sections depend on how the output was cut")
		}
		for _, s := range whole {
			if len(s.text) > int(limit) || !s.big && !bytes.HasPrefix(s.text, []byte(s.header)) {
				t.Errorf("a section is %+v", s)
			}
		}
	})
}
