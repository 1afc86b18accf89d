package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/schedule/when"
	"osmia/core/wire"
)

// scheduleFlags are those that adding and editing share.
type scheduleFlags struct {
	command         *cobra.Command
	zone, name, tab string
	fresh           bool
	template        wire.ThreadTemplate
	check           string
	timeout         time.Duration
	trigger         *triggerFlags
}

var templateFlags = []string{"project", "dir", "worktree", "base", "harness", "model", "effort", "permissions"}

func (a *app) addScheduleFlags(command *cobra.Command, defaultZone string) *scheduleFlags {
	f := &scheduleFlags{command: command, trigger: addTriggerFlags(command)}
	flags := command.Flags()
	flags.StringVar(&f.zone, "tz", "", "the IANA `zone` that its times are in (default: "+defaultZone+")")
	flags.StringVar(&f.name, "name", "", "a `name`, which also works in place of its id")
	flags.StringVar(&f.tab, "tab", "", "the `tab`: its number from 1, title or id (default: the first)")
	flags.StringVar(&f.check, "check", "", "a shell `command` whose exit status decides whether a run succeeded")
	flags.DurationVar(&f.timeout, "check-timeout", 0, "how `long` the check may take (default: 10m)")
	flags.BoolVar(&f.fresh, "new-thread", false, "give each run a new thread")
	flags.StringVar(&f.template.Project, "project", "", "new threads: work in this `project`")
	flags.StringVar(&f.template.Dir, "dir", "", "new threads: work in this `folder`, and add it as a project")
	flags.BoolVar(&f.template.Worktree, "worktree", false, "new threads: work in a new git worktree")
	flags.StringVar(&f.template.Base, "base", "", "new threads: start the worktree from this `branch`")
	flags.StringVar(&f.template.Harness, "harness", "", "new threads: the `harness`")
	flags.StringVar(&f.template.Model, "model", "", "new threads: the `model`")
	flags.StringVar(&f.template.Effort, "effort", "", "new threads: the model's effort `level`")
	modeChoice(&f.template.Permissions).addFlag(command, "permissions", "new threads: what the agent may do without asking")
	command.MarkFlagsMutuallyExclusive("project", "dir")
	command.MarkFlagsMutuallyExclusive("tab", "new-thread")
	completeFlag(command, "project", a.projects())
	completeFlag(command, "dir", folders)
	completeFlag(command, "harness", a.harnesses())
	return f
}

func (f *scheduleFlags) given(names ...string) bool {
	return slices.ContainsFunc(names, f.command.Flags().Changed)
}

// destination lays the flags over the template that a schedule has, if any. It is empty if they change nothing.
func (f *scheduleFlags) destination(thread string, old *wire.ThreadTemplate) (wire.Destination, error) {
	to := wire.Destination{Thread: thread, Tab: f.tab}
	if !f.fresh && !f.given(templateFlags...) {
		return to, nil
	}
	if !f.fresh && (old == nil || thread != "") {
		return to, usagef("--%s describes a new thread for each run, so it needs --new-thread in place of a thread", templateFlags[slices.IndexFunc(templateFlags, f.command.Flags().Changed)])
	}
	t, was := f.template, *cmp.Or(old, &wire.ThreadTemplate{})
	if !f.given("project", "dir") {
		t.Project = was.Project
	}
	if !f.given("worktree") {
		t.Worktree = was.Worktree
	}
	// A base belongs to a repository, and a model to a harness.
	if t.Worktree && !f.given("base", "project", "dir") {
		t.Base = was.Base
	}
	if !f.given("harness", "model") {
		t.Model, t.Effort = was.Model, cmp.Or(t.Effort, was.Effort)
	}
	t.Harness, t.Permissions, to.NewThread = cmp.Or(t.Harness, was.Harness), cmp.Or(t.Permissions, was.Permissions), &t
	if t.Dir != "" {
		dirs, err := absolute(t.Dir)
		if err != nil {
			return to, err
		}
		t.Dir = dirs[0]
	}
	return to, nil
}

// runCheck lays the flags over the check that a schedule has, if any.
func (f *scheduleFlags) runCheck(old *wire.RunCheck) (*wire.RunCheck, error) {
	check := *cmp.Or(old, &wire.RunCheck{})
	if f.given("check") {
		check.Command = f.check
	}
	switch {
	case !f.given("check-timeout"):
	case check.Command == "":
		return nil, usagef("--check-timeout needs a --check")
	case f.timeout < time.Second || f.timeout > 24*time.Hour:
		return nil, usagef("--check-timeout is from 1s to 24h")
	default:
		check.Seconds = int(f.timeout.Seconds())
	}
	return &check, nil
}

// zoneOr is the given zone, or else the user's, which the daemon may not share.
func zoneOr(given string) string {
	own, _ := when.Zone("")
	return cmp.Or(given, own.String())
}

func (a *app) scheduleAddCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "add THREAD WHEN PROMPT", Short: "Schedule a prompt",
		Long: "Schedule a prompt. A run waits while its thread is busy, and those missed in sleep become one catch-up.\n" +
			"With --new-thread, leave THREAD out. With --webhook or --watch, WHEN is optional.\n" +
			"With --starter, WHEN and PROMPT are optional. A PROMPT of - reads standard input.",
		Example: `  osmia schedule add fix "in 30 minutes" "Run the tests"
  osmia schedule add fix "every weekday at 9" "Triage the new issues" --tz Europe/Paris
  osmia schedule add --new-thread --dir . --worktree "0 3 * * *" "Fix a flaky test" --check "make test"
  osmia schedule add --new-thread --dir . --starter digest
  osmia schedule add fix --webhook --event issues.opened "Triage this issue"
  osmia schedule add fix --watch docs --glob '**/*.md' "Proofread what changed"`,
		ValidArgsFunction: positions(a.threads()),
	}
	f := a.addScheduleFlags(command, "yours")
	starter := command.Flags().String("starter", "", "begin from this `starter`, from osmia schedule starters")
	key := command.Flags().String("key", "", "the same `key` twice is one schedule")
	completeFlag(command, "starter", offer(a, wire.ListStarters, wire.None{}, func(s wire.Starter) (string, string) { return s.ID, s.About }))
	command.Args = func(_ *cobra.Command, args []string) error {
		return matchUseLine(&cobra.Command{Use: addUseLine(f.fresh, *starter != "", f.omitsWhen(args))}, args)
	}
	command.RunE = run(func(ctx context.Context, args []string) error {
		if f.omitsWhen(args) && *starter == "" {
			args = slices.Insert(args, len(args)-1, "")
		}
		if f.fresh {
			args = slices.Insert(args, 0, "")
		}
		request, err := a.newSchedule(ctx, f, *starter, append(args, "", ""))
		if err != nil {
			return err
		}
		request.Key = keyOr(*key)
		s, err := persist(ctx, a, wire.AddSchedule, request)
		if err != nil {
			return a.orPropose(ctx, err, wire.NewProposal{Add: &request, Key: request.Key})
		}
		if request.Trigger != nil {
			return a.showArmed(ctx, s, "Scheduled")
		}
		return a.show(s, "Scheduled %s: %s (%s).%s", s.ID, s.Words, s.Zone, outlook(s))
	})
	return command
}

// omitsWhen reports whether a trigger stands in for the WHEN among the arguments.
func (f *scheduleFlags) omitsWhen(args []string) bool {
	return f.trigger.kind() != "" && (len(args) < 2 || len(args) == 2 && !f.fresh)
}

func addUseLine(fresh, starter, triggered bool) string {
	use := "add THREAD"
	if fresh {
		use = "add"
	}
	if starter {
		return use + " [WHEN] [PROMPT]"
	}
	if triggered {
		return use + " PROMPT"
	}
	return use + " WHEN PROMPT"
}

// newSchedule takes THREAD, WHEN and PROMPT, any of which may be empty.
func (a *app) newSchedule(ctx context.Context, f *scheduleFlags, starterID string, args []string) (request wire.NewSchedule, err error) {
	starter, err := a.findStarter(ctx, starterID)
	if err != nil {
		return request, err
	}
	request.When, request.Name, request.Zone = cmp.Or(args[1], starter.When), cmp.Or(f.name, starter.Name), zoneOr(f.zone)
	var start *wire.ThreadTemplate
	if f.fresh {
		start = &wire.ThreadTemplate{Worktree: starter.Worktree && f.given("project", "dir")}
	}
	if request.Destination, err = f.destination(args[0], start); err != nil {
		return request, err
	}
	if f.given("check") && f.check == "" {
		return request, usagef("--check is empty")
	}
	if request.Trigger, err = f.trigger.over(nil); err != nil {
		return request, err
	}
	if request.Check, err = f.runCheck(nil); err != nil {
		return request, err
	}
	request.Prompt, err = readText(ctx, cmp.Or(args[2], starter.Prompt))
	return request, err
}

func (a *app) findStarter(ctx context.Context, id string) (wire.Starter, error) {
	if id == "" {
		return wire.Starter{}, nil
	}
	starters, err := persist(ctx, a, wire.ListStarters, wire.None{})
	if at := slices.IndexFunc(starters, func(s wire.Starter) bool { return s.ID == id }); at >= 0 {
		return starters[at], nil
	}
	return wire.Starter{}, cmp.Or(err, fmt.Errorf("there is no starter %q; see `osmia schedule starters`", id))
}

func (a *app) scheduleEditCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "edit ID", Short: "Change a schedule; a paused one stays paused",
		Example: `  osmia schedule edit k3f9 --when "every day at 8" --prompt "Run the slow tests"
  osmia schedule edit k3f9 --thread docs
  osmia schedule edit k3f9 --check ""`,
		ValidArgsFunction: positions(a.schedules()),
	}
	var edit wire.ScheduleEdit
	f := a.addScheduleFlags(command, "the one it has")
	command.Flags().StringVar(&edit.When, "when", "", "a new `time`")
	command.Flags().StringVar(&edit.Prompt, "prompt", "", "a new prompt `text`, or - for standard input")
	command.Flags().StringVar(&edit.Thread, "thread", "", "run in this `thread`")
	command.Flags().BoolVar(&edit.NoWhen, "no-when", false, "take its time away, and leave its trigger")
	command.Flags().BoolVar(&edit.NoTrigger, "no-trigger", false, "take its trigger away, and leave its time")
	command.MarkFlagsMutuallyExclusive("when", "no-when")
	command.MarkFlagsMutuallyExclusive("no-trigger", "webhook", "watch")
	command.MarkFlagsMutuallyExclusive("thread", "new-thread")
	completeFlag(command, "thread", a.threads())
	command.RunE = run(func(ctx context.Context, args []string) error {
		old, err := persist(ctx, a, wire.GetSchedule, wire.ByID{ID: args[0]})
		if err == nil {
			err = f.complete(ctx, &edit, old)
		}
		if err != nil {
			return err
		}
		s, err := persist(ctx, a, wire.EditSchedule, edit)
		if err != nil {
			return a.orPropose(ctx, err, wire.NewProposal{Edit: &edit})
		}
		if edit.Trigger != nil && s.Trigger != nil {
			return a.showArmed(ctx, s, "Changed schedule")
		}
		return a.show(s, "Changed schedule %s.%s", s.ID, outlook(s))
	})
	return command
}

// complete adds the shared flags to an edit.
func (f *scheduleFlags) complete(ctx context.Context, edit *wire.ScheduleEdit, old wire.Schedule) (err error) {
	if old.NewThread != nil && old.Unavailable != "" && f.given(templateFlags...) && !f.given("project", "dir") {
		return usagef("its project is gone, so give a --project or a --dir too")
	}
	if edit.Destination, err = f.destination(edit.Thread, old.NewThread); err != nil {
		return err
	}
	if edit.Trigger, err = f.trigger.over(old.Trigger); err != nil {
		return err
	}
	if f.given("check", "check-timeout") {
		if edit.Check, err = f.runCheck(old.Check); err != nil {
			return err
		}
	}
	if edit.Zone = f.zone; f.given("name") {
		edit.Name = &f.name
	}
	if *edit == (wire.ScheduleEdit{}) {
		return usagef("say what to change, such as --when, --prompt or --thread")
	}
	edit.ID = old.ID
	edit.Prompt, err = readText(ctx, edit.Prompt)
	return err
}
