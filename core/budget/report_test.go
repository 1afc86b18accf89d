package budget

import (
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"osmia/core/store"
	"osmia/core/wire"
)

// reportDay is the today of these tests.
var reportDay = time.Date(2028, time.March, 10, 12, 0, 0, 0, time.Local)

func newReports(t *testing.T) Reports {
	t.Helper()
	s, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "osmia.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return Reports{Store: s, Now: func() time.Time { return reportDay }, HarnessLabel: strings.ToUpper}
}

func (r Reports) mustWrite(t rapid.TB, write func(*store.Tx) error) {
	t.Helper()
	if err := r.Store.Write(context.Background(), write); err != nil {
		t.Fatal(err)
	}
}

// spend records a turn as the runner does.
func (r Reports) spend(t rapid.TB, at time.Time, w Work, usage wire.Usage) {
	t.Helper()
	w.ID = store.NewID()
	r.mustWrite(t, func(tx *store.Tx) error {
		book := Book{tx.Queries, at}
		if err := book.Begin(context.Background(), w); err != nil {
			return err
		}
		return book.Charge(context.Background(), w, usage, usage.USD > 0)
	})
}

func (r Reports) mustReport(t rapid.TB, query wire.UsageQuery) wire.UsageReport {
	t.Helper()
	report, err := r.Report(context.Background(), query)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// rowsOf spells each row as its labels and its tokens.
func rowsOf(report wire.UsageReport) string {
	var rows []string
	for _, row := range report.Rows {
		var words []string
		for _, dimension := range report.By {
			if words = append(words, row.Group[dimension].Label); row.Group[dimension].Gone {
				words = append(words, "(gone)")
			}
		}
		rows = append(rows, fmt.Sprintf("%s=%d", strings.Join(words, " "), row.Tokens))
	}
	return strings.Join(rows, ", ")
}

func (r Reports) expectRows(t *testing.T, query wire.UsageQuery, want string) {
	t.Helper()
	if got := rowsOf(r.mustReport(t, query)); got != want {
		t.Errorf("%+v gave\n%s, want\n%s", query, got, want)
	}
}

// addThreads makes a project "p" and a thread in it for each title, whose id is "t" and its index.
func (r Reports) addThreads(t *testing.T, titles ...string) {
	t.Helper()
	r.mustWrite(t, func(tx *store.Tx) error {
		err := tx.AddProject(t.Context(), store.AddProjectParams{ID: "p", Name: "Shop"})
		for i, title := range titles {
			if id := fmt.Sprint("t", i); err == nil {
				err = tx.AddThread(t.Context(), store.AddThreadParams{ID: id, Key: id, Title: title, Project: store.Optional("p")})
			}
		}
		return err
	})
}

func TestEveryGroupingSumsToTheSameTotal(t *testing.T) {
	r := newReports(t)
	r.addThreads(t, "One", "Two")
	// The ledger grows from case to case, and so does this plain count of it.
	spent := map[string]wire.UsageSum{}
	rapid.Check(t, func(t *rapid.T) {
		pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "value") }
		w := Work{
			ID: store.NewID(), Source: wire.Source(pick("owner", "schedule", "title")), Harness: pick("claude", "codex"), Model: pick("", "big", "small"),
			Thread: pick("", "t0", "t1", "lost"), Lineage: wire.Lineage{Schedule: pick("", "s0", "s1")},
		}
		at, priced := reportDay.AddDate(0, 0, -rapid.IntRange(1, 70).Draw(t, "ago")), rapid.Bool().Draw(t, "priced")
		r.mustWrite(t, func(tx *store.Tx) error { return (Book{tx.Queries, at}).Begin(t.Context(), w) })
		spent[Day(at)] = plus(spent[Day(at)], wire.UsageSum{Spent: wire.Spent{Turns: 1}})
		for range rapid.IntRange(0, 3).Draw(t, "charges") {
			usage := wire.Usage{Input: rapid.Int64Range(0, 1e7).Draw(t, "input"), Output: rapid.Int64Range(0, 1e5).Draw(t, "output")}
			sum := wire.UsageSum{Spent: wire.Spent{Tokens: usage.Input + usage.Output}, Input: usage.Input, Output: usage.Output}
			if sum.Unpriced = sum.Tokens; priced {
				usage.USD = rapid.Float64Range(0, 50).Draw(t, "usd")
				sum.Unpriced, sum.USD = 0, usage.USD
			}
			at = at.Add(5 * time.Hour)
			r.mustWrite(t, func(tx *store.Tx) error { return (Book{tx.Queries, at}).Charge(t.Context(), w, usage, priced) })
			spent[Day(at)] = plus(spent[Day(at)], sum)
		}

		query := wire.UsageQuery{Since: pick("all", "7d", "month", "last-month")}
		whole := r.mustReport(t, query)
		var want wire.UsageSum
		for day, sum := range spent {
			if day >= whole.Since {
				want = plus(want, sum)
			}
		}
		query.By = rapid.SliceOfNDistinct(rapid.SampledFrom(wire.Dimensions), 1, 4, rapid.ID).Draw(t, "by")
		query.Top, query.Sort = rapid.IntRange(0, 3).Draw(t, "top"), wire.Measure(pick("usd", "tokens", "turns"))
		grouped := r.mustReport(t, query)
		var rows wire.UsageSum
		for _, row := range grouped.Rows {
			rows = plus(rows, row.UsageSum)
		}
		if grouped.Total != whole.Total || !alike(rows, want) || !alike(whole.Total, want) {
			t.Fatalf("by %v the rows sum to %+v and the total is %+v; by day it is %+v; want %+v", query.By, rows, grouped.Total, whole.Total, want)
		}
	})
}

func plus(a, b wire.UsageSum) wire.UsageSum {
	return wire.UsageSum{
		Spent: wire.Spent{USD: a.USD + b.USD, Tokens: a.Tokens + b.Tokens, Turns: a.Turns + b.Turns, Unpriced: a.Unpriced + b.Unpriced},
		Input: a.Input + b.Input, Output: a.Output + b.Output,
	}
}

func alike(a, b wire.UsageSum) bool {
	near := math.Abs(a.USD-b.USD) < 1e-5
	a.USD, a.Estimated = b.USD, b.Estimated
	return near && a == b
}

func TestReportsFollowTheOwnersClocks(t *testing.T) {
	// Santiago changes its clocks at midnight. A process has one zone, so this runs in its own.
	const zone = "America/Santiago"
	if os.Getenv("TZ") != zone {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = []string{"TZ=" + zone}
		if out, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	r := newReports(t)
	for _, month := range []time.Month{time.April, time.September} {
		for hour := range 6 * 24 {
			r.spend(t, time.Date(2025, month, 3, hour, 30, 0, 0, time.UTC), Work{}, wire.Usage{Input: 1})
		}
	}
	r.expectRows(t, wire.UsageQuery{Since: "2025-04-04", Until: "2025-04-06"}, "2025-04-04=24, 2025-04-05=25, 2025-04-06=24")
	r.Now = func() time.Time { return time.Date(2025, time.September, 9, 2, 30, 0, 0, time.UTC) }
	r.expectRows(t, wire.UsageQuery{Since: "3d", Until: "yesterday"}, "2025-09-06=24, 2025-09-07=23")
}

func TestRangesOfAReport(t *testing.T) {
	r := newReports(t)
	r.spend(t, reportDay.AddDate(-1, 0, 0), Work{}, wire.Usage{Input: 1})
	for _, c := range []struct{ since, until, want string }{
		{"", "", "2028-02-10 2028-03-10"},
		{" Today ", "", "2028-03-10 2028-03-10"},
		{"7 days", "yesterday", "2028-03-04 2028-03-09"},
		{"2w", "", "2028-02-26 2028-03-10"},
		{"12mo", "", "2027-04-01 2028-03-10"},
		{"last-month", "last-month", "2028-02-01 2028-02-29"},
		{"", "2028-01", "2028-01-02 2028-01-31"},
		{"all", "", "2027-03-10 2028-03-10"},
		{"03/04", "", "not a day"},
		{"2028-02-30", "", "not a day"},
		{"0d", "", "not a day"},
		{"-3d", "", "not a day"},
		{"5m", "", "not a day"},
		{"99999999999999999999d", "", "not a day"},
		{"today", "yesterday", "after it ends"},
	} {
		report, err := r.Report(t.Context(), wire.UsageQuery{Since: c.since, Until: c.until})
		if got := report.Since + " " + report.Until; got != c.want && (!wire.Is(err, wire.Invalid) || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q to %q gave %s, %v; want %s", c.since, c.until, got, err, c.want)
		}
	}
	// A flight west takes the owner back to a day before the ledger's latest.
	r.spend(t, reportDay.AddDate(0, 0, 1), Work{}, wire.Usage{Input: 2})
	r.expectRows(t, wire.UsageQuery{}, "2028-03-11=2")
}

func TestAReportRanksNamesAndOutlivesThreads(t *testing.T) {
	r := newReports(t)
	r.addThreads(t, "Dear", "Wordy", "Small")
	r.spend(t, reportDay, Work{Thread: "t0"}, wire.Usage{Input: 10, USD: 3})
	r.spend(t, reportDay, Work{Thread: "t1"}, wire.Usage{Input: 500, USD: 2})
	r.spend(t, reportDay, Work{Thread: "t2"}, wire.Usage{Input: 20, USD: 1})
	r.spend(t, reportDay, Work{}, wire.Usage{Input: 1, USD: 0.5})
	threads := []wire.Dimension{wire.PerThread}
	r.expectRows(t, wire.UsageQuery{By: threads}, "Dear=10, Wordy=500, Small=20, No thread=1")
	r.expectRows(t, wire.UsageQuery{By: threads, Top: 1}, "Dear=10, Others=521")
	r.expectRows(t, wire.UsageQuery{By: threads, Top: 2, Sort: wire.InTokens}, "Wordy=500, Small=20, Others=11")

	r.mustWrite(t, func(tx *store.Tx) (err error) {
		for _, id := range []string{"t0", "t1", "t2"} {
			if err := tx.DeleteThread(t.Context(), id); err != nil {
				return err
			}
		}
		return tx.DeleteProject(t.Context(), "p")
	})
	r.expectRows(t, wire.UsageQuery{By: []wire.Dimension{wire.PerProject, wire.PerThread}, Top: 1},
		"Shop (gone) Dear (gone)=10, Shop (gone) Others=520, Others Others=1")
}

func TestAReportSaysWhatHadNoPrice(t *testing.T) {
	r := newReports(t)
	r.spend(t, reportDay, Work{Harness: "claude"}, wire.Usage{Input: 3e6, USD: 1})
	if note := r.mustReport(t, wire.UsageQuery{}).Note; note != "" {
		t.Errorf("with every price known, the note is %q", note)
	}
	r.spend(t, reportDay, Work{Harness: "codex"}, wire.Usage{Input: 1e6})
	report := r.mustReport(t, wire.UsageQuery{})
	if total := report.Total; total.USD != 1 || total.Tokens != 4e6 || total.Unpriced != 1e6 || !strings.Contains(report.Note, "25% of the tokens") {
		t.Errorf("the total is %+v, and the note %q", total, report.Note)
	}
}

func TestTextStaysTextInTheUsageCSV(t *testing.T) {
	r := newReports(t)
	r.addThreads(t, "=HYPERLINK(\"x\", \"y\")\n東京")
	r.spend(t, reportDay, Work{Thread: "t0", Model: "@big"}, wire.Usage{Input: 7, Cached: 5, Output: 2, USD: 0.0000003})
	file, err := r.Export(t.Context(), wire.UsageQuery{By: []wire.Dimension{wire.PerDay, wire.PerThread, wire.PerModel}, Since: "month"})
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(file.Text)).ReadAll()
	want := [][]string{
		{"day", "thread", "thread_id", "model", "turns", "tokens", "tokens_in", "tokens_cached", "tokens_out", "tokens_unpriced", "usd", "usd_assumed"},
		{"2028-03-10", "'=HYPERLINK(\"x\", \"y\")\n東京", "t0", "'@big", "1", "9", "7", "5", "2", "0", "0.0000003", "0"},
	}
	if err != nil || !slices.EqualFunc(records, want, slices.Equal) || file.Name != "usage-2028-03-01-to-2028-03-10.csv" {
		t.Errorf("%s holds %q, %v", file.Name, records, err)
	}
}
