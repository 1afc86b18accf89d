-- +goose Up
-- The latest order to import each session. It counts as imported only while its thread exists.
CREATE TABLE imports (
  seq      INTEGER PRIMARY KEY,
  thread   TEXT NOT NULL UNIQUE, -- chosen beforehand, so that what a crash leaves can be found
  harness  TEXT NOT NULL,
  session  TEXT NOT NULL,
  state    TEXT NOT NULL DEFAULT 'pending', -- then 'imported' or 'failed', or 'new' if it was cancelled
  reason   TEXT NOT NULL DEFAULT '',
  attempts INTEGER NOT NULL DEFAULT 0,
  saved    BLOB NOT NULL, -- harness.Saved
  UNIQUE (harness, session)
);
CREATE INDEX imports_by_state ON imports (state);

-- The harness sessions that Osmia started. They stay here after their threads are gone, since their files do.
CREATE TABLE own_sessions (
  session TEXT PRIMARY KEY NOT NULL
) WITHOUT ROWID;
INSERT INTO own_sessions SELECT session FROM conversations UNION SELECT session FROM prompts;

-- +goose StatementBegin
CREATE TRIGGER conversations_own_session AFTER UPDATE OF session ON conversations WHEN NEW.session <> OLD.session AND NOT NEW.forking BEGIN
  INSERT OR IGNORE INTO own_sessions VALUES (NEW.session);
END;

-- A thread stays archived until its history is whole, so that no turn lands in the middle of it.
CREATE TRIGGER threads_importing BEFORE UPDATE OF archived ON threads
WHEN NOT NEW.archived AND EXISTS (SELECT 1 FROM imports WHERE thread = NEW.id AND state <> 'imported') BEGIN
  SELECT RAISE(ABORT, 'that thread is still being imported; it opens by itself when that ends');
END;
-- +goose StatementEnd
