// Package workspace owns projects, and decides which folders a thread works in.
// It never deletes a folder that it did not make.
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/git"
	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
)

// Workspaces keeps the projects and the private folders of one data folder.
type Workspaces struct {
	Store *store.Store
	Home  platform.Home
	Git   git.Git
}

// CheckFolder says what is wrong if path is not a folder that can be used.
func CheckFolder(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return wire.Errorf(wire.Invalid, "the folder %s does not exist; check the path, or put the folder back", path)
	case err != nil:
		return wire.Errorf(wire.Invalid, "the folder %s cannot be opened (%v); check the path and its permissions", path, errors.Unwrap(err))
	case !info.IsDir():
		return wire.Errorf(wire.Invalid, "%s is a file; give the folder that holds it", path)
	}
	return nil
}

// canonical checks folders as people type them, and gives each one spelling.
func (w Workspaces) canonical(folders []string) ([]string, error) {
	state, err := filepath.EvalSymlinks(w.Home.State())
	if err != nil {
		return nil, err
	}
	out := []string{}
	for _, folder := range folders {
		if folder == "~" || strings.HasPrefix(folder, "~/") {
			folder = os.Getenv("HOME") + folder[1:]
		}
		if !filepath.IsAbs(folder) {
			return nil, wire.Errorf(wire.Invalid, "%q is not a full path; begin it with / or ~/", folder)
		}
		if err := CheckFolder(folder); err != nil {
			return nil, err
		}
		if folder, err = filepath.EvalSymlinks(folder); err != nil {
			return nil, err
		}
		if strings.HasPrefix(folder+"/", state+"/") {
			return nil, wire.Errorf(wire.Invalid, "%s is Osmia's own state, which is closed to agents; choose another folder", folder)
		}
		if !slices.Contains(out, folder) {
			out = append(out, folder)
		}
	}
	return out, nil
}
