package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "github.com/mattn/go-sqlite3" // the driver

	"osmia/core/harness"
	"osmia/core/platform"
)

func dataDir(env []string) string {
	return filepath.Join(cmp.Or(platform.Getenv(env, "XDG_DATA_HOME"), filepath.Join(platform.Getenv(env, "HOME"), ".local", "share")), name)
}

// readDatabase gives read one consistent view of OpenCode's database. Even a read-only connection would
// make or update the files beside it, so it is told to leave those alone, or to do without them.
func readDatabase(ctx context.Context, path string, read func(*sql.Tx) error) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	options := "immutable=1"
	if _, err := os.Stat(path + "-wal"); err == nil {
		options = "mode=ro"
		if _, err := os.Stat(path + "-shm"); err == nil {
			options += "&readonly_shm=1"
		}
	}
	db, err := sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("opening %s: %w", path, err)
	}
	defer func() { _ = tx.Rollback() }()
	return read(tx)
}

// eachRow scans every row of a query into the same variables.
func eachRow(ctx context.Context, tx *sql.Tx, query string, args, into []any, each func() error) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return fmt.Errorf("reading OpenCode's database: %w", err)
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := each(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// untitled begins the title of a session until a model has named it. Then its first part, a prompt, stands in.
const untitled = "New session - "

const listQuery = `
SELECT id, title, directory, time_updated,
  CASE WHEN title LIKE ? THEN (SELECT data FROM part WHERE session_id = s.id ORDER BY id LIMIT 1) END
FROM session s
WHERE parent_id IS NULL AND time_archived IS NULL AND EXISTS (SELECT 1 FROM message WHERE session_id = s.id)`

func listSaved(ctx context.Context, env []string, _ *harness.Glances) (found []harness.Saved, err error) {
	path := absolute(dataDir(env), cmp.Or(platform.Getenv(env, "OPENCODE_DB"), "opencode.db"))
	err = readDatabase(ctx, path, func(tx *sql.Tx) error {
		session := harness.Saved{Path: path}
		var updated int64
		var first []byte
		return eachRow(ctx, tx, listQuery, []any{untitled + "%"}, []any{&session.ID, &session.Title, &session.Dir, &updated, &first}, func() error {
			if prompt := (part{}); decode(first, &prompt) == nil && strings.TrimSpace(prompt.Text) != "" {
				session.Title = harness.TitleFrom(prompt.Text)
			}
			session.Updated = time.UnixMilli(updated)
			found = append(found, session)
			return nil
		})
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return found, err
}
