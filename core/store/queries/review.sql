-- name: AddReview :exec
INSERT INTO reviews (id, key, thread, linked, subject, state, epoch, summary, progress) VALUES (?, ?, ?, ?, '', '', 0, x'', x'');

-- name: SaveReview :exec
UPDATE reviews SET subject = ?, state = ?, epoch = ?, summary = ?, progress = ? WHERE id = ?;

-- name: GetReview :one
SELECT progress FROM reviews WHERE id = ?;

-- name: ReviewByKey :one
SELECT id FROM reviews WHERE key = ?;

-- name: ListReviews :many
SELECT summary FROM reviews
WHERE (CAST(@thread AS TEXT) = '' OR thread = @thread OR linked = @thread) AND (CAST(@subject AS TEXT) = '' OR lower(subject) = lower(@subject))
ORDER BY seq DESC LIMIT 200;

-- name: LastFinishedReview :one
SELECT id FROM reviews WHERE subject = ? AND state IN ('ready', 'submitting', 'submitted') ORDER BY seq DESC LIMIT 1;

-- name: ActiveReviews :many
SELECT r.id, r.epoch, r.state, t.archived FROM reviews r JOIN threads t ON t.id = r.thread WHERE r.state IN ('running', 'waiting', 'submitting');

-- name: AddExchange :exec
INSERT INTO review_exchanges (review, attempt, prompt, answer) VALUES (?, ?, ?, '');

-- name: AnswerExchange :exec
UPDATE review_exchanges SET answer = ? WHERE review = ? AND attempt = ?;

-- name: GetExchange :one
SELECT prompt, answer FROM review_exchanges WHERE review = ? AND attempt = ?;

-- name: ReviewLitter :many
SELECT id FROM review_litter;

-- name: ForgetReviewLitter :exec
DELETE FROM review_litter WHERE id = ?;

-- name: DismissReviewItem :exec
UPDATE inbox SET answer = 'dismiss' WHERE answer = '' AND review = ?;
