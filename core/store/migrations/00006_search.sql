-- +goose Up
-- The keys of each prompt and reply, by the item's seq. With an index for every length of
-- prefix, a half-typed word reads one list and stops at the first page.
CREATE VIRTUAL TABLE search USING fts5 (keys, content='', contentless_delete=1, detail=none, tokenize='ascii', prefix='1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16');

-- Items wait here to be indexed, so that a turn never does.
CREATE TABLE unindexed (
  seq INTEGER PRIMARY KEY
);

-- +goose StatementBegin
CREATE TRIGGER items_insert_search AFTER INSERT ON items WHEN NEW.kind IN ('prompt', 'reply') BEGIN
  INSERT INTO unindexed (seq) VALUES (NEW.seq);
END;

CREATE TRIGGER items_delete_search AFTER DELETE ON items WHEN OLD.kind IN ('prompt', 'reply') BEGIN
  DELETE FROM unindexed WHERE seq = OLD.seq;
  DELETE FROM search WHERE rowid = OLD.seq;
END;
-- +goose StatementEnd
