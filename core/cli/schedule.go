package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

// scheduleRun is one firing of a schedule.
type scheduleRun struct {
	Due     time.Time    `json:"due"`
	Started *time.Time   `json:"started"`
	Outcome wire.Outcome `json:"outcome,omitempty"`
}

func (a *app) scheduleCommand() *cobra.Command {
	schedules := positions(offer(a, wire.ListSchedules, wire.None{}, func(s wire.Schedule) (string, string) { return s.ID, s.Prompt }))
	return group("schedule", "Send a prompt later",
		a.scheduleAddCommand(),
		a.scheduleListCommand(),
		&cobra.Command{
			Use: "runs ID", Short: "Show when a schedule ran, and how it ended",
			Example: "  osmia schedule runs k3f9", ValidArgsFunction: schedules, RunE: run(a.listRuns),
		},
		&cobra.Command{
			Use: "resume ID", Short: "Resume a paused schedule; if its time has passed, it runs now",
			Example: "  osmia schedule resume k3f9", ValidArgsFunction: schedules,
			RunE: run(a.changeSchedule(wire.ResumeSchedule, "Resumed")),
		},
		&cobra.Command{
			Use: "rm ID", Aliases: []string{"cancel"}, Short: "Cancel a schedule whose prompt has not been sent",
			Example: "  osmia schedule rm k3f9", ValidArgsFunction: schedules,
			RunE: run(a.changeSchedule(wire.CancelSchedule, "Cancelled")),
		})
}

func (a *app) scheduleAddCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "add THREAD WHEN PROMPT", Short: "Schedule a one-time prompt",
		Long: "Schedule a one-time prompt. It waits while the thread is busy, and after sleep or a restart\n" +
			"it is sent late rather than never. A PROMPT of - reads standard input.",
		Example: `  osmia schedule add fix "in 30 minutes" "Run the tests"
  osmia schedule add fix 2030-05-01T09:00 "Check the release" --tz Europe/Paris`,
		ValidArgsFunction: positions(a.threads()),
	}
	target := tabFlag(command)
	zone := command.Flags().String("tz", "", "the IANA `zone` of a time with no offset (default: the daemon's)")
	key := command.Flags().String("key", "", "the same `key` twice is one schedule")
	command.RunE = run(func(ctx context.Context, args []string) error {
		prompt, err := readText(ctx, args[2])
		if err != nil {
			return err
		}
		schedule, err := persist(ctx, a, wire.AddSchedule, wire.NewSchedule{
			Target: target(args[0]), Zone: *zone, Callback: wire.Callback{When: args[1], Prompt: prompt, Key: keyOr(*key)},
		})
		if err != nil {
			return err
		}
		return a.show(schedule, "Scheduled %s for %s.", schedule.ID, moment(schedule.Due))
	})
	return command
}

func (a *app) scheduleListCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the schedules, the soonest first, then the finished ones",
		Example: "  osmia schedule list",
	}
	all := command.Flags().Bool("all", false, "list the cancelled ones too")
	command.RunE = run(func(ctx context.Context, _ []string) error {
		schedules, err := persist(ctx, a, wire.ListSchedules, wire.None{})
		if err != nil {
			return err
		}
		schedules = slices.DeleteFunc(schedules, func(s wire.Schedule) bool { return s.State == wire.ScheduleCancelled && !*all })
		return list(a, schedules, table[wire.Schedule]{
			headings: []string{"ID", "DUE", "STATE", "THREAD", "PROMPT"},
			row: func(s wire.Schedule) []cell {
				return []cell{{text: s.ID}, {text: relative(s.Due)}, scheduleState(s), {text: s.ThreadTitle}, {s.Prompt, bold}}
			},
			empty: "Nothing is scheduled. Try `osmia schedule add THREAD \"in 30 minutes\" PROMPT`.",
		})
	})
	return command
}

func scheduleState(s wire.Schedule) cell { return toned(cmp.Or(string(s.Outcome), string(s.State))) }

func (a *app) listRuns(ctx context.Context, args []string) error {
	s, err := persist(ctx, a, wire.GetSchedule, wire.ByID{ID: args[0]})
	if err != nil {
		return err
	}
	var runs []scheduleRun
	if s.State == wire.ScheduleQueued || s.State == wire.ScheduleRunning || s.State == wire.ScheduleDone {
		runs = append(runs, scheduleRun{s.Due, s.Started, s.Outcome})
	}
	return list(a, runs, table[scheduleRun]{
		headings: []string{"DUE", "STARTED", "OUTCOME"},
		row: func(r scheduleRun) []cell {
			started := "not yet"
			if r.Started != nil {
				started = moment(*r.Started)
			}
			return []cell{{text: moment(r.Due)}, {text: started}, scheduleState(s)}
		},
		empty: "It has not run: it is " + string(s.State) + ", for " + moment(s.Due) + ".",
	})
}

func (a *app) changeSchedule(op wire.Op[wire.ByID, wire.Schedule], done string) func(context.Context, []string) error {
	return func(ctx context.Context, args []string) error {
		schedule, err := call(ctx, a, op, wire.ByID{ID: args[0]})
		if err != nil {
			return err
		}
		return a.show(schedule, "%s schedule %s.", done, schedule.ID)
	}
}
