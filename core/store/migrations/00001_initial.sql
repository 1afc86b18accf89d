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
  project  TEXT REFERENCES projects (id) ON DELETE SET NULL,
  folders  TEXT NOT NULL, -- the first is where it works
  private  BOOLEAN NOT NULL, -- Osmia made that first folder
  branch   TEXT NOT NULL,
  archived BOOLEAN NOT NULL DEFAULT FALSE,
  created  INTEGER NOT NULL,
  active   INTEGER NOT NULL
);
CREATE INDEX threads_by_project ON threads (project);

CREATE TABLE conversations (
  seq         INTEGER PRIMARY KEY,
  id          TEXT NOT NULL UNIQUE,
  thread      TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
  harness     TEXT NOT NULL,
  model       TEXT NOT NULL,
  permissions TEXT NOT NULL,
  token       TEXT NOT NULL UNIQUE,
  session     TEXT NOT NULL DEFAULT '', -- the harness's own, to resume
  turn        TEXT NOT NULL DEFAULT '', -- the running turn
  stop        TEXT NOT NULL DEFAULT '', -- the turn that the owner has asked to stop
  ceiling     TEXT NOT NULL DEFAULT 'ask' -- that of the latest prompt sent
);
CREATE INDEX conversations_by_thread ON conversations (thread);

-- A conversation's live harness: how far its journal is read, and the runner's state at that point.
CREATE TABLE runs (
  conversation TEXT PRIMARY KEY NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  holder       TEXT NOT NULL,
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
  delivery     TEXT NOT NULL DEFAULT '',
  outcome      TEXT NOT NULL DEFAULT '',
  reason       TEXT NOT NULL DEFAULT '',
  created      INTEGER NOT NULL,
  started      INTEGER NOT NULL DEFAULT 0,
  text         TEXT NOT NULL,
  UNIQUE (conversation, key)
);
CREATE INDEX prompts_unfinished ON prompts (conversation, seq) WHERE stage <> 'done';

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
  conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  kind         TEXT NOT NULL,
  prompt       TEXT NOT NULL,
  time         INTEGER NOT NULL,
  answer       TEXT NOT NULL DEFAULT '',
  reason       TEXT NOT NULL DEFAULT '',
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

CREATE TABLE schedules (
  id           TEXT PRIMARY KEY NOT NULL,
  conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
  key          TEXT NOT NULL,
  ceiling      TEXT NOT NULL,
  due          INTEGER NOT NULL,
  state        TEXT NOT NULL DEFAULT 'pending', -- once 'queued', its prompt tells the rest
  prompt       TEXT NOT NULL DEFAULT '',
  text         TEXT NOT NULL,
  UNIQUE (conversation, key)
);
CREATE INDEX schedules_pending ON schedules (due) WHERE state = 'pending';
CREATE INDEX schedules_by_prompt ON schedules (prompt);

CREATE TABLE terminals (
  seq    INTEGER PRIMARY KEY,
  id     TEXT NOT NULL UNIQUE,
  thread TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
  title  TEXT NOT NULL,
  pid    INTEGER NOT NULL,
  exit   INTEGER
);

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

CREATE TRIGGER threads_archive AFTER UPDATE OF archived ON threads WHEN NEW.archived BEGIN
  UPDATE schedules SET state = 'paused'
  WHERE state = 'pending' AND conversation IN (SELECT id FROM conversations WHERE thread = NEW.id);
END;

CREATE TRIGGER threads_retitle AFTER UPDATE OF title ON threads WHEN NEW.title <> OLD.title BEGIN
  INSERT INTO changes (topic, id) SELECT 'schedule', s.id FROM schedules s JOIN conversations c ON c.id = s.conversation WHERE c.thread = NEW.id;
  INSERT INTO changes (topic, id) SELECT 'inbox', i.id FROM inbox i JOIN conversations c ON c.id = i.conversation WHERE c.thread = NEW.id AND i.answer = '';
END;

CREATE TRIGGER projects_insert_project AFTER INSERT ON projects BEGIN INSERT INTO changes (topic, id) VALUES ('project', NEW.id); END;
CREATE TRIGGER projects_update_project AFTER UPDATE ON projects BEGIN INSERT INTO changes (topic, id) VALUES ('project', NEW.id); END;
CREATE TRIGGER projects_delete_project AFTER DELETE ON projects BEGIN INSERT INTO changes (topic, id) VALUES ('project', OLD.id); END;
CREATE TRIGGER threads_insert_thread AFTER INSERT ON threads BEGIN INSERT INTO changes (topic, id) VALUES ('thread', NEW.id); END;
CREATE TRIGGER threads_update_thread AFTER UPDATE ON threads BEGIN INSERT INTO changes (topic, id) VALUES ('thread', NEW.id); END;
CREATE TRIGGER threads_delete_thread AFTER DELETE ON threads BEGIN INSERT INTO changes (topic, id) VALUES ('thread', OLD.id); END;
CREATE TRIGGER inbox_insert_inbox AFTER INSERT ON inbox BEGIN INSERT INTO changes (topic, id) VALUES ('inbox', NEW.id); END;
CREATE TRIGGER inbox_update_inbox AFTER UPDATE ON inbox BEGIN INSERT INTO changes (topic, id) VALUES ('inbox', NEW.id); END;
CREATE TRIGGER inbox_delete_inbox AFTER DELETE ON inbox BEGIN INSERT INTO changes (topic, id) VALUES ('inbox', OLD.id); END;
CREATE TRIGGER schedules_insert_schedule AFTER INSERT ON schedules BEGIN INSERT INTO changes (topic, id) VALUES ('schedule', NEW.id); END;
CREATE TRIGGER schedules_update_schedule AFTER UPDATE ON schedules BEGIN INSERT INTO changes (topic, id) VALUES ('schedule', NEW.id); END;
CREATE TRIGGER schedules_delete_schedule AFTER DELETE ON schedules BEGIN INSERT INTO changes (topic, id) VALUES ('schedule', OLD.id); END;
CREATE TRIGGER terminals_insert_terminal AFTER INSERT ON terminals BEGIN INSERT INTO changes (topic, id) VALUES ('terminal', NEW.id); END;
CREATE TRIGGER terminals_update_terminal AFTER UPDATE ON terminals BEGIN INSERT INTO changes (topic, id) VALUES ('terminal', NEW.id); END;
CREATE TRIGGER terminals_delete_terminal AFTER DELETE ON terminals BEGIN INSERT INTO changes (topic, id) VALUES ('terminal', OLD.id); END;
CREATE TRIGGER prompts_insert_queue AFTER INSERT ON prompts BEGIN INSERT INTO changes (topic, id) VALUES ('queue', NEW.conversation); END;
CREATE TRIGGER prompts_update_queue AFTER UPDATE ON prompts BEGIN INSERT INTO changes (topic, id) VALUES ('queue', NEW.conversation); END;
CREATE TRIGGER prompts_update_schedule AFTER UPDATE ON prompts BEGIN INSERT INTO changes (topic, id) SELECT 'schedule', id FROM schedules WHERE prompt = NEW.id; END;

-- A thread's state is derived from these.
CREATE TRIGGER conversations_update_thread AFTER UPDATE ON conversations BEGIN INSERT INTO changes (topic, id) VALUES ('thread', NEW.thread); END;
CREATE TRIGGER runs_insert_thread AFTER INSERT ON runs BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = NEW.conversation; END;
CREATE TRIGGER runs_delete_thread AFTER DELETE ON runs BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = OLD.conversation; END;
CREATE TRIGGER prompts_insert_thread AFTER INSERT ON prompts BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = NEW.conversation; END;
CREATE TRIGGER prompts_update_thread AFTER UPDATE ON prompts BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = NEW.conversation; END;
CREATE TRIGGER inbox_insert_thread AFTER INSERT ON inbox BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = NEW.conversation; END;
CREATE TRIGGER inbox_update_thread AFTER UPDATE ON inbox BEGIN INSERT INTO changes (topic, id) SELECT 'thread', thread FROM conversations WHERE id = NEW.conversation; END;
-- +goose StatementEnd
