package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var embedded embed.FS

func migrations() fs.FS {
	files, err := fs.Sub(embedded, "migrations")
	if err != nil {
		panic(err)
	}
	return files
}

// migrate brings the database up to date. It works on a copy and swaps that in,
// so the path only ever holds a whole database, and the original stays beside it.
func migrate(ctx context.Context, path string, steps fs.FS) error {
	names, err := fs.Glob(steps, "*.sql")
	if err != nil {
		return err
	}
	latest := len(names)
	version, err := versionOf(ctx, path)
	if err != nil || version == latest {
		return err
	}
	if version > latest {
		return fmt.Errorf("the database %s was written by a newer Osmia (format %d, and this one reads up to %d); "+
			"install that version again, as nothing has been changed", path, version, latest)
	}

	draft := path + ".migrating"
	discard := func() { _, _ = os.Remove(draft), os.Remove(draft+"-journal") }
	discard()
	defer discard()
	if version > 0 {
		if err := keepOriginal(ctx, path, draft, version); err != nil {
			return fmt.Errorf("copying the database to upgrade it: %w", err)
		}
	}
	if err := upgrade(ctx, draft, steps, latest); err != nil {
		return fmt.Errorf("preparing the database failed, and %s is unchanged: %w", path, err)
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

// versionOf is 0 when there is no database yet.
func versionOf(ctx context.Context, path string) (int, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	// SQLite would take an empty file for a new database, and discard its log.
	if info.Size() == 0 {
		return 0, fmt.Errorf("%w: the file is empty", errDamaged)
	}
	db := connect(path, "mode=rw", 1)
	defer func() { _ = db.Close() }()
	var version int
	if err := db.QueryRowContext(ctx, "SELECT user_version FROM pragma_user_version").Scan(&version); err != nil {
		return 0, err
	}
	if version == 0 {
		return 0, fmt.Errorf("%w: it is not one of Osmia's", errDamaged)
	}
	return version, nil
}

func keepOriginal(ctx context.Context, path, draft string, version int) error {
	db := connect(path, "mode=rw", 1)
	// Leaving WAL mode folds the log into the file, so that the file alone is the original.
	_, err := db.ExecContext(ctx, "PRAGMA journal_mode = DELETE; VACUUM INTO ?", draft)
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	original := fmt.Sprintf("%s.format-%d", path, version)
	_ = os.Remove(original)
	return os.Link(path, original)
}

func upgrade(ctx context.Context, draft string, steps fs.FS, latest int) error {
	db := connect(draft, "mode=rwc", 1)
	defer func() { _ = db.Close() }()
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, steps)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, fmt.Sprintf("PRAGMA fullfsync = ON; PRAGMA user_version = %d", latest))
	return err
}
