-- +goose Up
-- The files' bytes are in state/discards/ID.tar.
CREATE TABLE discards (
  id      TEXT PRIMARY KEY NOT NULL,
  thread  TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
  root    TEXT NOT NULL,
  created INTEGER NOT NULL,
  files   BLOB NOT NULL
);
CREATE INDEX discards_by_thread ON discards (thread);
