-- name: AddDecision :one
INSERT INTO decisions (thread, time, tool, allowed, decider, why, summary, shown) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING seq;

-- name: ForgetDecisions :exec
DELETE FROM decisions WHERE seq <= ?;

-- name: ListDecisions :many
SELECT sqlc.embed(d), t.title FROM decisions d JOIN threads t ON t.id = d.thread WHERE d.seq < ? ORDER BY d.seq DESC LIMIT ?;

-- name: ListThreadDecisions :many
SELECT sqlc.embed(d), t.title FROM decisions d JOIN threads t ON t.id = d.thread WHERE d.thread = ? AND d.seq < ? ORDER BY d.seq DESC LIMIT ?;

-- name: ExplainInboxItem :exec
UPDATE inbox SET why = ? WHERE id = ? AND answer = '';

-- name: RetractDecision :exec
DELETE FROM decisions WHERE seq = (SELECT max(d.seq) FROM decisions d WHERE d.shown IN (sqlc.slice('marks')));

-- name: OverruleDecision :exec
UPDATE decisions SET allowed = FALSE, decider = 'harness', why = ?, shown = '' WHERE decisions.seq = (SELECT max(d.seq) FROM decisions d WHERE d.shown = ?);
