package opencode_test

import (
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"osmia/core/harness"
	"osmia/core/harness/opencode"
)

// savedSession has a prompt, a reply with one part, and a prompt that was undone.
const savedSession = `
PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
CREATE TABLE session (id, parent_id, title, directory, revert, time_updated, time_archived);
CREATE TABLE message (id, session_id, time_created, data);
CREATE TABLE part (id, message_id, session_id, time_created, data);
INSERT INTO session VALUES ('s', NULL, 'New session - 2026', '/shop', '{"messageID":"m3"}', 9, NULL);
INSERT INTO message VALUES ('m1', 's', 1, '{"role":"user"}'), ('m2', 's', 2, ?), ('m3', 's', 3, '{"role":"user"}');
INSERT INTO part VALUES ('p1', 'm1', 's', 1, '{"type":"text","text":"Look"}'), ('p2', 'm1', 's', 1, '{"type":"text","text":"A file","synthetic":true}'),
  ('p3', 'm2', 's', 2, ?), ('p4', 'm3', 's', 3, '{"type":"text","text":"Undone"}');`

// The writer stays open, as a running OpenCode's does, so the rows are only in its log.
func FuzzASavedSessionIsReadWhileItsDatabaseIsOpen(f *testing.F) {
	f.Add(`{"role":"assistant","finish":"stop","time":{"completed":3}}`, `{"type":"text","text":"Cut short"}`)
	f.Add(`{"role":"assistant","error":{"name":"MessageAbortedError"}}`, `{"type":"tool","tool":"task","state":{"status":"running","metadata":{"sessionId":"s"}}}`)
	f.Add(`{"role":"assistant","summary":true}`, `{"type":"step-finish","tokens":"changed its type"}`)
	f.Fuzz(func(t *testing.T, message, part string) {
		path := filepath.Join(t.TempDir(), "odd #name?.db")
		db, err := sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: path}).String())
		if err == nil {
			t.Cleanup(func() { _ = db.Close() })
			_, err = db.Exec(savedSession, message, part)
		}
		if err != nil {
			t.Fatal(err)
		}
		archive := opencode.Harness().Archive
		found, err := archive.List(t.Context(), []string{"OPENCODE_DB=" + path}, nil)
		if err != nil || len(found) != 1 || found[0].Title != "Look" {
			t.Fatal(found, err)
		}
		var told []string
		err = archive.Replay(t.Context(), found[0], func(_ time.Time, _ float64, events []harness.Event) error {
			for _, event := range events {
				told = append(told, fmt.Sprint(event))
			}
			return nil
		})
		if err != nil || told[0] != "{Look}" || slices.Contains(told, "{m3}") {
			t.Fatal(told, err)
		}
	})
}
