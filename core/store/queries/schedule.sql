-- name: AddSchedule :exec
INSERT INTO schedules (id, conversation, key, ceiling, due, text) VALUES (?, ?, ?, ?, ?, ?);

-- name: ScheduleByKey :one
SELECT id FROM schedules WHERE conversation = ? AND key = ?;

-- name: GetSchedule :one
SELECT sqlc.embed(s), c.thread, t.title, t.archived,
  CAST(coalesce(p.stage, '') AS TEXT) AS prompt_stage,
  CAST(coalesce(p.outcome, '') AS TEXT) AS prompt_outcome,
  CAST(coalesce(p.started, 0) AS INTEGER) AS started
FROM schedules s JOIN conversations c ON c.id = s.conversation JOIN threads t ON t.id = c.thread
LEFT JOIN prompts p ON p.id = s.prompt
WHERE s.id = ?;

-- name: ListSchedules :many
SELECT sqlc.embed(s), c.thread, t.title, t.archived,
  CAST(coalesce(p.stage, '') AS TEXT) AS prompt_stage,
  CAST(coalesce(p.outcome, '') AS TEXT) AS prompt_outcome,
  CAST(coalesce(p.started, 0) AS INTEGER) AS started
FROM schedules s JOIN conversations c ON c.id = s.conversation JOIN threads t ON t.id = c.thread
LEFT JOIN prompts p ON p.id = s.prompt
ORDER BY s.state NOT IN ('pending', 'paused'), CASE WHEN s.state IN ('pending', 'paused') THEN s.due ELSE -s.due END;

-- name: CountPending :one
SELECT count(*) FROM schedules WHERE conversation = ? AND state = 'pending';

-- name: SoonestSchedules :many
SELECT * FROM schedules WHERE state = 'pending' ORDER BY due, rowid LIMIT ?;

-- name: SetScheduleState :exec
UPDATE schedules SET state = ?, prompt = ? WHERE id = ?;
