-- name: AddPrompt :one
INSERT INTO prompts (id, conversation, key, origin, ceiling, created, text) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *;

-- name: GetPrompt :one
SELECT sqlc.embed(p), c.thread FROM prompts p JOIN conversations c ON c.id = p.conversation WHERE p.id = ?;

-- name: PromptByKey :one
SELECT * FROM prompts WHERE conversation = ? AND key = ?;

-- name: NextPrompt :one
SELECT * FROM prompts WHERE conversation = ? AND stage <> 'done' ORDER BY seq LIMIT 1;

-- name: CountUnfinished :one
SELECT count(*) FROM prompts WHERE conversation = ? AND stage <> 'done';

-- name: ListQueue :many
SELECT * FROM prompts WHERE conversation = ? AND stage <> 'done' AND stage <> 'running' ORDER BY seq;

-- name: ClaimPrompt :execrows
UPDATE prompts SET stage = 'sending' WHERE id = ? AND stage = 'queued';

-- name: ConfirmPrompt :exec
UPDATE prompts SET stage = 'running', delivery = 'delivered', started = ? WHERE id = ?;

-- name: FinishPrompt :exec
UPDATE prompts SET stage = 'done', delivery = ?, outcome = ?, reason = ? WHERE id = ?;
