-- name: AddTerminal :exec
INSERT INTO terminals (id, thread, conversation, title, pid) VALUES (?, ?, ?, ?, ?);

-- name: GetTerminal :one
SELECT * FROM terminals WHERE id = ?;

-- name: ListTerminals :many
SELECT * FROM terminals ORDER BY seq;

-- name: SetTerminalExit :exec
UPDATE terminals SET exit = ? WHERE id = ?;

-- name: DeleteTerminal :exec
DELETE FROM terminals WHERE id = ?;

-- name: TerminalRoom :one
SELECT archived, (SELECT count(*) FROM terminals) AS terminals FROM threads WHERE threads.id = ?;
