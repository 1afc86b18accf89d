-- name: AddDiscard :exec
INSERT INTO discards (id, thread, root, created, files) VALUES (?, ?, ?, ?, ?);

-- name: DiscardsOf :many
SELECT * FROM discards WHERE thread = ? AND root = ? ORDER BY rowid DESC;

-- name: DiscardIDs :many
SELECT id FROM discards;

-- name: DeleteDiscard :exec
DELETE FROM discards WHERE id = ?;

-- name: DeleteDiscardsBefore :exec
DELETE FROM discards WHERE created < ?;
