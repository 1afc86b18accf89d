package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

// triggerFlags describe a trigger, on adding or editing a schedule.
type triggerFlags struct {
	command *cobra.Command
	wire.Trigger
	quiet time.Duration
}

func addTriggerFlags(command *cobra.Command) *triggerFlags {
	f := &triggerFlags{command: command}
	flags := command.Flags()
	flags.Bool("webhook", false, "run on each delivery to a webhook")
	flags.StringSliceVar(&f.Events, "event", nil, "webhook: run only for these `events`, such as push,issues.opened")
	flags.BoolVar(&f.Trusted, "trusted", false, "webhook: let its runs use their thread's own mode, instead of asking")
	flags.StringVar(&f.Folder, "watch", "", "run when files in this `folder` change")
	flags.StringArrayVar(&f.Globs, "glob", nil, "files: watch only this `pattern`, such as '**/*.md', or all but '!drafts' (repeatable)")
	flags.DurationVar(&f.quiet, "quiet-for", 0, "files: how `long` they must rest before a run (default: 2s)")
	command.MarkFlagsMutuallyExclusive("webhook", "watch")
	completeFlag(command, "watch", folders)
	return f
}

// kind is the kind of trigger that the flags ask for, if any.
func (f *triggerFlags) kind() wire.TriggerKind {
	if hook, _ := f.command.Flags().GetBool("webhook"); hook {
		return wire.OnWebhook
	} else if f.command.Flags().Changed("watch") {
		return wire.OnFiles
	}
	return ""
}

// over lays the flags over the trigger that a schedule has, if any. It is nil if they change nothing.
func (f *triggerFlags) over(old *wire.Trigger) (*wire.Trigger, error) {
	given, t := f.command.Flags().Changed, *cmp.Or(old, &wire.Trigger{})
	if kind := f.kind(); kind != "" && kind != t.Kind {
		t = wire.Trigger{Kind: kind}
	}
	switch hook, files := given("event") || given("trusted"), given("glob") || given("quiet-for"); {
	case hook && t.Kind != wire.OnWebhook:
		return nil, usagef("--event and --trusted describe a webhook, so they need --webhook")
	case files && t.Kind != wire.OnFiles:
		return nil, usagef("--glob and --quiet-for describe watched files, so they need --watch FOLDER")
	case given("quiet-for") && (f.quiet < time.Second || f.quiet > time.Hour):
		return nil, usagef("--quiet-for is from 1s to 1h")
	case !hook && !files && f.kind() == "":
		return nil, nil //nolint:nilnil // An edit leaves out what it does not change.
	}
	if given("event") {
		t.Events = f.Events
	}
	if given("trusted") {
		t.Trusted = f.Trusted
	}
	if given("glob") {
		t.Globs = slices.DeleteFunc(f.Globs, func(glob string) bool { return glob == "" })
	}
	if t.Quiet = cmp.Or(int(f.quiet.Seconds()), t.Quiet); given("watch") {
		dirs, err := absolute(f.Folder)
		if err != nil {
			return nil, err
		}
		t.Folder = dirs[0]
	}
	return &t, nil
}

func (a *app) triggerCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "trigger ID", Short: "Show a schedule's webhook or watched files, and what arrived lately",
		Example:           "  osmia schedule trigger k3f9\n  osmia schedule trigger k3f9 --rotate\n  osmia schedule trigger k3f9 --secret-stdin < secret.txt",
		ValidArgsFunction: positions(a.schedules()),
	}
	rotate := command.Flags().Bool("rotate", false, "replace the webhook's secret with a new random one")
	own := command.Flags().Bool("secret-stdin", false, "replace it with one from standard input")
	command.MarkFlagsMutuallyExclusive("rotate", "secret-stdin")
	command.RunE = run(func(ctx context.Context, args []string) error {
		change := wire.SecretChange{ByID: wire.ByID{ID: args[0]}}
		if *own {
			text, err := readText(ctx, "-")
			if change.Secret = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF")); err != nil || change.Secret == "" {
				return cmp.Or(err, usagef("standard input holds no secret"))
			}
		}
		if *rotate || *own {
			if _, err := persist(ctx, a, wire.RotateSecret, change); err != nil {
				return err
			}
		}
		return a.showTrigger(ctx, change.ByID)
	})
	return command
}

func (a *app) showTrigger(ctx context.Context, ref wire.ByID) error {
	status, err := persist(ctx, a, wire.GetTrigger, ref)
	if err != nil {
		return err
	}
	if err := a.show(status, "%s\n%s", status.Trigger.Words(), triggerFacts(status)); err != nil || a.json {
		return err
	}
	a.out.printf("\n")
	return list(a, status.Arrivals, table[wire.Arrival]{
		headings: []string{"ARRIVED", "WHAT", "FATE"},
		row: func(arrival wire.Arrival) []cell {
			fate := arrival.Words
			if arrival.Replays > 0 {
				fate += " " + counted(int(arrival.Replays), "replay") + " dropped."
			}
			return []cell{{text: stamp(arrival.Time)}, {cmp.Or(arrival.Event, "a delivery"), bold}, {text: fate}}
		},
		empty: "Nothing has arrived yet.",
	})
}

func triggerFacts(status wire.TriggerStatus) string {
	facts := fmt.Sprintf("%-10s%s", "Watching", counted(status.Files, "file"))
	if status.Trigger.Kind == wire.OnWebhook {
		facts = fmt.Sprintf("%-10s%s\n%-10s%s", "URL", status.URL, "Secret", status.Secret)
	}
	if status.Refused != nil {
		facts += fmt.Sprintf("\n%-10sthe latest request, %s, had a wrong signature; check the sender's secret", "Refused", stamp(*status.Refused))
	}
	if status.Problem != "" {
		facts += fmt.Sprintf("\n%-10s%s", "Problem", status.Problem)
	}
	if status.Waiting > 0 {
		facts += fmt.Sprintf("\n%-10s%d, for the next run", "Waiting", status.Waiting)
	}
	return facts
}

// showArmed reports a schedule whose trigger has just been set, with what its owner needs next.
func (a *app) showArmed(ctx context.Context, s wire.Schedule, done string) error {
	status, err := persist(ctx, a, wire.GetTrigger, wire.ByID{ID: s.ID})
	if err != nil {
		return err
	}
	return a.show(struct {
		wire.Schedule
		URL    string `json:"url,omitempty"`
		Secret string `json:"secret,omitempty"`
	}{s, status.URL, status.Secret}, "%s %s: %s.%s\n%s", done, s.ID, status.Trigger.Words(), outlook(s), triggerFacts(status))
}
