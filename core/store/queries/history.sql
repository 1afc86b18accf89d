-- name: RecentPrompts :many
SELECT text FROM prompts WHERE origin IN ('owner', 'terminal') AND length(CAST(text AS BLOB)) BETWEEN 1 AND 65536 ORDER BY seq DESC LIMIT ?;
