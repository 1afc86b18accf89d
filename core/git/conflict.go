package git

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/wire"
)

// Unresolved lists the conflicted files that still need somebody. A text is done once its markers
// are gone, since an agent in a sandbox often cannot stage. Any other conflict is done once it is staged.
func (r Repo) Unresolved(ctx context.Context, changes []Change) (paths []string) {
	conflicted := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Status != wire.FileConflicted })
	answer, _ := r.OnPaths(ctx, Paths(conflicted...), "check-attr", "merge")
	unmarkable := map[string]bool{}
	for record := range slices.Chunk(strings.Split(string(answer), "\x00"), 3) {
		unmarkable[record[0]] = len(record) == 3 && !slices.Contains([]string{"unspecified", "set", "text"}, record[2])
	}
	for _, c := range conflicted {
		if !c.Marked || unmarkable[c.Path] || !r.isCleanText(c.Path) {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

func (r Repo) isCleanText(path string) bool {
	if info := r.Stat(path); info == nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(filepath.Join(r.Dir, path))
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	reader := bufio.NewReader(file)
	for starts := true; ; {
		piece, goesOn, err := reader.ReadLine()
		if err != nil {
			return err == io.EOF
		}
		if bytes.IndexByte(piece, 0) >= 0 || starts && (bytes.HasPrefix(piece, []byte("<<<<<<<")) || bytes.HasPrefix(piece, []byte(">>>>>>>"))) {
			return false
		}
		starts = !goesOn
	}
}
