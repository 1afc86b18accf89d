package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"osmia/core/testbed"
)

const repositoryFiles = 50_000

// sourcePath is where file i of the big repository is.
func sourcePath(i int) string {
	word := func(n int) string { return fileWords[n%len(fileWords)] }
	return filepath.Join("packages", word(i/10_000), word(i/500), word(i/25), fmt.Sprintf("%s_%d.ts", word(i), i%25))
}

// makeRepository fills the profile's folder with a packed repository of distinct files, about 1 KB each.
func makeRepository(ctx context.Context, p *testbed.Profile) error {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range repositoryFiles {
		var text strings.Builder
		for range 10 + random.IntN(30) {
			fmt.Fprintf(&text, "export const %s%d = %d;\n", fileWords[random.IntN(len(fileWords))], random.IntN(1000), random.Uint32())
		}
		path := filepath.Join(p.Dir, sourcePath(i))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
			return err
		}
	}
	// A threshold of one byte sends the files straight into a pack.
	for _, line := range []string{"init --quiet", "-c core.bigFileThreshold=1 add --all", "-c gc.auto=0 commit --quiet --message Begin", "gc --quiet"} {
		if _, err := p.RunGit(ctx, p.Dir, strings.Fields(line)...); err != nil {
			return err
		}
	}
	return nil
}
