-- name: AddItem :exec
INSERT INTO items (conversation, id, kind, prompt, time, detail, text) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: GetItem :one
SELECT * FROM items WHERE seq = ?;

-- name: ItemsBefore :many
SELECT * FROM items WHERE conversation = ? AND seq < ? ORDER BY seq DESC LIMIT ?;

-- name: ItemsAfter :many
SELECT * FROM items WHERE conversation = ? AND seq > ? ORDER BY seq LIMIT ?;

-- name: LastReply :one
SELECT text FROM items WHERE prompt = ? AND kind = 'reply' ORDER BY seq DESC LIMIT 1;
