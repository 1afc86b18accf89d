package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) rewindCommands() []*cobra.Command {
	var order wire.RewindOrder
	var undo, yes, dryRun bool
	var command *cobra.Command
	command = a.onTab("rewind THREAD", "Take a conversation and its files back to just before a prompt",
		"osmia rewind fix\n  osmia rewind fix --to k3f9\n  osmia rewind fix --to k3f9 --yes --keep notes.md\n  osmia rewind fix --undo",
		func(ctx context.Context, target wire.Target, _ []string) error {
			order.Target, order.Key = target, keyOr(order.Key)
			switch {
			case !slices.Contains([]wire.OthersChoice{"", wire.KeepOthers, wire.RevertOthers}, order.Others):
				return usagef("--others takes keep or revert")
			case order.To != "" || undo:
				return a.rewind(ctx, order, yes, dryRun)
			case yes || dryRun || command.Flags().Changed("to"):
				return usagef("say where to go back to, with --to ID or --undo")
			}
			return a.listRewindPoints(ctx, target)
		})
	flags := command.Flags()
	flags.StringVar(&order.To, "to", "", "go back to just before the prompt with this `id` (without it, they are listed)")
	flags.BoolVar(&undo, "undo", false, "take back the latest rewind")
	flags.BoolVarP(&yes, "yes", "y", false, "do it without asking")
	flags.BoolVar(&dryRun, "dry-run", false, "only show what would change")
	flags.StringVar((*string)(&order.Others), "others", "", "`keep|revert` the files that others may have changed (default: keep, in a shared folder)")
	flags.StringArrayVar(&order.Keep, "keep", nil, "leave the `file` as it is, named as in the preview")
	flags.StringArrayVar(&order.Revert, "revert", nil, "put the `file` back, whoever changed it")
	flags.BoolVar(&order.KeepFiles, "keep-files", false, "rewind the conversation alone")
	flags.StringVar(&order.Key, "key", "", "the same `key` twice is one rewind")
	command.MarkFlagsMutuallyExclusive("to", "undo")
	command.MarkFlagsMutuallyExclusive("yes", "dry-run")
	return []*cobra.Command{command}
}

func (a *app) listRewindPoints(ctx context.Context, target wire.Target) error {
	log, err := a.readLog(ctx, target, -1)
	if err != nil {
		return err
	}
	points := slices.DeleteFunc(log.Items, func(item wire.Item) bool {
		return item.Steered || item.Kind != wire.KindPrompt && item.Kind != wire.KindRewind
	})
	return list(a, points, table[wire.Item]{
		headings: []string{"ID", "WHEN", "KIND", "TEXT"},
		row: func(item wire.Item) []cell {
			return []cell{{text: item.ID}, {text: relative(item.Time)}, {text: string(item.Kind)}, {text: fmt.Sprintf("%.200s", item.Text)}}
		},
		empty: "Nothing to go back to: no prompt has been sent there.",
	})
}

func (a *app) rewind(ctx context.Context, order wire.RewindOrder, yes, dryRun bool) error {
	thread, err := persist(ctx, a, wire.GetThread, wire.ThreadRef{Thread: order.Thread})
	if err != nil {
		return err
	}
	order.Keep, order.Revert = under(thread.Dir, order.Keep), under(thread.Dir, order.Revert)
	if !yes {
		plan, err := persist(ctx, a, wire.PreviewRewind, order.RewindRequest)
		if err != nil {
			return err
		}
		if err := a.showRewind(plan, thread.Dir); err != nil || dryRun {
			return err
		}
		if plan.NoFiles != "" {
			return errors.New("nothing was changed; rewind the conversation alone with --keep-files")
		}
		if err := a.confirmRewind(ctx); err != nil {
			return err
		}
		order.To, order.Version = plan.To, plan.Version
	}
	done, err := persist(ctx, a, wire.RunRewind, order)
	if err != nil {
		return err
	}
	if yes {
		err = a.showRewind(done, thread.Dir)
	}
	if !a.json {
		a.note("Done. To take it back: osmia rewind %s --to %s", thread.ID+tabOption(order.Tab), done.ID)
	}
	if len(done.Failures) > 0 {
		return errors.New(strings.Join(done.Failures, "\n"))
	}
	return err
}

func tabOption(tab string) string {
	if tab == "" {
		return ""
	}
	return fmt.Sprintf(" --tab %q", tab)
}

// under gives full paths, for those that the preview shows from the thread's folder.
func under(dir string, paths []string) []string {
	for i, path := range paths {
		if !strings.HasPrefix(path, "/") {
			paths[i] = dir + "/" + strings.TrimPrefix(path, "./")
		}
	}
	return paths
}

func (a *app) confirmRewind(ctx context.Context) error {
	if !a.canAsk() {
		return errors.New("nothing was changed; add --yes to go ahead")
	}
	if !a.agrees(ctx, "Go ahead?") {
		return errors.New("nothing was changed; answer y to go ahead")
	}
	return nil
}

func (a *app) showRewind(plan wire.RewindPlan, dir string) error {
	if a.json {
		return a.printJSON(plan)
	}
	if plan.Undo {
		a.out.printf("Back to just before the rewind: %s in, %d out.\n", counted(plan.Returned, "prompt"), plan.Removed)
	} else if plan.Removed > 0 {
		a.out.printf("Back by %s, to just before:\n%s", counted(plan.Removed, "prompt"), indent(plain(fmt.Sprintf("%.1000s", plan.Text)), "> "))
	}
	var rows [][]cell
	notes, kept := plan.Notes, 0
	for _, file := range plan.Files {
		action, why := cell{text: string(file.Action)}, cell{file.Why, dim}
		if file.Others {
			why.colour = yellow
		}
		if file.Kept && file.Action != wire.RewindLeave {
			action.text = "keep"
		}
		if file.Kept && file.Others {
			kept++
		}
		rows = append(rows, []cell{action, {text: exact(strings.TrimPrefix(file.FullPath(), dir+"/"))}, why})
	}
	if len(rows) > 0 {
		a.out.printf("\n%s", a.out.layOut(rows, 0))
	}
	if plan.Omitted > 0 {
		notes = append(notes, "The list leaves out "+counted(plan.Omitted, "more file")+".")
	}
	if kept > 0 {
		notes = append(notes, "Kept for what others may have written: "+counted(kept, "file")+". To put those back too, use --others revert.")
	}
	if plan.NoFiles != "" {
		notes = append(notes, "The files cannot be rewound: "+plan.NoFiles+".")
	}
	for _, note := range notes {
		a.out.printf("\n%s\n", plain(note))
	}
	return nil
}
