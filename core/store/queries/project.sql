-- name: AddProject :exec
INSERT INTO projects (id, name, folders) VALUES (?, ?, ?);

-- name: GetProject :one
SELECT * FROM projects WHERE id = ?;

-- name: ListProjects :many
SELECT * FROM projects ORDER BY name COLLATE NOCASE, id;

-- name: UpdateProject :exec
UPDATE projects SET name = ?, folders = ? WHERE id = ?;

-- name: DeleteProject :exec
DELETE FROM projects WHERE id = ?;

-- name: CountTurns :one
SELECT count(*) FROM conversations WHERE thread = ? AND turn <> '';

-- name: SetThreadFolders :exec
UPDATE threads SET folders = ? WHERE id = ?;
