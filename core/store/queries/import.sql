-- name: ListImports :many
SELECT sqlc.embed(i), EXISTS (SELECT 1 FROM threads t WHERE t.id = i.thread) AS made FROM imports i;

-- name: OwnSessions :many
SELECT session FROM own_sessions;

-- name: QueueImport :exec
INSERT INTO imports (thread, harness, session, saved) VALUES (?, ?, ?, ?)
ON CONFLICT (harness, session) DO UPDATE SET state = 'pending', reason = '', attempts = 0, saved = excluded.saved,
  thread = CASE WHEN state = 'imported' THEN excluded.thread ELSE thread END;

-- name: NextImport :one
SELECT * FROM imports WHERE state = 'pending' ORDER BY seq LIMIT 1;

-- name: AbandonedImports :many
SELECT i.thread FROM imports i JOIN threads t ON t.id = i.thread WHERE i.state IN ('new', 'failed');

-- name: CountPendingImports :one
SELECT count(*) FROM imports WHERE state = 'pending';

-- name: ImportIsPending :one
SELECT EXISTS (SELECT 1 FROM imports WHERE thread = ? AND state = 'pending') AS pending;

-- name: AttemptImport :exec
UPDATE imports SET attempts = attempts + 1 WHERE thread = ?;

-- name: EndImport :exec
UPDATE imports SET state = ?, reason = ? WHERE thread = ? AND state = 'pending';

-- name: CancelImports :exec
UPDATE imports SET state = 'new' WHERE state = 'pending';

-- name: DeleteSomeItems :execrows
DELETE FROM items WHERE seq IN (SELECT i.seq FROM items i WHERE i.conversation = ? LIMIT ?);
