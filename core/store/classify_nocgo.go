//go:build !cgo

package store

// Without cgo there is no SQLite to fail. This lets the code be vetted for another system.
func classify(error) (full, damaged bool) { return false, false }

func raised(error) bool { return false }
