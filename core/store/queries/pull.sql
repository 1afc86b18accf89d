-- name: AddPull :exec
INSERT INTO pulls (url, summary) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: GetPull :one
SELECT * FROM pulls WHERE url = ?;

-- name: SetPull :exec
UPDATE pulls SET summary = ?, updated = ?, seen = ? WHERE url = ?;

-- name: RenamePull :exec
UPDATE OR REPLACE pulls SET url = sqlc.arg(renamed) WHERE url = sqlc.arg(former);

-- name: RenamePullLinks :exec
UPDATE OR REPLACE pull_links SET url = sqlc.arg(renamed) WHERE url = sqlc.arg(former);

-- name: DropLoosePulls :exec
DELETE FROM pulls WHERE NOT EXISTS (SELECT 1 FROM pull_links l WHERE l.url = pulls.url AND NOT l.removed);

-- name: WatchedPulls :many
SELECT p.url FROM pulls p WHERE json_extract(p.summary, '$.state') <> 'merged' AND EXISTS (
  SELECT 1 FROM pull_links l JOIN threads t ON t.id = l.thread WHERE l.url = p.url AND NOT l.removed AND NOT t.archived);

-- name: AddPullLink :exec
INSERT INTO pull_links (thread, url) VALUES (?, ?) ON CONFLICT DO UPDATE SET removed = FALSE WHERE removed;

-- name: RemovePullLink :exec
UPDATE pull_links SET removed = TRUE WHERE thread = ? AND url = ?;

-- name: KnowsPullLink :one
SELECT EXISTS (SELECT 1 FROM pull_links WHERE thread = ? AND url = ?);

-- name: CountOtherPullLinks :one
SELECT count(*) FROM pull_links WHERE thread = ? AND url <> ? AND NOT removed;

-- name: RestingThreads :many
SELECT t.id, t.active FROM threads t WHERE t.active > ? AND NOT t.archived
  AND NOT EXISTS (SELECT 1 FROM conversations c WHERE c.thread = t.id AND c.turn <> '');

-- name: AddPullNews :exec
INSERT INTO pull_news (thread, created, news)
SELECT l.thread, sqlc.arg(created), sqlc.arg(news) FROM pull_links l JOIN threads t ON t.id = l.thread
WHERE l.url = sqlc.arg(url) AND NOT l.removed AND NOT t.archived;

-- name: PullNewsAfter :many
SELECT * FROM pull_news WHERE seq > ? ORDER BY seq LIMIT 100;

-- name: DropPullNewsBefore :exec
DELETE FROM pull_news WHERE created < ?;

-- name: GetPullWrite :one
SELECT * FROM pull_writes WHERE key = ?;

-- name: UnconfirmedPullWrite :one
SELECT marker FROM pull_writes WHERE digest = ? AND created > ? AND NOT confirmed LIMIT 1;

-- name: AddPullWrite :exec
INSERT INTO pull_writes (key, digest, marker, created) VALUES (?, ?, ?, ?);

-- name: ConfirmPullWrite :exec
UPDATE pull_writes SET confirmed = TRUE WHERE marker = ?;

-- name: DropPullWritesBefore :exec
DELETE FROM pull_writes WHERE created < ?;

-- name: GetPendingReview :one
SELECT draft FROM pending_reviews WHERE url = ?;

-- name: SavePendingReview :exec
INSERT OR REPLACE INTO pending_reviews (url, draft) VALUES (?, ?);

-- name: DeletePendingReview :exec
DELETE FROM pending_reviews WHERE url = ?;
