-- +goose Up
-- One folder on both sides of one turn or rewind. A tree is empty if it could not be taken.
CREATE TABLE snapshots (
  seq          INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  turn         TEXT NOT NULL, -- a prompt or a rewind
  folder       TEXT NOT NULL,
  began        INTEGER NOT NULL,
  ended        INTEGER NOT NULL DEFAULT 0,
  tree_before  TEXT NOT NULL,
  tree_after   TEXT NOT NULL DEFAULT '',
  head         TEXT NOT NULL, -- the commit that was checked out
  skipped      BLOB, -- files that tree_before leaves out and, ending in a slash, repositories inside it; each ended by a NUL
  target       TEXT NOT NULL, -- the tree that a rewind goes back to
  pending      BLOB, -- the paths that it has yet to restore, each ended by a NUL
  failure      TEXT NOT NULL DEFAULT '' -- why it did not restore them all
);
CREATE INDEX snapshots_by_conversation ON snapshots (conversation, turn);
CREATE INDEX snapshots_pending ON snapshots (conversation) WHERE pending IS NOT NULL;

-- A rewind replaced the log from the seq `cut` on. The rest is the session that it left.
CREATE TABLE rewinds (
  id           TEXT PRIMARY KEY NOT NULL, -- also that of its item in the log
  conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  cut          INTEGER NOT NULL,
  undoes       BOOLEAN NOT NULL,
  files        BOOLEAN NOT NULL, -- it took snapshots
  harness      TEXT NOT NULL,
  session      TEXT NOT NULL,
  anchor       TEXT NOT NULL,
  forking      BOOLEAN NOT NULL,
  brief        TEXT NOT NULL,
  progress     BLOB NOT NULL
);
CREATE INDEX rewinds_by_conversation ON rewinds (conversation);

-- The items that a rewind took out of the log. They keep their seq, to go back on an undo.
CREATE TABLE rewound_items (
  seq    INTEGER PRIMARY KEY,
  rewind TEXT NOT NULL REFERENCES rewinds (id) ON DELETE CASCADE,
  id     TEXT NOT NULL,
  kind   TEXT NOT NULL,
  prompt TEXT NOT NULL,
  time   INTEGER NOT NULL,
  detail BLOB NOT NULL,
  text   TEXT NOT NULL
);
CREATE INDEX rewound_items_by_rewind ON rewound_items (rewind);
