-- name: AddItem :exec
INSERT INTO items (conversation, id, kind, prompt, time, detail, text) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: GetItem :one
SELECT * FROM items WHERE seq = ?;

-- name: ItemsBefore :many
SELECT * FROM items WHERE conversation = ? AND seq < ? ORDER BY seq DESC LIMIT ?;

-- name: ItemsAfter :many
SELECT * FROM items WHERE conversation = ? AND seq > ? ORDER BY seq LIMIT ?;

-- name: LastReply :one
SELECT text FROM items WHERE prompt = ? AND kind = 'reply' AND json_extract(CAST(detail AS TEXT), '$.parent') IS NULL ORDER BY seq DESC LIMIT 1;

-- name: FirstPromptItem :one
SELECT * FROM items WHERE conversation = ? AND kind = 'prompt' ORDER BY seq LIMIT 1;

-- name: FindPromptItem :one
SELECT * FROM items WHERE conversation = ? AND id = ? AND kind = 'prompt' ORDER BY seq DESC LIMIT 1;

-- name: CopyItems :exec
INSERT INTO items (conversation, id, kind, prompt, time, detail, text)
SELECT @target, i.id, i.kind, '', i.time, i.detail, i.text FROM items i
WHERE i.conversation = @source AND i.seq < @before_seq AND i.kind NOT IN ('schedule', 'rewind') ORDER BY i.seq;
