package platform

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// Exists reports whether anything is at a path, a broken link included. What cannot be looked at may be there, so it counts.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}
