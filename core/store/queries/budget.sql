-- name: CostOf :one
SELECT CAST(total(usd) AS REAL) AS usd, CAST(total(input + output) AS INTEGER) AS tokens, CAST(total(turns) AS INTEGER) AS turns,
  CAST(total(unpriced) AS INTEGER) AS unpriced, CAST(total(estimated) AS REAL) AS estimated
FROM ledger WHERE id = ?;
