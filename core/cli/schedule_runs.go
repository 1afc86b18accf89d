package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/schedule/when"
	"osmia/core/wire"
)

func (a *app) scheduleRunsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "runs ID", Short: "List a schedule's runs and how they ended, the latest first",
		Example: "  osmia schedule runs k3f9\n  osmia schedule runs k3f9 -n 1 --output", ValidArgsFunction: positions(a.schedules()),
	}
	most := command.Flags().UintP("limit", "n", 0, "list at most this `many` (default: all that are kept)")
	output := command.Flags().Bool("output", false, "also print what their checks printed")
	command.RunE = run(func(ctx context.Context, args []string) error {
		runs, err := persist(ctx, a, wire.ListRuns, wire.RunQuery{ByID: wire.ByID{ID: args[0]}, Limit: int(*most)})
		if err != nil {
			return err
		}
		err = list(a, runs, table[wire.ScheduleRun]{
			headings: []string{"DUE", "BEGAN", "OUTCOME", "COST", "THREAD", "NOTE"},
			row:      runCells,
			empty:    "It has not run yet. Try it with `osmia schedule run " + args[0] + "`.",
		})
		for _, r := range runs {
			if *output && !a.json && r.Check != nil {
				a.out.printf("\n%s\n%s\n", a.out.paint(bold, stamp(r.Due)+"  $ "+exact(r.Check.Command)), plain(r.Check.Output))
			}
		}
		return err
	})
	return command
}

var causeNotes = map[wire.RunCause]string{wire.CauseCatchUp: "A catch-up. ", wire.CauseOwner: "Run by hand. ", wire.CauseTrigger: "Triggered. "}

func runCells(r wire.ScheduleRun) []cell {
	began, note := "", causeNotes[r.Cause]+r.Reason
	if r.Started != nil {
		began = stamp(*r.Started)
	}
	if r.Until != nil {
		note = fmt.Sprintf("%d runs, up to %s. %s", r.Count, stamp(*r.Until), note)
	}
	return []cell{{text: stamp(r.Due)}, {text: began}, toned(runState(r)), {text: runCost(r.Cost)}, {text: r.Thread}, {note, dim}}
}

func runState(r wire.ScheduleRun) string {
	switch {
	case r.Stage.Waits():
		return "waiting"
	case r.Stage == wire.RunEnded:
		return string(wire.RunRunning)
	default:
		return cmp.Or(string(r.Outcome), string(r.Stage))
	}
}

func runCost(spent *wire.Spent) string {
	switch {
	case spent == nil || spent.Tokens == 0 && spent.USD == 0:
		return ""
	case spent.USD == 0:
		return wire.InTokens.Spell(float64(spent.Tokens)) + ", no price"
	default:
		return wire.InUSD.Spell(spent.USD)
	}
}

func (a *app) scheduleRunCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "run ID", Short: "Run a schedule now, even a paused one; its next time stays",
		Example: "  osmia schedule run k3f9 --wait", ValidArgsFunction: positions(a.schedules()),
	}
	wait := command.Flags().Bool("wait", false, "wait for the outcome, and fail unless the run completes")
	key := command.Flags().String("key", "", "the same `key` twice is one run")
	command.RunE = run(func(ctx context.Context, args []string) error {
		r, err := persist(ctx, a, wire.RunSchedule, wire.RunRequest{ByID: wire.ByID{ID: args[0]}, Key: keyOr(*key)})
		if err != nil {
			return err
		}
		if !*wait {
			return a.show(r, "A run is on its way. Follow it with `osmia schedule runs %s`.", r.Schedule)
		}
		return a.awaitRun(ctx, r.ID)
	})
	return command
}

func (a *app) awaitRun(ctx context.Context, id string) error {
	progress := a.startProgress("Waiting for the run")
	r, err := persist(ctx, a, wire.AwaitRun, wire.ByID{ID: id})
	progress.stop()
	switch {
	case err != nil:
		return err
	case r.Outcome == wire.TurnCompleted:
		return a.show(r, "The run completed. Read it with `osmia log %s`.", r.Thread)
	case a.json:
		err = a.printJSON(r)
	case r.Check != nil && r.Check.Output != "":
		a.out.printf("%s\n", plain(r.Check.Output))
	}
	return cmp.Or(err, fmt.Errorf("the run did not complete (%s); see `osmia schedule runs %s`", cmp.Or(r.Reason, string(r.Outcome)), r.Schedule))
}

func (a *app) schedulePreviewCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "preview WHEN", Short: "Show how a time is read, and when it comes",
		Example: "  osmia schedule preview \"every month on the 31st at 8\"\n  osmia schedule preview \"30 2 * * *\" --tz Europe/Paris --from 2030-03-30 -n 3",
	}
	var query wire.PreviewQuery
	command.Flags().StringVar(&query.Zone, "tz", "", "the IANA `zone` that its times are in (default: yours)")
	command.Flags().IntVarP(&query.Count, "count", "n", 5, "how `many` times to list")
	from := command.Flags().String("from", "", "read it as of this ISO date or `time` (default: now)")
	command.RunE = run(func(_ context.Context, args []string) error {
		if query.When = args[0]; query.Count < 1 || query.Count > largestPage {
			return usagef("-n is from 1 to %d", largestPage)
		}
		now, err := readMoment(*from, query.Zone)
		if err != nil {
			return err
		}
		preview, err := when.Try(query, now)
		if err != nil {
			return err
		}
		lines := []string{preview.Words + " (" + preview.Zone + ")"}
		for _, at := range preview.Times {
			lines = append(lines, at.Format("Mon _2 Jan 2006 15:04:05 MST"))
		}
		return a.show(preview.Times, "%s", strings.Join(lines, "\n"))
	})
	return command
}

// readMoment reads an ISO date or time, past or future. An empty one is now.
func readMoment(text, zone string) (time.Time, error) {
	place, err := when.Zone(zone)
	if text == "" || err != nil {
		return time.Now(), err
	}
	if at, ok := when.ReadMoment(text, place); ok {
		return at, nil
	}
	return time.Time{}, usagef("--from takes an ISO date or time, such as 2030-03-04 or 2030-03-04T17:00:00Z, and %q is neither", text)
}
