-- +goose Up
CREATE TABLE contests (
  id      TEXT PRIMARY KEY NOT NULL,
  key     TEXT NOT NULL UNIQUE,
  phase   TEXT NOT NULL DEFAULT 'starting', -- then 'started' or 'abandoned'
  base    TEXT NOT NULL DEFAULT '',
  start   TEXT NOT NULL DEFAULT '', -- the commit
  kept    TEXT REFERENCES threads (id) ON DELETE SET NULL,
  shelved BLOB NOT NULL DEFAULT x'', -- the threads that keeping one archived
  created INTEGER NOT NULL,
  request BLOB NOT NULL -- wire.NewContest
);
CREATE INDEX threads_by_contest ON threads (contest) WHERE contest IS NOT NULL;

-- +goose StatementBegin
CREATE TRIGGER threads_delete_contest AFTER DELETE ON threads WHEN OLD.contest IS NOT NULL BEGIN
  DELETE FROM contests WHERE id = OLD.contest AND NOT EXISTS (SELECT 1 FROM threads WHERE contest = OLD.contest);
END;
-- +goose StatementEnd
