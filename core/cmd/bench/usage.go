package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

// millionTurns fills a year with 2,740 turns a day: 20 to a thread, in 12 projects, on 3 harnesses.
const millionTurns = `
	WITH RECURSIVE turns (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM turns WHERE n < 999999)
	INSERT INTO ledger (id, day, time, source, harness, model, thread, thread_title, project, project_name, schedule,
		turns, input, cached, output, usd, unpriced, estimated)
	SELECT format('%07d', n), date('now', format('-%d days', 365 - n / 2740)), 0, iif(n / 20 % 5, 'owner', 'schedule'), 'harness' || (n / 20 % 7 % 3), '',
		'thread' || (n / 20), 'A thread', 'project' || (n / 20 % 12), 'A project', '', 1, 9000 + n % 999, 8000, n % 777, n % 97 / 100.0, 0, 0
	FROM turns`

// usageReports sums a million turns, against the same sums made from the ledger's own rows.
func usageReports(ctx context.Context) ([]row, error) {
	return inProfile(func(p *testbed.Profile) (rows []row, err error) {
		if err := osmia(ctx, p, "daemon", "start")(); err != nil {
			return nil, err
		}
		db, err := sql.Open("sqlite3", p.Home.State("osmia.db"))
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, db.Close()) }()
		if _, err := db.ExecContext(ctx, millionTurns); err != nil {
			return nil, err
		}
		for _, dimension := range []wire.Dimension{wire.PerProject, wire.PerThread} {
			medians, err := interleave(3, timed(func() error {
				report, err := client.Call(ctx, p.Client, wire.ReportUsage, wire.UsageQuery{By: []wire.Dimension{wire.PerDay, dimension}, Since: "all", Top: 5})
				if err == nil && report.Total.Turns != 1_000_000 {
					err = fmt.Errorf("the report has %d turns", report.Total.Turns)
				}
				return err
			}), timed(func() error {
				var largest float64
				return db.QueryRowContext(ctx, "SELECT max(usd) FROM (SELECT total(usd) AS usd FROM ledger GROUP BY day, "+string(dimension)+")").Scan(&largest)
			}))
			if err != nil {
				return nil, err
			}
			rows = append(rows, row{
				what: "1,000,000 turns by day and " + string(dimension), ours: medians[0], baseline: medians[1], unit: "ms", against: "GROUP BY",
				target: "under 250 ms", met: medians[0] < 250,
			})
		}
		return rows, nil
	})
}
