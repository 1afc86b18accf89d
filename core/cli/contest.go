package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/client"
	"osmia/core/wire"
)

func (a *app) contestCommand() *cobra.Command {
	contests := positions(offer(a, wire.ListContests, wire.None{}, func(c wire.Contest) (string, string) { return c.ID, c.Title }))
	return group("contest", "Give one prompt to several agents, and keep the best",
		a.contestStartCommand(),
		&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List contests, the newest first", Example: "  osmia contest list", RunE: run(a.listContests)},
		&cobra.Command{
			Use: "show ID", Short: "Compare a contest's entrants", Example: "  osmia contest show k3f9", ValidArgsFunction: contests,
			RunE: run(func(ctx context.Context, args []string) error { return a.showContest(ctx, args[0]) }),
		},
		&cobra.Command{
			Use: "keep THREAD", Short: "Keep one entrant and archive the others, with all of their work",
			Example: "  osmia contest keep 7hq2", ValidArgsFunction: positions(a.threads()), RunE: run(a.keepEntrant),
		},
		&cobra.Command{
			Use: "reopen ID", Short: "Undo keep, and restore the entrants that it archived",
			Example: "  osmia contest reopen k3f9", ValidArgsFunction: contests, RunE: run(a.reopenContest),
		})
}

func (a *app) contestStartCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "start TEXT", Short: "Start a contest",
		Long: "Give one prompt to each entrant, in a new worktree of the same commit. The same entrant twice is two attempts.\n" +
			"A TEXT of - reads standard input.",
		Example: `  osmia contest start "Fix the flaky test" --dir . --with claude --with codex --wait
  osmia contest start - --project shop --with claude:opus,claude:sonnet < task.md`,
	}
	var request wire.NewContest
	var mode wire.Mode
	flags := command.Flags()
	entrants := flags.StringSlice("with", nil, "an entrant, as `HARNESS[:MODEL]`; give from 2 to 8")
	flags.StringVar(&request.Project, "project", "", "work on this `project`'s primary folder")
	flags.StringVar(&request.Dir, "dir", "", "work on this `folder`, and add it as a project")
	flags.StringVar(&request.Base, "base", "", "start from this `branch` (default: the repository's default branch)")
	flags.StringVar(&request.Section, "section", "", "put the threads in this `section` of the sidebar")
	flags.StringVar(&request.Key, "key", "", "the same `key` twice is one contest")
	modeChoice(&mode).addFlag(command, "permissions", "what the agents may do without asking")
	files := flags.StringArray("attach", nil, "attach this `file` or image; can be repeated")
	wait := flags.Bool("wait", false, "wait for every entrant's turn to end")
	command.MarkFlagsMutuallyExclusive("project", "dir")
	command.MarkFlagsOneRequired("project", "dir")
	completeFlag(command, "with", a.harnesses())
	completeFlag(command, "project", a.projects())
	completeFlag(command, "dir", folders)
	completeFlag(command, "attach", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault))
	command.RunE = run(func(ctx context.Context, args []string) (err error) {
		if request.Entrants, err = parseEntrants(*entrants, mode); err != nil {
			return err
		}
		if request.Text, err = readText(ctx, args[0]); err != nil {
			return err
		}
		if request.Attachments, err = a.upload(ctx, *files); err != nil {
			return err
		}
		return a.startContest(ctx, request, *wait)
	})
	return command
}

func parseEntrants(words []string, mode wire.Mode) ([]wire.Setup, error) {
	if len(words) < 2 || len(words) > wire.MaxEntrants {
		return nil, usagef("a contest takes from 2 to %d entrants, each as --with HARNESS[:MODEL]", wire.MaxEntrants)
	}
	return parseAgents(words, mode)
}

func parseAgents(words []string, mode wire.Mode) (entrants []wire.Setup, err error) {
	for _, word := range words {
		// A model's name may have colons of its own.
		harness, model, _ := strings.Cut(strings.TrimSpace(word), ":")
		if harness == "" {
			return nil, usagef("--with %q names no harness", word)
		}
		entrants = append(entrants, wire.Setup{Harness: harness, Model: model, Permissions: mode})
	}
	return entrants, nil
}

func (a *app) startContest(ctx context.Context, request wire.NewContest, wait bool) error {
	if request.Dir != "" {
		dirs, err := absolute(request.Dir)
		if err != nil {
			return err
		}
		request.Dir = dirs[0]
	}
	request.Key = keyOr(request.Key)
	progress := a.startProgress("Making the worktrees")
	contest, err := persist(ctx, a, wire.StartContest, request)
	progress.stop()
	if err != nil {
		return err
	}
	if !wait {
		return a.show(contest, "Started contest %[1]s with %[2]d entrants.\nCompare them with: osmia contest show %[1]s", contest.ID, len(contest.Entrants))
	}
	completed := false
	for _, entrant := range contest.Entrants {
		if entrant.Prompt == "" {
			continue
		}
		stop := a.watch(ctx, wire.Target{Thread: entrant.Thread})
		ended, err := client.Persist(ctx, a.client, wire.AwaitPrompt, wire.ByID{ID: entrant.Prompt})
		stop()
		if err != nil && !wire.Is(err, wire.NotFound) {
			return err
		}
		completed = completed || ended.Outcome == wire.TurnCompleted
	}
	if err := a.showContest(ctx, contest.ID); err != nil || completed {
		return err
	}
	return errors.New("no entrant completed its turn; pick one up with `osmia resume THREAD`")
}

func (a *app) listContests(ctx context.Context, _ []string) error {
	contests, err := persist(ctx, a, wire.ListContests, wire.None{})
	if err != nil {
		return err
	}
	return list(a, contests, table[wire.Contest]{
		headings: []string{"ID", "PROMPT", "ENTRANTS", "KEPT", "STARTED"},
		row: func(c wire.Contest) []cell {
			return []cell{{text: c.ID}, {c.Title, bold}, {text: fmt.Sprint(len(c.Entrants))}, {text: keptIn(c).Label}, {relative(c.Created), dim}}
		},
		empty: "No contests. Start one with `osmia contest start`.",
	})
}

func keptIn(c wire.Contest) wire.Entrant {
	if i := slices.IndexFunc(c.Entrants, func(e wire.Entrant) bool { return e.Thread == c.Kept }); i >= 0 {
		return c.Entrants[i]
	}
	return wire.Entrant{}
}

func (a *app) showContest(ctx context.Context, id string) error {
	c, err := persist(ctx, a, wire.GetContest, wire.ByID{ID: id})
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(c)
	}
	a.out.printf("%s\nContest %s, from %s at %.7s\n\n", a.out.paint(bold, plain(c.Title)), c.ID, plain(c.Base), c.Commit)
	err = list(a, c.Entrants, table[wire.Entrant]{
		headings: []string{"THREAD", "ENTRANT", "STATE", "TIME", "COST", "CHANGES", "REPLY"},
		row: func(e wire.Entrant) []cell {
			took := (time.Duration(e.Millis) * time.Millisecond).Round(time.Second)
			return []cell{
				{text: e.Thread}, {e.Label, bold}, standingOf(e, c.Kept), {text: took.String()}, {text: costOf(e.Result)},
				{text: a.sizeOfWork(ctx, e.Thread)}, {fmt.Sprintf("%.200s", cmp.Or(e.Reason, e.Reply)), dim},
			}
		},
	})
	if c.Kept == "" {
		a.note("Read one's work with `osmia diff THREAD --branch`, and keep it with `osmia contest keep THREAD`.")
	}
	return err
}

func standingOf(e wire.Entrant, kept string) cell {
	switch {
	case e.Thread == kept:
		return cell{"kept", bold}
	case e.Archived:
		return cell{"archived", dim}
	case e.State == wire.Idle && e.Outcome != "":
		return toned(e.Outcome)
	}
	return toned(e.State)
}

func costOf(result wire.Result) string {
	switch {
	case result.USD > 0:
		return fmt.Sprintf("$%.2f", result.USD)
	case result.Tokens > 0:
		return counted(int(result.Tokens), "token")
	}
	return "-"
}

func (a *app) sizeOfWork(ctx context.Context, thread string) string {
	counts, err := persist(ctx, a, wire.CountChanges, wire.DiffQuery{FolderRef: wire.FolderRef{ThreadRef: wire.ThreadRef{Thread: thread}}, Scope: wire.ScopeBranch})
	// A missing worktree must not hide the other entrants. `osmia diff` says what is wrong.
	if err != nil {
		return "unreadable"
	}
	added, removed := 0, 0
	for _, count := range counts {
		added, removed = added+count.Added, removed+count.Removed
	}
	return fmt.Sprintf("%s +%d -%d", counted(len(counts), "file"), added, removed)
}

func (a *app) keepEntrant(ctx context.Context, args []string) error {
	c, err := persist(ctx, a, wire.KeepEntrant, wire.ThreadRef{Thread: args[0]})
	if err != nil {
		return err
	}
	return a.show(c, "Kept %s (%s). The others are archived with their work.\nUndo it with: osmia contest reopen %s", keptIn(c).Label, c.Kept, c.ID)
}

func (a *app) reopenContest(ctx context.Context, args []string) error {
	c, err := persist(ctx, a, wire.ReopenContest, wire.ByID{ID: args[0]})
	if err != nil {
		return err
	}
	return a.show(c, "Reopened contest %s.", c.ID)
}
