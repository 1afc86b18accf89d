-- name: AddConversation :exec
INSERT INTO conversations (id, thread, key, title, harness, model, effort, planning, permissions, token) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: GetConversation :one
SELECT sqlc.embed(c), sqlc.embed(t) FROM conversations c JOIN threads t ON t.id = c.thread WHERE c.id = ?;

-- name: ConversationsOf :many
SELECT id, key, title FROM conversations WHERE thread = ? ORDER BY seq;

-- name: ConversationByToken :one
SELECT id FROM conversations WHERE token = ?;

-- name: UnfinishedConversations :many
SELECT conversation FROM runs UNION SELECT conversation FROM prompts WHERE stage <> 'done'
UNION SELECT id FROM conversations WHERE showing = 'terminal' UNION SELECT conversation FROM snapshots WHERE pending IS NOT NULL;

-- name: SetPermissions :exec
UPDATE conversations SET permissions = ? WHERE id = ?;

-- name: SetSession :exec
UPDATE conversations SET session = ?, anchor = ?, forking = ? WHERE id = ? AND generation = ?;

-- name: SetTurn :exec
UPDATE conversations SET turn = ? WHERE id = ?;

-- name: SetLatest :exec
UPDATE conversations SET ceiling = ?, lineage = ? WHERE id = ?;

-- name: SetStop :exec
UPDATE conversations SET stop = ? WHERE id = ?;

-- name: GetRun :one
SELECT * FROM runs WHERE conversation = ?;

-- name: ListHolders :many
SELECT holder FROM runs;

-- name: SaveRun :exec
INSERT INTO runs (conversation, holder, harness, checkpoint) VALUES (?, ?, ?, ?)
ON CONFLICT (conversation) DO UPDATE SET holder = excluded.holder, harness = excluded.harness, checkpoint = excluded.checkpoint;

-- name: DeleteRun :exec
DELETE FROM runs WHERE conversation = ?;

-- name: SetOptions :exec
UPDATE conversations SET model = ?, effort = ?, planning = ?, fast = ? WHERE id = ?;

-- name: SetPlanning :exec
UPDATE conversations SET planning = ? WHERE id = ?;

-- name: SetTabTitle :exec
UPDATE conversations SET title = ? WHERE id = ?;

-- name: SetProgress :exec
UPDATE conversations SET progress = ? WHERE id = ? AND generation = ?;

-- name: SetBrief :exec
UPDATE conversations SET brief = ? WHERE id = ?;

-- name: SetWait :exec
UPDATE conversations SET wait_for = ?, wait_until = ? WHERE id = ?;

-- name: SetView :exec
UPDATE conversations SET showing = ? WHERE id = ?;

-- name: SetAttention :exec
UPDATE conversations SET attention = ? WHERE id = ?;

-- name: StartAfresh :exec
UPDATE conversations SET harness = ?, brief = ?, generation = generation + 1, session = '', anchor = '', forking = FALSE,
  progress = x'', wait_for = '', wait_until = 0, showing = 'chat' WHERE id = ?;

-- name: DeleteConversation :exec
DELETE FROM conversations WHERE id = ?;

-- name: GetOffer :one
SELECT offer FROM offers WHERE harness = ? AND dir = ?;

-- name: SaveOffer :exec
INSERT OR REPLACE INTO offers (harness, dir, offer) VALUES (?, ?, ?);

-- name: SetOutcome :exec
UPDATE conversations SET outcome = ? WHERE id = ?;
