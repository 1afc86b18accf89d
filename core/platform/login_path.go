package platform

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Getenv is a variable's value in env. As for a child process, the last entry wins.
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// LookPath finds a program on the PATH of env. A name with a slash is a path, and may begin with ~/.
// Relative folders on the PATH are skipped, so that no repository can stand in for a program.
func LookPath(env []string, name string) (string, error) {
	if strings.Contains(name, "/") {
		return exec.LookPath(expandTilde(env, name))
	}
	for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
		if dir = expandTilde(env, dir); !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

// expandTilde does what bash does for a quoted "~/bin" on the PATH.
func expandTilde(env []string, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(Getenv(env, "HOME"), rest)
	}
	return path
}
