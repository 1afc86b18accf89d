-- name: AddTold :exec
INSERT OR IGNORE INTO feedback_told (thread, item) VALUES (?, ?);

-- name: ListTold :many
SELECT item FROM feedback_told WHERE thread = ?;

-- name: WakesSinceOwner :many
SELECT p.id FROM prompts p WHERE p.conversation = @conversation AND p.origin = 'github' AND p.seq > (
  SELECT coalesce(max(o.seq), 0) FROM prompts o WHERE o.conversation = @conversation AND o.origin IN ('owner', 'terminal')
) ORDER BY p.seq;
