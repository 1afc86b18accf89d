package workspace

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"osmia/core/git"
)

// Bounds on reading a folder, which may be someone's whole home.
const (
	maxFiles  = 500_000
	gitLimit  = 20 * time.Second
	walkLimit = 5 * time.Second
)

// bulky folders hold nothing that a person would mention.
var bulky = []string{".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", ".cache"}

// file is a path, prepared for matching.
type file struct {
	path, lower string
	letters     uint64
	// name is where the last element begins in lower.
	name int
}

func listFiles(ctx context.Context, folder, private string) []file {
	ctx, cancel := context.WithTimeout(ctx, gitLimit)
	defer cancel()
	// Git lists nothing for a folder that a repository above it ignores.
	paths, err := git.Files(ctx, folder)
	if err != nil || len(paths) == 0 {
		paths = walk(folder)
	}
	if real, err := filepath.EvalSymlinks(private); err == nil {
		private = real
	}
	private, holds := strings.CutPrefix(private+"/", folder+"/")
	files := make([]file, 0, min(len(paths), maxFiles))
	for _, path := range paths[:cap(files)] {
		if utf8.ValidString(path) && (!holds || !strings.HasPrefix(path, private)) {
			lower := strings.ToLower(path)
			files = append(files, file{path, lower, lettersOf(lower), strings.LastIndexByte(strings.TrimSuffix(lower, "/"), '/') + 1})
		}
	}
	return files
}

// walk goes level by level, so that what a limit cuts off is what lies deepest. It follows no link.
func walk(folder string) (paths []string) {
	deadline := time.Now().Add(walkLimit)
	for dirs := []string{""}; len(dirs) > 0 && len(paths) < maxFiles && time.Now().Before(deadline); dirs = dirs[1:] {
		entries, _ := os.ReadDir(filepath.Join(folder, dirs[0]))
		for _, entry := range entries {
			switch name := path.Join(dirs[0], entry.Name()); {
			case slices.Contains(bulky, entry.Name()):
			case entry.IsDir():
				dirs = append(dirs, name)
			default:
				paths = append(paths, name)
			}
		}
	}
	return paths
}
