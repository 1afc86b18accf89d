package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

const (
	// shownSchedules is how many a person is shown unless they ask for more.
	shownSchedules = 50
	largestPage    = 1000
)

func (a *app) scheduleCommand() *cobra.Command {
	simple := func(name, short string, body func(context.Context, []string) error, aliases ...string) *cobra.Command {
		return &cobra.Command{
			Use: name + " ID", Aliases: aliases, Short: short, Example: "  osmia schedule " + name + " k3f9",
			ValidArgsFunction: positions(a.schedules()), RunE: run(body),
		}
	}
	return group("schedule", "Run a prompt later, once or again and again",
		a.scheduleAddCommand(), a.scheduleListCommand(),
		simple("show", "Describe a schedule", a.showSchedule),
		a.scheduleRunsCommand(), a.scheduleRunCommand(),
		simple("pause", "Stop a schedule from running until it is resumed", a.changeSchedule(wire.PauseSchedule, "Paused")),
		simple("resume", "Let a paused schedule run from its next time, or bring a removed one back", a.changeSchedule(wire.ResumeSchedule, "Resumed")),
		a.scheduleEditCommand(), a.triggerCommand(),
		simple("rm", "Remove a schedule; a run that has begun goes on", a.changeSchedule(wire.CancelSchedule, "Removed"), "cancel"),
		a.schedulePreviewCommand(),
		&cobra.Command{Use: "starters", Short: "List ready-made schedules", Example: "  osmia schedule starters", RunE: run(a.listStarters)})
}

func (a *app) schedules() cobra.CompletionFunc {
	return offerFrom(a, wire.ListSchedules, wire.ScheduleQuery{Limit: largestPage}, func(page wire.SchedulePage) []wire.Schedule { return page.Schedules },
		func(s wire.Schedule) (string, string) { return s.ID, s.Title })
}

func (a *app) scheduleListCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the schedules, the soonest first, then the paused and the finished ones",
		Example: "  osmia schedule list\n  osmia schedule list --thread fix --json",
	}
	var query wire.ScheduleQuery
	flags := command.Flags()
	all := flags.Bool("all", false, "list the removed ones too")
	most := flags.UintP("limit", "n", 0, "list at most this `many`, or all for 0 (default: 50, or all with --json)")
	flags.StringVar(&query.Thread, "thread", "", "list only those that run in this `thread`")
	flags.StringVar(&query.Search, "find", "", "list only those with this `text` in their name or prompt")
	completeFlag(command, "thread", a.threads())
	command.RunE = run(func(ctx context.Context, _ []string) error {
		if *all {
			query.Group = wire.AllSchedules
		}
		if !a.json && !flags.Changed("limit") {
			*most = shownSchedules
		}
		return a.listSchedules(ctx, query, int(*most))
	})
	return command
}

func (a *app) listSchedules(ctx context.Context, query wire.ScheduleQuery, most int) error {
	var schedules []wire.Schedule
	seen := map[string]bool{}
	for more := true; more; more = query.After != "" && len(schedules) != most {
		if query.Limit = largestPage; most > 0 {
			query.Limit = min(largestPage, most-len(schedules))
		}
		page, err := persist(ctx, a, wire.ListSchedules, query)
		if err != nil {
			return err
		}
		// One that runs between two pages moves down the list.
		for _, s := range page.Schedules {
			if !seen[s.ID] {
				schedules, seen[s.ID] = append(schedules, s), true
			}
		}
		query.After = page.More
	}
	err := list(a, schedules, table[wire.Schedule]{
		headings: []string{"ID", "NEXT", "STATE", "WHEN", "WHERE", "WHAT", "LAST RUN"},
		row: func(s wire.Schedule) []cell {
			next := ""
			if s.Next != nil {
				next = relative(*s.Next)
			}
			return []cell{{text: s.ID}, {text: next}, toned(s.State), {text: s.Words}, {text: s.Target}, {s.Title, bold}, toned(s.Outcome)}
		},
		empty: "Nothing is scheduled. Try `osmia schedule add THREAD \"every weekday at 9\" PROMPT`, or see `osmia schedule starters`.",
	})
	if query.After != "" {
		a.note("There are more. List them all with -n 0.")
	}
	return err
}

func (a *app) showSchedule(ctx context.Context, args []string) error {
	s, err := persist(ctx, a, wire.GetSchedule, wire.ByID{ID: args[0]})
	if err != nil {
		return err
	}
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%-10s%s\n", label, value)
		}
	}
	line("ID", s.ID)
	line("Name", s.Name)
	line("State", strings.TrimSuffix(string(s.State)+": "+s.Reason, ": "))
	line("When", s.Words+" ("+s.Zone+")")
	if s.Trigger != nil && s.When != "" {
		line("Also", s.Trigger.Words())
	}
	line("Next", momentOr(s.Next, ""))
	line("Where", strings.TrimSuffix(s.Target+" ("+s.Unavailable+")", " ()"))
	if t := s.NewThread; t != nil {
		line("Base", t.Base)
		line("Agent", strings.Join(strings.Fields(t.Harness+" "+t.Model+" "+t.Effort), " ")+", in "+string(t.Permissions)+" mode")
	}
	if s.Ceiling != wire.ModeFull {
		line("At most", string(s.Ceiling)+" mode")
	}
	if s.Check != nil {
		line("Check", fmt.Sprintf("%s (within %s)", exact(s.Check.Command), time.Duration(s.Check.Seconds)*time.Second))
	}
	if s.Outcome != "" {
		line("Last run", string(s.Outcome)+", "+momentOr(s.Started, "before it began"))
	}
	return a.show(s, "%s\n%s", text.String(), strings.TrimRight(s.Prompt, "\n"))
}

func momentOr(t *time.Time, otherwise string) string {
	if t == nil {
		return otherwise
	}
	return moment(*t)
}

func (a *app) changeSchedule(op wire.Op[wire.ByID, wire.Schedule], done string) func(context.Context, []string) error {
	return func(ctx context.Context, args []string) error {
		s, err := persist(ctx, a, op, wire.ByID{ID: args[0]})
		if err != nil {
			return a.orPropose(ctx, err, proposalFor(op.Spec, args[0]))
		}
		return a.show(s, "%s schedule %s.%s", done, s.ID, outlook(s))
	}
}

// outlook says what a schedule will do next.
func outlook(s wire.Schedule) string {
	switch {
	case s.Next != nil:
		return " Its next run is " + moment(*s.Next) + "."
	case s.Paused:
		return " Let it run again with `osmia schedule resume " + s.ID + "`."
	case s.State == wire.ScheduleCancelled:
		return " Undo that with `osmia schedule resume " + s.ID + "`."
	default:
		return ""
	}
}

func (a *app) listStarters(ctx context.Context, _ []string) error {
	starters, err := persist(ctx, a, wire.ListStarters, wire.None{})
	if err != nil {
		return err
	}
	err = list(a, starters, table[wire.Starter]{
		headings: []string{"STARTER", "WHEN", "WHAT"},
		row:      func(s wire.Starter) []cell { return []cell{{s.ID, bold}, {text: s.When}, {text: s.About}} },
	})
	if !a.json {
		a.note("Add one with `osmia schedule add --starter STARTER --new-thread --dir .`.")
	}
	return err
}
