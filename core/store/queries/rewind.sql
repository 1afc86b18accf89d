-- name: AddRewind :exec
INSERT INTO rewinds (id, conversation, cut, undoes, files, harness, session, anchor, forking, brief, progress)
SELECT @id, c.id, @cut, @undoes, @files, c.harness, c.session, c.anchor, c.forking, c.brief, c.progress FROM conversations c WHERE c.id = @conversation;

-- name: GetRewind :one
SELECT * FROM rewinds WHERE conversation = ? AND id = ?;

-- name: LastRewind :one
SELECT i.* FROM items i JOIN rewinds r ON r.id = i.id WHERE i.conversation = ? AND i.kind = 'rewind' AND NOT r.undoes ORDER BY i.seq DESC LIMIT 1;

-- name: FindRewindPoints :many
SELECT * FROM items WHERE conversation = @conversation AND kind IN ('prompt', 'rewind') AND instr(id, @prefix) = 1 ORDER BY id LIMIT 2;

-- name: CountPromptsFrom :one
SELECT count(*) FROM items WHERE conversation = ? AND seq >= ? AND kind = 'prompt';

-- name: RewoundKinds :many
SELECT kind FROM rewound_items WHERE rewind = ?;

-- name: ShelveItems :exec
INSERT INTO rewound_items (seq, rewind, id, kind, prompt, time, detail, text)
SELECT i.seq, @rewind, i.id, i.kind, i.prompt, i.time, i.detail, i.text FROM items i WHERE i.conversation = @conversation AND i.seq >= @cut;

-- name: CutItems :exec
DELETE FROM items WHERE conversation = ? AND seq >= ?;

-- name: UnshelveItems :exec
INSERT INTO items (seq, conversation, id, kind, prompt, time, detail, text)
SELECT w.seq, r.conversation, w.id, w.kind, w.prompt, w.time, w.detail, w.text FROM rewound_items w JOIN rewinds r ON r.id = w.rewind WHERE w.rewind = ?;

-- name: ClearShelf :exec
DELETE FROM rewound_items WHERE rewind = ?;

-- name: PauseRewoundCallbacks :exec
UPDATE schedules SET state = 'paused', reason = 'The turn that made it was rewound.'
WHERE state = 'pending' AND (once OR author <> '') AND schedules.id IN (SELECT w.id FROM rewound_items w WHERE w.rewind = ? AND w.kind = 'schedule');

-- name: LatestSeq :one
SELECT CAST(coalesce(max(seq), 0) AS INTEGER) FROM items WHERE conversation = ?;
