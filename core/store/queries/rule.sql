-- name: AddRule :exec
INSERT INTO rules (id, effect, tool, pattern, exact, project, thread) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: ListRules :many
SELECT * FROM rules ORDER BY seq;

-- name: RulesFor :many
SELECT * FROM rules WHERE tool = ? AND (project IS NULL OR project = ?) AND (thread IS NULL OR thread = ?);

-- name: DeleteRule :exec
DELETE FROM rules WHERE id = ?;

-- name: UpdateRule :exec
UPDATE rules SET effect = ?, tool = ?, pattern = ?, exact = ?, project = ?, thread = ? WHERE id = ?;

-- name: RulesEdition :one
SELECT CAST(coalesce((SELECT value FROM facts WHERE name = 'rules'), '') AS TEXT);
