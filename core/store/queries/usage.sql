-- name: DaysOfUsage :one
SELECT CAST(coalesce((SELECT min(day) FROM ledger_days WHERE fine = 0), '') AS TEXT) AS earliest,
  CAST(coalesce((SELECT max(day) FROM ledger_days WHERE fine = 0), '') AS TEXT) AS latest;
