package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

// importFlags say which saved sessions a command is about.
type importFlags struct {
	list, all, again, cancel bool
	harness, dir             string
}

func (a *app) importCommands() []*cobra.Command {
	var flags importFlags
	command := &cobra.Command{
		Use: "import [SESSION...]", Short: "Make threads of the sessions that Claude Code, Codex and OpenCode have saved",
		Long: `Make threads of the sessions that Claude Code, Codex and OpenCode have saved, with their history.
Their files are only read: a thread goes on in a copy of its session. Each session's folder becomes a project.

SESSION is an id, a unique prefix of one, or a title. With none, it takes every session that
is not imported yet, and on a terminal asks first.`,
		Example: "  osmia import --list\n  osmia import 32563ae1\n  osmia import --all --dir . --harness codex",
		RunE:    run(func(ctx context.Context, refs []string) error { return a.runImport(ctx, flags, refs) }),
	}
	command.Flags().BoolVar(&flags.list, "list", false, "list the sessions, and import none")
	command.Flags().BoolVar(&flags.all, "all", false, "import every session without asking")
	command.Flags().BoolVar(&flags.again, "again", false, "make a new thread of a session that has changed since it was imported")
	command.Flags().BoolVar(&flags.cancel, "cancel", false, "give up the sessions that are still being imported")
	command.Flags().StringVar(&flags.dir, "dir", "", "only the sessions that worked in or under this `folder`")
	choice[string]{&flags.harness, []string{"claude", "codex", "opencode"}}.addFlag(command, "harness", "only this harness's sessions")
	command.MarkFlagsMutuallyExclusive("list", "all", "cancel")
	command.MarkFlagsMutuallyExclusive("list", "again", "cancel")
	return []*cobra.Command{command}
}

func (a *app) runImport(ctx context.Context, flags importFlags, refs []string) error {
	switch {
	case len(refs) > 0 && flags != importFlags{again: flags.again}:
		return usagef("named sessions take no flag but --again")
	case len(refs) > 0:
		return a.importSessions(ctx, wire.ImportOrder{Sessions: refs, Again: flags.again})
	case flags.cancel:
		if _, err := persist(ctx, a, wire.CancelImports, wire.None{}); err != nil {
			return err
		}
		return a.show(wire.None{}, "Cancelled. The sessions that were already whole stay imported.")
	}
	sessions, err := a.savedSessions(ctx, flags)
	if err != nil {
		return err
	}
	if flags.list {
		return list(a, sessions, a.sessionTable("No saved sessions were found. Osmia looks where your login shell has each harness keep them."))
	}
	order, folders := wire.ImportOrder{Again: flags.again}, map[string]bool{}
	for _, s := range sessions {
		if s.State != wire.ImportDone || s.Changed && flags.again {
			order.Sessions, folders[s.Dir] = append(order.Sessions, s.ID), true
		}
	}
	if len(order.Sessions) == 0 {
		return list(a, nil, a.sessionTable("There is nothing new to import; see `osmia import --list`."))
	}
	if !flags.all && a.canAsk() {
		question := fmt.Sprintf("Import %s, and add up to %s as projects?", counted(len(order.Sessions), "session"), counted(len(folders), "folder"))
		if !a.agrees(ctx, question) {
			return errors.New("nothing was imported; choose among the sessions with `osmia import --list`")
		}
	}
	return a.importSessions(ctx, order)
}

func (a *app) savedSessions(ctx context.Context, flags importFlags) ([]wire.SavedSession, error) {
	var under []string
	if flags.dir != "" {
		var err error
		if under, err = absolute(flags.dir); err != nil {
			return nil, err
		}
		if resolved, err := filepath.EvalSymlinks(under[0]); err == nil {
			under = append(under, resolved)
		}
	}
	found, err := persist(ctx, a, wire.ListImports, wire.None{})
	for _, problem := range found.Problems {
		a.complain(problem)
	}
	return slices.DeleteFunc(found.Sessions, func(s wire.SavedSession) bool {
		holds := func(dir string) bool { return strings.HasPrefix(s.Dir+"/", strings.TrimSuffix(dir, "/")+"/") }
		return flags.harness != "" && s.Harness != flags.harness || under != nil && !slices.ContainsFunc(under, holds)
	}), err
}

// importSessions gives the order, waits for the queue to empty, and shows what became of each session.
func (a *app) importSessions(ctx context.Context, order wire.ImportOrder) error {
	chosen, err := persist(ctx, a, wire.StartImport, order)
	if err == nil {
		err = a.awaitImports(ctx)
	}
	if err != nil {
		return err
	}
	after, err := persist(ctx, a, wire.ListImports, wire.None{})
	if err != nil {
		return err
	}
	now := map[string]wire.SavedSession{}
	for _, s := range after.Sessions {
		now[s.ID] = s
	}
	var missed []string
	for i, s := range chosen {
		s.State, s.Reason = wire.ImportFailed, "its file has gone"
		if later, found := now[s.ID]; found {
			s = later
		}
		if chosen[i] = s; s.State == wire.ImportFailed {
			missed = append(missed, fmt.Sprintf("%q: %s", s.Title, s.Reason))
		} else if s.State != wire.ImportDone {
			missed = append(missed, fmt.Sprintf("%q: the import was cancelled", s.Title))
		}
	}
	if err := list(a, chosen, a.sessionTable("")); err != nil {
		return err
	}
	if len(missed) > 0 {
		return fmt.Errorf("%s could not be imported (%s); run the command again to retry", counted(len(missed), "session"), strings.Join(missed[:min(len(missed), 3)], ", "))
	}
	if slices.ContainsFunc(chosen, func(s wire.SavedSession) bool { return s.Changed }) {
		a.note("A session marked \"changed\" has more than its thread does; --again makes a new thread of it.")
	}
	a.note("Continue one with `osmia send %s TEXT`.", chosen[0].Thread)
	return nil
}

func (a *app) awaitImports(ctx context.Context) error {
	line := a.startProgress("Importing")
	defer line.stop()
	for {
		queue, err := persist(ctx, a, wire.WatchImport, wire.None{})
		if err != nil || queue.Pending == 0 {
			return err
		}
		line.set(fmt.Sprintf("%s left  %3.0f%% of %s", counted(int(queue.Pending), "session"), 100*queue.Done, queue.Title))
	}
}

func (a *app) sessionTable(empty string) table[wire.SavedSession] {
	return table[wire.SavedSession]{
		headings: []string{"SESSION", "HARNESS", "UPDATED", "STATE", "THREAD", "TITLE", "FOLDER"}, empty: empty,
		row: func(s wire.SavedSession) []cell {
			id, state, dir := s.ID, toned(s.State), s.Dir
			// A prefix names a session too, which one cut with an ellipsis would not.
			if a.out.terminal {
				id = id[:min(len(id), narrowest)]
			}
			if s.Changed {
				state.text = "changed"
			}
			if s.Gone {
				dir += " (gone)"
			}
			return []cell{{id, dim}, {text: s.Harness}, {relative(s.Updated), dim}, state, {text: s.Thread}, {text: s.Title}, {dir, dim}}
		},
	}
}
