-- name: AddConversation :exec
INSERT INTO conversations (id, thread, harness, model, permissions, token) VALUES (?, ?, ?, ?, ?, ?);

-- name: GetConversation :one
SELECT sqlc.embed(c), sqlc.embed(t) FROM conversations c JOIN threads t ON t.id = c.thread WHERE c.id = ?;

-- name: ConversationsOf :many
SELECT id FROM conversations WHERE thread = ? ORDER BY seq;

-- name: ConversationByToken :one
SELECT id FROM conversations WHERE token = ?;

-- name: UnfinishedConversations :many
SELECT conversation FROM runs UNION SELECT conversation FROM prompts WHERE stage <> 'done';

-- name: SetPermissions :exec
UPDATE conversations SET permissions = ? WHERE id = ?;

-- name: SetSession :exec
UPDATE conversations SET session = ? WHERE id = ?;

-- name: SetTurn :exec
UPDATE conversations SET turn = ? WHERE id = ?;

-- name: SetCeiling :exec
UPDATE conversations SET ceiling = ? WHERE id = ?;

-- name: SetStop :exec
UPDATE conversations SET stop = ? WHERE id = ?;

-- name: GetRun :one
SELECT * FROM runs WHERE conversation = ?;

-- name: ListHolders :many
SELECT holder FROM runs;

-- name: SaveRun :exec
INSERT INTO runs (conversation, holder, checkpoint) VALUES (?, ?, ?)
ON CONFLICT (conversation) DO UPDATE SET holder = excluded.holder, checkpoint = excluded.checkpoint;

-- name: DeleteRun :exec
DELETE FROM runs WHERE conversation = ?;
