-- name: AddSnapshot :exec
INSERT INTO snapshots (conversation, turn, folder, began, tree_before, head, skipped, target, pending) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: SetTreeAfter :exec
UPDATE snapshots SET tree_after = ? WHERE conversation = ? AND turn = ? AND folder = ? AND ended = 0;

-- name: EndSnapshots :exec
UPDATE snapshots SET ended = ? WHERE conversation = ? AND turn = ? AND ended = 0;

-- name: EndIdleSnapshots :exec
UPDATE snapshots SET ended = began, tree_after = tree_before WHERE conversation = ? AND turn = ? AND ended = 0;

-- name: FinishRestore :exec
UPDATE snapshots SET pending = NULL, tree_after = ?, ended = ?, failure = ? WHERE seq = ?;

-- name: OldestKeptSnapshot :one
SELECT CAST(min(seq) AS INTEGER) AS oldest FROM snapshots WHERE conversation = ? AND target = '' GROUP BY turn ORDER BY oldest DESC LIMIT 1 OFFSET ?;

-- name: ExpireSnapshots :execrows
DELETE FROM snapshots WHERE conversation = ? AND seq < ?;

-- name: SnapshotsOf :many
SELECT * FROM snapshots WHERE conversation = ? ORDER BY seq;

-- name: PendingRestores :many
SELECT * FROM snapshots WHERE conversation = ? AND pending IS NOT NULL ORDER BY seq;

-- name: OthersSnapshots :many
SELECT sqlc.embed(s), t.id AS thread, t.title FROM snapshots s JOIN conversations c ON c.id = s.conversation JOIN threads t ON t.id = c.thread
WHERE s.conversation <> @conversation AND (s.ended = 0 OR s.ended >= @since);

-- name: LatestSnapshot :one
SELECT s.* FROM snapshots s JOIN conversations c ON c.id = s.conversation WHERE c.thread = ? AND s.folder = ? AND s.target = ''
AND s.turn NOT IN (SELECT w.id FROM rewinds r JOIN rewound_items w ON w.rewind = r.id WHERE r.conversation = s.conversation)
ORDER BY s.seq DESC LIMIT 1;

-- name: KeptTrees :many
SELECT DISTINCT folder, tree_before, tree_after FROM snapshots;

-- name: FoldersInUse :many
SELECT folders FROM threads;
