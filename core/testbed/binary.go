package testbed

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"osmia/core/platform"
)

// EnvBinary names an osmia binary to test instead of building one.
const EnvBinary = "OSMIA_TEST_BINARY"

// Root is the top of the repository, found from the working directory.
func Root() (string, error) {
	start, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("%s is outside Osmia's repository; run this from inside it", start)
}

// Claude is the path of the pinned Claude Code.
func Claude() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	build := "claude-code-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	path := filepath.Join(root, "build", "harnesses", "node_modules", "@anthropic-ai", build, "claude")
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("the pinned Claude Code is missing (%w); run `npm install --no-save --ignore-scripts` in build/harnesses", err)
	}
	return path, nil
}

// placeBinary puts osmia at path. It is a hard link, so a later build never changes it under a running daemon.
func placeBinary(path string) error {
	if given := os.Getenv(EnvBinary); given != "" {
		given, err := filepath.Abs(given)
		if err != nil {
			return err
		}
		return os.Symlink(given, path)
	}
	built, err := buildOnce()
	if err != nil {
		return err
	}
	lock, err := platform.Lock(context.Background(), built+".lock")
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	return os.Link(built, path)
}

// buildOnce builds to the same place for every test package, so that only the first one links.
var buildOnce = sync.OnceValues(func() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	// go test reuses a result until a file that the test itself opened changes, so open what goes into the binary.
	_ = filepath.WalkDir(filepath.Join(root, "core"), func(string, fs.DirEntry, error) error { return nil })

	dir := filepath.Join(os.TempDir(), fmt.Sprintf("osmia-build-%d-%.4x", os.Getuid(), sha256.Sum256([]byte(root))))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	built := filepath.Join(dir, "osmia")
	lock, err := platform.Lock(context.Background(), built+".lock")
	if err != nil {
		return "", err
	}
	defer func() { _ = lock.Close() }()
	build := exec.Command("go", "build", "-tags=sqlite_fts5", "-buildvcs=false", "-ldflags=-w", "-o", built, "./core/cmd/osmia")
	build.Dir = root
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building osmia: %w\n%s", err, output)
	}
	return built, nil
})
