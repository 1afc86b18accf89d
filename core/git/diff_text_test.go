package git

import (
	"strings"
	"testing"

	"osmia/core/wire"
)

const becameLink = "diff --git a/x b/x\ndeleted file mode 100755\n@@ -1 +0,0 @@\n-a\ndiff --git a/x b/x\nnew file mode 120000\n@@ -0,0 +1 @@\n+b\n"

func TestSplitDiffJoinsAFileThatBecameALink(t *testing.T) {
	files, patches := SplitDiff([]byte(becameLink))
	if len(files) != 1 || files[0].Status != wire.FileModified || files[0].OldMode != wire.ExecutableFile || files[0].Mode != wire.SymbolicLink || patches[0].Text != becameLink {
		t.Errorf("got %+v and %+v", files, patches)
	}
}

func FuzzSplitDiff(f *testing.F) {
	f.Add(becameLink, "plain")
	f.Add("diff --git \"a/\\303\\251\" b/y\nrename from \"\\303\\251\"\nrename to y\ndiff --git ", "a \"b/\t\xff")
	f.Fuzz(func(t *testing.T, text, name string) {
		files, patches := SplitDiff([]byte(text))
		var whole strings.Builder
		for _, patch := range patches {
			whole.WriteString(patch.Text)
		}
		if want := strings.ToValidUTF8(text, "\uFFFD"); len(files) != len(patches) || len(files) > 0 && whole.String() != want && whole.String() != want+"\n" {
			t.Errorf("the parts make %q", whole.String())
		}
		if files, _ = SplitDiff([]byte(header(name, name))); files[0].Path != Spell(name) {
			t.Errorf("%q is read as %q", name, files[0].Path)
		}
	})
}
