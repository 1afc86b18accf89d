package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"go.uber.org/goleak"

	"osmia/core/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *Store {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "odd #name? é.db"))
	ok(t, err)
	t.Cleanup(func() { ok(t, s.Close()) })
	return s
}

// saved makes a closed database that holds one fact.
func saved(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "osmia.db")
	s, err := Open(t.Context(), path)
	ok(t, err)
	ok(t, s.Write(t.Context(), func(tx *Tx) error { return tx.SetFact(t.Context(), "bee", "mason") }))
	ok(t, s.Close())
	return path
}

func TestWritesThatShareACommitFailAlone(t *testing.T) {
	s := open(t)
	var writers sync.WaitGroup
	for i := range 200 {
		writers.Go(func() {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			after := false
			err := s.Write(ctx, func(tx *Tx) error {
				cancel()
				tx.After(func() { after = true })
				if err := tx.SetFact(ctx, fmt.Sprint(i), "x"); err != nil || i%3 == 0 {
					return err
				} else if i%3 == 1 {
					panic("a bug")
				}
				return errors.New("changed my mind")
			})
			_, missing := s.GetFact(t.Context(), fmt.Sprint(i))
			if want := i%3 == 0; (err == nil) != want || (missing == nil) != want || after != want {
				t.Errorf("write %d: %v, then %v", i, err, missing)
			}
		})
	}
	writers.Wait()
}

func TestCommitsAreSynced(t *testing.T) {
	var journal string
	var synchronous, full int
	s := open(t)
	ok(t, s.writer.QueryRow("SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_fullfsync").Scan(&journal, &synchronous, &full))
	if journal != "wal" || synchronous != 2 || full != 1 {
		t.Fatal(journal, synchronous, full)
	}
}

func TestAFullDiskIsExplainedAndPassing(t *testing.T) {
	s := open(t)
	write := func() error {
		return s.Write(t.Context(), func(tx *Tx) error { return tx.SetFact(t.Context(), "big", strings.Repeat("x", 1<<20)) })
	}
	_, err := s.writer.Exec("PRAGMA max_page_count = 1")
	ok(t, err)
	if err := write(); !wire.Is(err, wire.DiskFull) {
		t.Fatal(err)
	}
	_, err = s.writer.Exec("PRAGMA max_page_count = 100000")
	ok(t, err)
	ok(t, write())
}

func TestChangesKeepOnlyTheLatestOfEachThing(t *testing.T) {
	s, ctx := open(t), t.Context()
	ok(t, s.Write(ctx, func(tx *Tx) error {
		return errors.Join(tx.AddProject(ctx, AddProjectParams{ID: "a"}), tx.AddProject(ctx, AddProjectParams{ID: "b"}), tx.DeleteProject(ctx, "a"))
	}))
	changes, err := s.ChangesAfter(ctx, 0, 10)
	ok(t, err)
	if got := fmt.Sprint(changes); got != "[{2 project b} {3 project a}]" {
		t.Fatal(got)
	}
}

func TestAnUnreadableDatabaseIsReportedAndLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func([]byte) []byte
		want  string
	}{
		"empty":     {func([]byte) []byte { return []byte{} }, "backup"},
		"garbage":   {func(b []byte) []byte { return bytes.Repeat([]byte("?"), len(b)) }, "backup"},
		"truncated": {func(b []byte) []byte { return b[:len(b)/4] }, "backup"},
		"newer":     {func(b []byte) []byte { b[63] = 200; return b }, "newer Osmia"},
	} {
		path := saved(t)
		data, err := os.ReadFile(path)
		ok(t, err)
		data = c.spoil(data)
		ok(t, os.WriteFile(path, data, 0o600))
		if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", name, err)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, data) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func TestAMigrationRunsOnACopy(t *testing.T) {
	path, steps := saved(t), fstest.MapFS{}
	names, err := fs.Glob(migrations(), "*.sql")
	ok(t, err)
	for _, name := range names {
		data, err := fs.ReadFile(migrations(), name)
		ok(t, err)
		steps[name] = &fstest.MapFile{Data: data}
	}
	bee := func(path, want string) {
		t.Helper()
		db := connect(path, "mode=rw", 1)
		got, err := New(db).GetFact(t.Context(), "bee")
		ok(t, errors.Join(err, db.Close()))
		if got != want {
			t.Fatalf("%s holds %q, want %q", path, got, want)
		}
	}
	next := "99999_next.sql"

	steps[next] = &fstest.MapFile{Data: []byte("-- +goose NO TRANSACTION\n-- +goose Up\nDELETE FROM facts;\nSELECT nonsense;\n")}
	if err := migrate(t.Context(), path, steps); err == nil || !strings.Contains(err.Error(), "unchanged") {
		t.Fatal(err)
	}
	bee(path, "mason")

	steps[next] = &fstest.MapFile{Data: []byte("-- +goose Up\nUPDATE facts SET value = upper(value);\n")}
	ok(t, migrate(t.Context(), path, steps))
	bee(path, "MASON")
	bee(fmt.Sprintf("%s.format-%d", path, len(names)), "mason")
}
