-- name: PutTrigger :exec
INSERT INTO triggers (schedule, kind, secret, entries, files) VALUES (?, ?, ?, ?, ?);

-- name: DeleteTrigger :exec
DELETE FROM triggers WHERE schedule = ?;

-- name: GetTrigger :one
SELECT t.*, s.listens, s.state, s.name FROM triggers t JOIN schedules s ON s.id = t.schedule WHERE t.schedule = ?;

-- name: SetTriggerSecret :exec
UPDATE triggers SET secret = ? WHERE schedule = ?;

-- name: SetTriggerFiles :exec
UPDATE triggers SET files = ?, entries = ?, echoes = ? WHERE schedule = ?;

-- name: SetTriggerProblem :exec
UPDATE triggers SET problem = ?, notice = ? WHERE schedule = ?;

-- name: DismissTriggerNotice :exec
UPDATE inbox SET answer = 'dismiss' WHERE answer = '' AND id = ?;

-- name: FileTriggers :many
SELECT t.schedule, s.listens, t.entries FROM triggers t CROSS JOIN schedules s ON s.id = t.schedule WHERE t.kind = 'files' AND s.state = 'pending';

-- name: PutArrival :exec
REPLACE INTO arrivals (schedule, kind, digest, time, event, fate, payload) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: ArrivalByDigest :one
SELECT * FROM arrivals WHERE schedule = ? AND digest = ?;

-- name: CountReplay :exec
UPDATE arrivals SET replays = replays + 1 WHERE seq = ? AND replays < 99;

-- name: CountArrivalsSince :one
SELECT count(*) FROM arrivals WHERE schedule = ? AND time > @since AND time <= @until;

-- name: CountWaitingArrivals :one
SELECT count(*) FROM arrivals WHERE schedule = ? AND fate = 'waiting';

-- name: WaitingArrivals :many
SELECT seq, kind, payload FROM arrivals WHERE schedule = ? AND fate = 'waiting' ORDER BY seq LIMIT ?;

-- name: PassArrival :exec
UPDATE arrivals SET fate = 'passed', run = ? WHERE seq = ?;

-- name: LatestArrivals :many
SELECT time, event, fate, replays FROM arrivals WHERE schedule = ? ORDER BY time DESC, seq DESC LIMIT ?;

-- name: PruneFileArrivals :exec
DELETE FROM arrivals WHERE run = '' AND fate <> 'waiting' AND seq IN (
  SELECT a.seq FROM arrivals a WHERE a.schedule = @schedule AND a.kind = 'files' ORDER BY a.seq DESC LIMIT -1 OFFSET @kept
);

-- name: DropWaitingArrivals :exec
UPDATE arrivals SET fate = 'filtered', payload = '' WHERE schedule = ? AND fate = 'waiting';

-- name: ReadyTriggers :many
SELECT DISTINCT a.schedule FROM arrivals a CROSS JOIN triggers t ON t.schedule = a.schedule CROSS JOIN schedules s ON s.id = a.schedule
WHERE a.fate = 'waiting' AND s.state = 'pending' AND NOT EXISTS (SELECT 1 FROM schedule_runs r WHERE r.schedule = a.schedule AND r.stage <> 'done');

-- name: RunsEndedSince :many
SELECT r.prompt, r.started, r.ended, r.check_command, p.conversation FROM schedule_runs r LEFT JOIN prompts p ON p.id = r.prompt
WHERE r.schedule = ? AND r.started > 0 AND r.ended >= ?;

-- name: DeedsOfPrompt :many
SELECT kind, time, text, detail FROM items WHERE conversation = ? AND prompt = ? AND kind IN ('tool', 'approval', 'turn') ORDER BY seq;
