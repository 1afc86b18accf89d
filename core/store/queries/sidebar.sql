-- name: AddSection :exec
INSERT INTO sections (id, name, position) VALUES (?, ?, ?);

-- name: GetSection :one
SELECT * FROM sections WHERE id = ?;

-- name: ListSections :many
SELECT * FROM sections ORDER BY position;

-- name: UpdateSection :exec
UPDATE sections SET name = ?, position = ? WHERE id = ?;

-- name: DeleteSection :exec
DELETE FROM sections WHERE id = ?;

-- name: ForgetSectionOrder :exec
UPDATE threads SET position = 0 WHERE section = ? AND NOT pinned;

-- name: ListPlaces :many
SELECT id, project, section, pinned, position, archived FROM threads ORDER BY position <> 0, position DESC, active DESC, id;

-- name: SetPlace :exec
UPDATE threads SET section = ?, pinned = ?, position = ? WHERE id = ?;

-- name: JoinSection :exec
UPDATE threads SET section = @section, position = CASE WHEN pinned THEN position ELSE CAST(@position AS INTEGER) END WHERE id = @id;

-- name: SetUnread :exec
UPDATE threads SET unread = @unread WHERE id = @id AND unread <> @unread;

-- name: ReadAllThreads :exec
UPDATE threads SET unread = FALSE WHERE unread;
