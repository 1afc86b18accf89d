-- name: GetFact :one
SELECT value FROM facts WHERE name = ?;

-- name: SetFact :exec
INSERT OR REPLACE INTO facts (name, value) VALUES (?, ?);

-- name: AddSession :exec
INSERT INTO sessions (digest, created) VALUES (?, ?);

-- name: GetSession :one
SELECT created FROM sessions WHERE digest = ?;

-- name: LastChange :one
SELECT CAST(coalesce(max(seq), 0) AS INTEGER) FROM changes;

-- name: ChangesAfter :many
SELECT * FROM changes WHERE seq > ? ORDER BY seq LIMIT ?;
