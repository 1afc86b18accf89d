-- +goose Up
CREATE TABLE sections (
  id       TEXT PRIMARY KEY NOT NULL,
  name     TEXT NOT NULL,
  position INTEGER NOT NULL -- from 1, with no gaps
);
CREATE INDEX threads_by_section ON threads (section);

-- +goose StatementBegin
CREATE TRIGGER sections_insert_section AFTER INSERT ON sections BEGIN INSERT INTO changes (topic, id) VALUES ('section', NEW.id); END;
CREATE TRIGGER sections_update_section AFTER UPDATE ON sections BEGIN INSERT INTO changes (topic, id) VALUES ('section', NEW.id); END;
CREATE TRIGGER sections_delete_section AFTER DELETE ON sections BEGIN INSERT INTO changes (topic, id) VALUES ('section', OLD.id); END;

-- A turn that the owner stopped is no news. A window that is showing the thread takes the mark off again.
CREATE TRIGGER conversations_unread AFTER UPDATE OF outcome ON conversations WHEN NEW.outcome IN ('completed', 'failed', 'interrupted') BEGIN
  UPDATE threads SET unread = TRUE WHERE id = NEW.thread AND NOT unread AND NOT archived;
END;

CREATE TRIGGER prompts_read AFTER INSERT ON prompts WHEN NEW.origin IN ('owner', 'terminal') BEGIN
  UPDATE threads SET unread = FALSE WHERE unread AND id = (SELECT thread FROM conversations WHERE id = NEW.conversation);
END;
-- +goose StatementEnd
