-- name: AddProposal :exec
INSERT INTO agent_proposals (id, proposer, key, ceiling, change, basis, verb, facts, schedule) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: GetAgentProposal :one
SELECT sqlc.embed(p), i.summary, i.time, i.answer, i.reason FROM agent_proposals p JOIN inbox i ON i.id = p.id WHERE p.id = ?;

-- name: ProposalByKey :one
SELECT id FROM agent_proposals WHERE proposer = ? AND key = ?;

-- name: OpenProposals :many
SELECT p.id, p.change, p.basis FROM inbox i JOIN agent_proposals p ON p.id = i.id WHERE i.answer = '' AND p.proposer = ?;

-- name: LatestProposals :many
SELECT id FROM agent_proposals WHERE proposer = ? ORDER BY seq DESC LIMIT ?;

-- name: ConfirmProposal :exec
UPDATE agent_proposals SET facts = ?, schedule = ? WHERE id = ?;

-- name: RecentNotices :many
SELECT conversation FROM inbox WHERE kind = 'notice' AND time > ?;

-- name: ThreadStakes :many
SELECT c.id, c.turn, r.checkpoint,
  EXISTS (SELECT 1 FROM prompts p WHERE p.conversation = c.id AND p.stage <> 'done') AS busy,
  EXISTS (SELECT 1 FROM terminals m WHERE m.thread = c.thread AND m.exit IS NULL) AS terminals,
  EXISTS (SELECT 1 FROM schedules s WHERE s.conversation = c.id AND s.state = 'pending') AS scheduled,
  EXISTS (SELECT 1 FROM inbox i WHERE i.conversation = c.id AND i.answer = '' AND i.standing) AS unseen
FROM conversations c LEFT JOIN runs r ON r.conversation = c.id WHERE c.thread = ?;

-- name: LastTurn :one
SELECT prompt, text, detail FROM items WHERE conversation = ? AND kind = 'turn' ORDER BY seq DESC LIMIT 1;
