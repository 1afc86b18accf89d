package github_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"osmia/core/git"
	"osmia/core/github"
	"osmia/core/wire"
)

func diffOfText(text string) *github.Diff {
	d := &github.Diff{}
	d.Files, d.Patches = git.SplitDiff([]byte(text))
	return d
}

func addingLines(lines []string) string {
	return fmt.Sprintf("diff --git a/f b/f\nnew file mode 100644\n--- /dev/null\n+++ b/f\n@@ -0,0 +1,%d @@\n+%s\n", len(lines), strings.Join(lines, "\n+"))
}

func TestAPlaceFollowsItsText(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"}", "", "@@ -1 +1 @@", "++ b/f", "return total * rate"}), 1, 12)
	rapid.Check(t, func(t *rapid.T) {
		before, above := words.Draw(t, "before"), words.Draw(t, "above")
		place := wire.DiffPlace{Path: "f", Line: rapid.IntRange(1, len(before)).Draw(t, "line")}
		place.StartLine = rapid.IntRange(1, place.Line).Draw(t, "start")
		old, want := diffOfText(addingLines(before)), before[place.StartLine-1:place.Line]
		now := diffOfText(addingLines(slices.Concat(above, before)))
		if moved, ok := now.Follow(old, place); ok {
			if got, _ := now.Quote(moved); !slices.Equal(got, want) || moved.Line != place.Line+len(above) {
				t.Fatalf("%+v went to %+v, which has %q", place, moved, got)
			}
		}
		if moved, ok := diffOfText(addingLines(slices.Concat([]string{"unique"}, before))).Follow(old, place); ok && moved.Line != place.Line+1 {
			t.Fatalf("%+v went to %+v", place, moved)
		}
	})
}

func FuzzQuote(f *testing.F) {
	f.Add(addingLines([]string{"a", "b"}), 1, 2, false)
	f.Add("diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -3,2 +3 @@ x -9\n a\n-b\n\\ No newline at end of file\n", 0, 4, true)
	f.Fuzz(func(t *testing.T, text string, start, line int, old bool) {
		d, place := diffOfText(text), wire.DiffPlace{Path: "f", StartLine: start, Line: line, Old: old}
		if _, ok := d.Quote(place); ok {
			if moved, ok := d.Follow(d, place); !ok || moved != place {
				t.Fatalf("%+v went to %+v in the same diff", place, moved)
			}
		}
	})
}
