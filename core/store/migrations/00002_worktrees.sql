-- +goose Up
-- A row is written before anything that it names is made, and deleted after all of that has gone.
-- So one that no thread refers to is what a crash left, and is removed at the next start.
CREATE TABLE worktrees (
  id         TEXT PRIMARY KEY NOT NULL,
  source     TEXT NOT NULL, -- the folder that the owner added, whose scripts are trusted
  repository TEXT NOT NULL, -- the git directory that all its checkouts share
  root       TEXT NOT NULL UNIQUE,
  dir        TEXT NOT NULL, -- the source's counterpart: the root, or a folder under it
  branch     TEXT NOT NULL, -- the one that Osmia made
  tip        TEXT NOT NULL, -- the branch is deleted only while it points here
  base       TEXT NOT NULL,
  port       INTEGER NOT NULL UNIQUE,
  state      TEXT NOT NULL DEFAULT 'making',
  problem    TEXT NOT NULL DEFAULT '',
  warning    TEXT NOT NULL DEFAULT '',
  output     TEXT NOT NULL DEFAULT '',
  terminal   TEXT NOT NULL DEFAULT '', -- of the latest setup, set just before that starts
  teardown   TEXT NOT NULL DEFAULT '', -- likewise, while its last thread is being deleted
  deadline   INTEGER NOT NULL DEFAULT 0 -- of whichever script is running
);
CREATE INDEX threads_by_worktree ON threads (worktree);

CREATE VIEW worktree_summaries AS SELECT id, json_object(
  'source', source, 'root', root, 'branch', branch, 'base', base, 'port', port,
  'state', state, 'problem', problem, 'warning', warning, 'output', output, 'terminal', terminal
) AS summary FROM worktrees; -- wire.Worktree

-- +goose StatementBegin
CREATE TRIGGER worktrees_update_thread AFTER UPDATE ON worktrees BEGIN INSERT INTO changes (topic, id) SELECT 'thread', id FROM threads WHERE worktree = NEW.id; END;
-- +goose StatementEnd
