package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/client"
	"osmia/core/wire"
)

func (a *app) branchCommands() []*cobra.Command {
	return []*cobra.Command{
		a.inCheckout("status THREAD", "Say where the branch stands, and what the next step is", "osmia git status fix", a.showStanding),
		a.inCheckout("commits THREAD", "List the branch's commits", "osmia git commits fix", a.listCommits),
		a.proposeCommand("git", "propose"),
		a.mergeCommand(wire.MergeUpdate, "Bring the base into the branch"),
		a.mergeCommand(wire.MergePull, "Bring the remote's commits into the branch"),
		a.mergeCommand(wire.MergeLand, "Merge the branch into its base, on this machine"),
		a.resolveCommand(),
		a.inCheckout("continue THREAD", "Go on with a merge or a rebase whose conflicts are resolved", "osmia git continue fix", func(ctx context.Context, ref wire.FolderRef, _ []string) error {
			result, err := patiently(ctx, a, "Continuing", wire.ContinueMerge, ref)
			return a.showMerge(ref, result, err)
		}),
		a.inCheckout("abort THREAD", "Give up a merge or a rebase", "osmia git abort fix", func(ctx context.Context, ref wire.FolderRef, _ []string) error {
			if _, err := call(ctx, a, wire.AbortMerge, ref); err != nil {
				return err
			}
			return a.showStanding(ctx, ref, nil)
		}),
	}
}

// patiently is call for what a hook, a model or the network can make slow.
func patiently[In, Out any](ctx context.Context, a *app, label string, op wire.Op[In, Out], in In) (Out, error) {
	defer a.startProgress(label).stop()
	out, err := call(ctx, a, op, in)
	if errors.Is(err, client.ErrLost) {
		err = fmt.Errorf("%w, but a running git goes on; see how it ended with `osmia git status THREAD` before you try again", client.ErrLost)
	}
	return out, err
}

func (a *app) commitCommand() *cobra.Command {
	var paragraphs []string
	var all, draft bool
	command := a.inCheckout("commit THREAD", "Commit what is staged, or everything if nothing is", "osmia commit fix -m \"Round the total once\"\n  osmia commit fix --draft",
		func(ctx context.Context, ref wire.FolderRef, _ []string) error {
			message, err := readText(ctx, strings.Join(paragraphs, "\n\n"))
			if err == nil && draft {
				message, err = a.draftMessage(ctx, wire.DraftQuery{FolderRef: ref, All: all})
			}
			if err != nil {
				return err
			}
			if strings.TrimSpace(message) == "" {
				return usagef("the message is empty")
			}
			commit, err := patiently(ctx, a, "Committing", wire.MakeCommit, wire.NewCommit{FolderRef: ref, Message: message, All: all})
			if err != nil {
				return err
			}
			a.relay(commit.Output)
			return a.show(commit, "Committed %.7s: %s", commit.ID, commit.Subject)
		})
	command.Flags().StringArrayVarP(&paragraphs, "message", "m", nil, "the `message`; each further one is a paragraph, and - reads standard input")
	command.Flags().BoolVar(&draft, "draft", false, "have the thread's harness write the message")
	command.Flags().BoolVarP(&all, "all", "a", false, "commit everything, even if some files are staged")
	command.MarkFlagsOneRequired("message", "draft")
	command.MarkFlagsMutuallyExclusive("message", "draft")
	return command
}

func (a *app) draftMessage(ctx context.Context, query wire.DraftQuery) (string, error) {
	drafted, err := patiently(ctx, a, "Drafting a message", wire.DraftMessage, query)
	if drafted.Plain {
		a.note("No model answered, so the message is a plain one.")
	}
	return drafted.Message, err
}

// relay passes on what hooks or a remote printed.
func (a *app) relay(output string) {
	if output != "" && !a.json {
		a.note("%s", output)
	}
}

func (a *app) pushCommand() *cobra.Command {
	var force bool
	command := a.inCheckout("push THREAD", "Push a thread's branch", "osmia push fix", func(ctx context.Context, ref wire.FolderRef, _ []string) error {
		pushed, err := patiently(ctx, a, "Pushing", wire.PushBranch, wire.PushOrder{FolderRef: ref, Force: force})
		if err != nil {
			return err
		}
		a.relay(pushed.Output)
		return a.show(pushed, "Pushed %s to %s, at %.7s.", pushed.Branch, pushed.Remote, pushed.Head)
	})
	command.Flags().BoolVar(&force, "force", false, "replace the remote's commits after a rebase, if the branch once had them all")
	return command
}

func (a *app) mergeCommand(direction wire.MergeDirection, short string) *cobra.Command {
	var rebase bool
	command := a.inCheckout(string(direction)+" THREAD", short, "osmia git "+string(direction)+" fix --rebase", func(ctx context.Context, ref wire.FolderRef, _ []string) error {
		result, err := patiently(ctx, a, "Merging", wire.MergeBranch, wire.MergeOrder{FolderRef: ref, Direction: direction, Rebase: rebase})
		return a.showMerge(ref, result, err)
	})
	command.Flags().BoolVar(&rebase, "rebase", false, "replay the branch's commits instead of making a merge commit")
	return command
}

// showMerge fails if the work has stopped at conflicts, so that a script stops too.
func (a *app) showMerge(ref wire.FolderRef, result wire.MergeResult, err error) error {
	if err == nil {
		err = a.show(result, "%s", result.Summary)
	}
	if err == nil && len(result.Conflicts) > 0 {
		return fmt.Errorf("there are conflicts; hand them to the agent with `osmia git resolve %q`, then continue or abort", ref.Thread)
	}
	return err
}

func (a *app) resolveCommand() *cobra.Command {
	var errand wire.AgentErrand
	command := a.inCheckout("resolve THREAD", "Ask the agent to resolve the conflicts", "osmia git resolve fix && osmia wait fix && osmia git continue fix",
		func(ctx context.Context, ref wire.FolderRef, _ []string) error {
			errand.FolderRef, errand.Key = ref, keyOr(errand.Key)
			prompt, err := persist(ctx, a, wire.AssignConflict, errand)
			if err != nil {
				return err
			}
			return a.show(prompt, "Asked the agent, in prompt %s.", prompt.ID)
		})
	errandFlags(command, &errand)
	return command
}

func (a *app) listCommits(ctx context.Context, ref wire.FolderRef, _ []string) error {
	commits, err := persist(ctx, a, wire.ListCommits, ref)
	if err != nil {
		return err
	}
	return list(a, commits, table[wire.Commit]{headings: []string{"COMMIT", "WHEN", "AUTHOR", "SUBJECT"}, empty: "The branch has no commit of its own yet.", row: func(c wire.Commit) []cell {
		return []cell{{c.ID[:10], yellow}, {relative(c.Time), dim}, {text: c.Author}, {text: c.Subject}}
	}})
}

var stepCommands = map[wire.NextStep]string{
	wire.StepResolve: "git resolve %q", wire.StepContinue: "git continue %q", wire.StepCommit: "commit %q --draft", wire.StepPush: "push %q",
	wire.StepForcePush: "push %q --force", wire.StepPull: "git pull %q", wire.StepPropose: "git propose %q", wire.StepLand: "git land %q",
}

func (a *app) showStanding(ctx context.Context, ref wire.FolderRef, _ []string) error {
	s, err := persist(ctx, a, wire.GetStanding, ref)
	if err != nil {
		return err
	}
	if !s.Repository && !a.json {
		return errors.New("that folder is not in a git repository; run `git init` there")
	}
	lines := []string{fmt.Sprintf("On %s, with %s (%d staged).", cmp.Or(s.Branch, "no branch"), counted(s.Changed, "changed file"), s.Staged)}
	say := func(when bool, format string, args ...any) {
		if when {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	say(s.Operation != "", "In the middle of git %s.", s.Operation)
	say(len(s.Conflicts) > 0, "Conflicts: %s.", strings.Join(s.Conflicts, ", "))
	say(s.Base != "", "%s ahead of %s, and %d behind.", counted(s.Ahead, "commit"), s.Base, s.Behind)
	say(s.Upstream != "", "%s to push to %s, and %d to pull.", counted(s.Unpushed, "commit"), s.Remote, s.Unpulled)
	say(s.Remote != "" && s.Upstream == "", "Not on %s yet.", s.Remote)
	say(s.PullRequest != "", "Pull request: %s", s.PullRequest)
	say(stepCommands[s.Next] != "", "Next: osmia "+stepCommands[s.Next], ref.Thread)
	return a.show(s, "%s", strings.Join(lines, "\n"))
}
