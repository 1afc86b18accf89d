-- name: AddContest :one
INSERT INTO contests (id, key, created, request) VALUES (?, ?, ?, ?)
ON CONFLICT (key) DO UPDATE SET key = excluded.key RETURNING *;

-- name: GetContest :one
SELECT * FROM contests WHERE id = ?;

-- name: StartedContests :many
SELECT * FROM contests WHERE phase = 'started' ORDER BY created DESC, rowid DESC;

-- name: UnsettledContests :many
SELECT * FROM contests WHERE phase <> 'started';

-- name: StartContest :exec
UPDATE contests SET phase = 'started', base = ?, start = ? WHERE id = ? AND phase = 'starting';

-- name: AbandonContest :exec
UPDATE contests SET phase = 'abandoned', key = id WHERE id = ? AND phase = 'starting';

-- name: DeleteContest :exec
DELETE FROM contests WHERE id = ?;

-- name: SetKept :exec
UPDATE contests SET kept = ?, shelved = ? WHERE id = ?;

-- name: EnterContest :exec
UPDATE threads SET contest = ? WHERE id = ?;

-- name: ThreadTurns :many
SELECT i.detail, i.text FROM items i JOIN conversations c ON c.id = i.conversation
WHERE c.thread = ? AND i.kind = 'turn' ORDER BY i.seq;

-- name: ThreadReply :one
SELECT i.text FROM items i JOIN conversations c ON c.id = i.conversation
WHERE c.thread = ? AND i.kind = 'reply' AND json_extract(CAST(i.detail AS TEXT), '$.parent') IS NULL ORDER BY i.seq DESC LIMIT 1;

-- name: ShelveRivals :many
UPDATE threads SET archived = TRUE WHERE contest = ? AND id <> ? AND NOT archived RETURNING id;
