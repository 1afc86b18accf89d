//go:build cgo

package store

import (
	"errors"
	"syscall"

	"github.com/mattn/go-sqlite3"
)

func classify(err error) (full, damaged bool) {
	e, _ := errors.AsType[sqlite3.Error](err)
	return e.Code == sqlite3.ErrFull || e.SystemErrno == syscall.ENOSPC, e.Code == sqlite3.ErrCorrupt || e.Code == sqlite3.ErrNotADB
}

// raised reports whether a trigger refused the write, in words of its own.
func raised(err error) bool {
	e, _ := errors.AsType[sqlite3.Error](err)
	return e.ExtendedCode == sqlite3.ErrConstraintTrigger
}
