-- Times are Unix milliseconds.

-- +goose Up
CREATE TABLE facts (
  name  TEXT PRIMARY KEY NOT NULL,
  value TEXT NOT NULL
);

-- Signed-in pages. Only a token's SHA-256 is kept.
CREATE TABLE sessions (
  digest  TEXT PRIMARY KEY NOT NULL,
  created INTEGER NOT NULL
);

CREATE TABLE projects (
  id      TEXT PRIMARY KEY NOT NULL,
  name    TEXT NOT NULL,
  folders TEXT NOT NULL
);

CREATE TABLE threads (
  id       TEXT PRIMARY KEY NOT NULL,
  key      TEXT NOT NULL UNIQUE,
  title    TEXT NOT NULL, -- empty until the owner or the first prompt names it
  named    BOOLEAN NOT NULL, -- the owner chose the title, or a model was asked for one
  project  TEXT REFERENCES projects (id) ON DELETE SET NULL,
  folders  TEXT NOT NULL, -- the first is where it works
  private  BOOLEAN NOT NULL, -- Osmia made that first folder
  branch   TEXT NOT NULL,
  worktree TEXT REFERENCES worktrees (id), -- that holds the first folder
  contest  TEXT REFERENCES contests (id) ON DELETE SET NULL,
  section  TEXT REFERENCES sections (id) ON DELETE SET NULL,
  pinned   BOOLEAN NOT NULL DEFAULT FALSE,
  position INTEGER NOT NULL DEFAULT 0, -- in its group of the sidebar, once the owner has moved it
  unread   BOOLEAN NOT NULL DEFAULT FALSE,
  archived BOOLEAN NOT NULL DEFAULT FALSE,
  created  INTEGER NOT NULL,
  active   INTEGER NOT NULL
);
CREATE INDEX threads_by_project ON threads (project);

CREATE TABLE conversations (
  seq         INTEGER PRIMARY KEY,
  id          TEXT NOT NULL UNIQUE,
  thread      TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
  key         TEXT NOT NULL,
  title       TEXT NOT NULL,
  harness     TEXT NOT NULL,
  model       TEXT NOT NULL,
  effort      TEXT NOT NULL,
  planning    BOOLEAN NOT NULL,
  fast        BOOLEAN NOT NULL DEFAULT FALSE,
  permissions TEXT NOT NULL,
  token       TEXT NOT NULL UNIQUE,
  session     TEXT NOT NULL DEFAULT '', -- the harness's own, to resume
  anchor      TEXT NOT NULL DEFAULT '', -- that session's latest point
  forking     BOOLEAN NOT NULL DEFAULT FALSE, -- the session is another's, to be copied up to the anchor
  generation  INTEGER NOT NULL DEFAULT 0, -- counts handoffs, so that an old process cannot speak for the new session
  brief       TEXT NOT NULL DEFAULT '', -- goes with the next prompt
  progress    BLOB NOT NULL DEFAULT x'', -- wire.Progress
  wait_for    TEXT NOT NULL DEFAULT '',
  wait_until  INTEGER NOT NULL DEFAULT 0,
  showing     TEXT NOT NULL DEFAULT 'chat',
  attention   BOOLEAN NOT NULL DEFAULT FALSE, -- its TUI shows a dialog
  turn        TEXT NOT NULL DEFAULT '', -- the running turn
  outcome     TEXT NOT NULL DEFAULT '', -- how the latest turn ended
  stop        TEXT NOT NULL DEFAULT '', -- the turn that the owner has asked to stop
  ceiling     TEXT NOT NULL DEFAULT 'ask' -- that of the latest prompt sent
);
CREATE UNIQUE INDEX conversations_by_thread ON conversations (thread, key);

-- A conversation's live harness: how far its journal is read, and the runner's state at that point.
CREATE TABLE runs (
  conversation TEXT PRIMARY KEY NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  holder       TEXT NOT NULL,
  harness      TEXT NOT NULL,
  checkpoint   BLOB NOT NULL
);

CREATE TABLE prompts (
  seq          INTEGER PRIMARY KEY,
  id           TEXT NOT NULL UNIQUE,
  conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  key          TEXT NOT NULL,
  origin       TEXT NOT NULL,
  ceiling      TEXT NOT NULL,
  stage        TEXT NOT NULL DEFAULT 'queued',
  digest       INTEGER NOT NULL, -- of the text that came with the key, which an edit does not change
  position     INTEGER NOT NULL, -- in the queue
  steer        BOOLEAN NOT NULL,
  resumed      BOOLEAN NOT NULL DEFAULT FALSE, -- delivered, then queued again at a usage limit
  joined       TEXT NOT NULL DEFAULT '', -- the turn that it steered
  harness      TEXT NOT NULL DEFAULT '',
  session      TEXT NOT NULL DEFAULT '', -- with anchor, where the harness's history stood before it
  anchor       TEXT NOT NULL DEFAULT '',
  attachments  BLOB NOT NULL, -- []wire.Attachment
  delivery     TEXT NOT NULL DEFAULT '',
  outcome      TEXT NOT NULL DEFAULT '',
  reason       TEXT NOT NULL DEFAULT '',
  created      INTEGER NOT NULL,
  started      INTEGER NOT NULL DEFAULT 0,
  text         TEXT NOT NULL,
  UNIQUE (conversation, key)
);
CREATE INDEX prompts_unfinished ON prompts (conversation, position) WHERE stage <> 'done';
CREATE INDEX prompts_joined ON prompts (joined) WHERE joined <> '';

CREATE TABLE items (
  seq          INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  id           TEXT NOT NULL,
  kind         TEXT NOT NULL,
  prompt       TEXT NOT NULL,
  time         INTEGER NOT NULL,
  detail       BLOB NOT NULL, -- wire.Detail
  text         TEXT NOT NULL
);
CREATE INDEX items_by_conversation ON items (conversation);
CREATE INDEX items_replies ON items (prompt) WHERE kind = 'reply';

CREATE TABLE inbox (
  seq          INTEGER PRIMARY KEY,
  id           TEXT NOT NULL UNIQUE,
  conversation TEXT REFERENCES conversations (id) ON DELETE CASCADE,
  heading      TEXT NOT NULL, -- stands in for the thread's title where there is no conversation
  schedule     TEXT NOT NULL, -- that it is about
  kind         TEXT NOT NULL,
  prompt       TEXT NOT NULL,
  time         INTEGER NOT NULL,
  answer       TEXT NOT NULL DEFAULT '',
  reason       TEXT NOT NULL DEFAULT '',
  decider      TEXT NOT NULL DEFAULT 'owner',
  replies      BLOB, -- to the questions
  standing     BOOLEAN NOT NULL, -- no harness waits on it: the answer causes a prompt
  why          TEXT NOT NULL,
  questions    BLOB NOT NULL, -- []wire.Question
  summary      TEXT NOT NULL,
  tool         TEXT NOT NULL,
  always       BLOB NOT NULL, -- the rules that Always would add
  input        TEXT NOT NULL
);
CREATE INDEX inbox_by_conversation ON inbox (conversation, answer);
CREATE INDEX inbox_open ON inbox (seq) WHERE answer = '';

CREATE TABLE rules (
  seq     INTEGER PRIMARY KEY,
  id      TEXT NOT NULL UNIQUE,
  effect  TEXT NOT NULL,
  tool    TEXT NOT NULL,
  pattern TEXT NOT NULL,
  exact   BOOLEAN NOT NULL,
  project TEXT REFERENCES projects (id) ON DELETE CASCADE,
  thread  TEXT REFERENCES threads (id) ON DELETE CASCADE
);

-- The gate's history.
CREATE TABLE decisions (
  seq     INTEGER PRIMARY KEY,
  thread  TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
  time    INTEGER NOT NULL,
  tool    TEXT NOT NULL,
  allowed BOOLEAN NOT NULL,
  decider TEXT NOT NULL,
  why     TEXT NOT NULL,
  summary TEXT NOT NULL,
  shown   TEXT NOT NULL -- identifies the call, if its harness may show it again
);
CREATE INDEX decisions_by_thread ON decisions (thread);
CREATE INDEX decisions_by_shown ON decisions (shown);

-- The models and commands that a harness last listed in a folder.
CREATE TABLE offers (
  harness TEXT NOT NULL,
  dir     TEXT NOT NULL,
  offer   BLOB NOT NULL, -- wire.Offer
  UNIQUE (harness, dir)
);

CREATE TABLE attachments (
  id         TEXT PRIMARY KEY NOT NULL,
  name       TEXT NOT NULL,
  media_type TEXT NOT NULL,
  bytes      INTEGER NOT NULL,
  created    INTEGER NOT NULL,
  used       BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE attachment_uses (
  conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  attachment   TEXT NOT NULL REFERENCES attachments (id),
  UNIQUE (conversation, attachment)
);
CREATE INDEX attachment_uses_by_attachment ON attachment_uses (attachment);

CREATE TABLE terminals (
  seq    INTEGER PRIMARY KEY,
  id     TEXT NOT NULL UNIQUE,
  thread TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
  title  TEXT NOT NULL,
  pid    INTEGER NOT NULL,
  exit   INTEGER,
  conversation TEXT NOT NULL DEFAULT '' -- whose TUI it runs
);
CREATE INDEX terminals_by_conversation ON terminals (conversation);

-- The latest change to each thing. Its seq is the event stream's cursor. Triggers
-- fill it, so no write can forget to announce itself.
CREATE TABLE changes (
  seq   INTEGER PRIMARY KEY AUTOINCREMENT,
  topic TEXT NOT NULL,
  id    TEXT NOT NULL
);
CREATE INDEX changes_by_thing ON changes (id, topic);

-- +goose StatementBegin
CREATE TRIGGER changes_compact AFTER INSERT ON changes BEGIN
  DELETE FROM changes WHERE id = NEW.id AND topic = NEW.topic AND seq < NEW.seq;
END;

CREATE TRIGGER threads_retitle AFTER UPDATE OF title ON threads WHEN NEW.title <> OLD.title BEGIN
  INSERT INTO changes (topic, id) SELECT 'inbox', i.id FROM inbox i JOIN conversations c ON c.id = i.conversation WHERE c.thread = NEW.id AND i.answer = '';
END;

-- The gate keeps the rules in memory for as long as this fact stays the same.
CREATE TRIGGER rules_insert AFTER INSERT ON rules BEGIN REPLACE INTO facts VALUES ('rules', hex(randomblob(8))); END;
CREATE TRIGGER rules_update AFTER UPDATE ON rules BEGIN REPLACE INTO facts VALUES ('rules', hex(randomblob(8))); END;
CREATE TRIGGER rules_delete AFTER DELETE ON rules BEGIN UPDATE facts SET value = hex(randomblob(8)) WHERE name = 'rules'; END;

CREATE TRIGGER projects_insert_project AFTER INSERT ON projects BEGIN INSERT INTO changes (topic, id) VALUES ('project', NEW.id); END;
CREATE TRIGGER projects_update_project AFTER UPDATE ON projects BEGIN INSERT INTO changes (topic, id) VALUES ('project', NEW.id); END;
CREATE TRIGGER projects_delete_project AFTER DELETE ON projects BEGIN INSERT INTO changes (topic, id) VALUES ('project', OLD.id); END;
CREATE TRIGGER threads_insert_thread AFTER INSERT ON threads BEGIN INSERT INTO changes (topic, id) VALUES ('thread', NEW.id); END;
CREATE TRIGGER threads_update_thread AFTER UPDATE ON threads BEGIN INSERT INTO changes (topic, id) VALUES ('thread', NEW.id); END;
CREATE TRIGGER threads_delete_thread AFTER DELETE ON threads BEGIN INSERT INTO changes (topic, id) VALUES ('thread', OLD.id); END;
CREATE TRIGGER inbox_insert_inbox AFTER INSERT ON inbox BEGIN INSERT INTO changes (topic, id) VALUES ('inbox', NEW.id); END;
CREATE TRIGGER inbox_update_inbox AFTER UPDATE ON inbox BEGIN INSERT INTO changes (topic, id) VALUES ('inbox', NEW.id); END;
CREATE TRIGGER inbox_delete_inbox AFTER DELETE ON inbox BEGIN INSERT INTO changes (topic, id) VALUES ('inbox', OLD.id); END;
CREATE TRIGGER terminals_insert_terminal AFTER INSERT ON terminals BEGIN INSERT INTO changes (topic, id) VALUES ('terminal', NEW.id); END;
CREATE TRIGGER terminals_update_terminal AFTER UPDATE ON terminals BEGIN INSERT INTO changes (topic, id) VALUES ('terminal', NEW.id); END;
CREATE TRIGGER terminals_delete_terminal AFTER DELETE ON terminals BEGIN INSERT INTO changes (topic, id) VALUES ('terminal', OLD.id); END;
CREATE TRIGGER prompts_insert_queue AFTER INSERT ON prompts BEGIN INSERT INTO changes (topic, id) VALUES ('queue', NEW.conversation); END;
CREATE TRIGGER prompts_update_queue AFTER UPDATE ON prompts BEGIN INSERT INTO changes (topic, id) VALUES ('queue', NEW.conversation); END;

-- A thread's state is derived from these.
CREATE TRIGGER conversations_insert_thread AFTER INSERT ON conversations BEGIN INSERT INTO changes (topic, id) VALUES ('thread', NEW.thread); END;
CREATE TRIGGER conversations_delete_thread AFTER DELETE ON conversations BEGIN INSERT INTO changes (topic, id) VALUES ('thread', OLD.thread); END;
CREATE TRIGGER terminals_insert_thread AFTER INSERT ON terminals WHEN NEW.conversation <> '' BEGIN INSERT INTO changes (topic, id) VALUES ('thread', NEW.thread); END;
CREATE TRIGGER terminals_delete_thread AFTER DELETE ON terminals WHEN OLD.conversation <> '' BEGIN INSERT INTO changes (topic, id) VALUES ('thread', OLD.thread); END;
CREATE TRIGGER conversations_update_thread AFTER UPDATE ON conversations BEGIN INSERT INTO changes (topic, id) VALUES ('thread', NEW.thread); END;
CREATE TRIGGER runs_insert_thread AFTER INSERT ON runs BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = NEW.conversation; END;
CREATE TRIGGER runs_delete_thread AFTER DELETE ON runs BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = OLD.conversation; END;
CREATE TRIGGER prompts_insert_thread AFTER INSERT ON prompts BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = NEW.conversation; END;
CREATE TRIGGER prompts_update_thread AFTER UPDATE ON prompts BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = NEW.conversation; END;
CREATE TRIGGER inbox_insert_thread AFTER INSERT ON inbox BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = NEW.conversation; END;
CREATE TRIGGER inbox_update_thread AFTER UPDATE ON inbox BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = NEW.conversation; END;
-- +goose StatementEnd
