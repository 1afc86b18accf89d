package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

// proposeCommand is both `pr create` and `git propose`.
func (a *app) proposeCommand(parent, name string) *cobra.Command {
	var request wire.NewPullRequest
	example := "osmia " + parent + " " + name + " fix"
	command := a.inCheckout(name+" THREAD", "Push the branch and open a pull request", example+"\n  "+example+` --title "Round the total once" --draft`,
		func(ctx context.Context, ref wire.FolderRef, _ []string) (err error) {
			request.FolderRef = ref
			if request.Body, err = readText(ctx, request.Body); err != nil {
				return err
			}
			if strings.TrimSpace(request.Title) == "" {
				drafted, err := a.draftMessage(ctx, wire.DraftQuery{FolderRef: ref, PullRequest: true})
				if err != nil {
					return err
				}
				title, body, _ := strings.Cut(drafted, "\n")
				runes := []rune(title)
				request.Title, request.Body = string(runes[:min(len(runes), 250)]), cmp.Or(request.Body, strings.TrimSpace(body))
			}
			opened, err := patiently(ctx, a, "Opening a pull request", wire.ProposeBranch, request)
			switch {
			case err != nil:
				return err
			case opened.Form:
				return a.show(opened, "The branch is pushed. Finish the pull request at:\n%s", opened.URL)
			}
			return a.show(opened, "%s", opened.URL)
		})
	command.Flags().StringVar(&request.Title, "title", "", "its `title` (default: the thread's harness drafts one, and a description)")
	command.Flags().StringVar(&request.Body, "body", "", "its description, as `text`; - reads standard input")
	command.Flags().BoolVar(&request.Draft, "draft", false, "mark it as not ready for review")
	return command
}

func (a *app) prChangeCommands() []*cobra.Command {
	setting := func(name, short string, edit wire.PullEdit) *cobra.Command {
		return a.onPull(name+" [PR]", short, "osmia pr "+name+" 12", func(ctx context.Context, ref wire.PullRef, _ []string) error {
			edit.PullRef = ref
			return a.showChanged(askGitHub(ctx, a, wire.EditPull, edit))
		})
	}
	return []*cobra.Command{
		a.prEditCommand(), a.prMergeCommand(),
		setting("ready", "Mark a draft as ready for review", wire.PullEdit{Draft: new(false)}),
		setting("draft", "Turn a pull request back into a draft", wire.PullEdit{Draft: new(true)}),
		setting("close", "Close a pull request without merging it", wire.PullEdit{Open: new(false)}),
		setting("reopen", "Reopen a closed pull request", wire.PullEdit{Open: new(true)}),
	}
}

func (a *app) showChanged(pull wire.Pull, err error) error {
	if err != nil {
		return err
	}
	return a.show(pull, "%s (%s): %s", pull.ID, pullState(pull.State, pull.Draft).text, oneLine(pull.Title))
}

// textFlag reads a flag that may be set to nothing. It is nil if it was not given.
func textFlag(ctx context.Context, command *cobra.Command, name string) (*string, error) {
	flag := command.Flags().Lookup(name)
	if !flag.Changed {
		return nil, nil
	}
	text, err := readText(ctx, flag.Value.String())
	return &text, err
}

func (a *app) prEditCommand() (command *cobra.Command) {
	command = a.onPull("edit [PR]", "Change the title or the description", `osmia pr edit 12 --title "Round the total once" --body - < notes.md`,
		func(ctx context.Context, ref wire.PullRef, _ []string) (err error) {
			edit := wire.PullEdit{PullRef: ref}
			if edit.Title, err = textFlag(ctx, command, "title"); err != nil {
				return err
			}
			if edit.Body, err = textFlag(ctx, command, "body"); err != nil {
				return err
			}
			return a.showChanged(askGitHub(ctx, a, wire.EditPull, edit))
		})
	command.Flags().String("title", "", "the new `title`")
	command.Flags().String("body", "", "the new description, as `text`; - reads standard input")
	command.MarkFlagsOneRequired("title", "body")
	return command
}

func (a *app) prMergeCommand() *cobra.Command {
	var merge wire.PullMerge
	command := a.onPull("merge PR", "Merge a pull request on GitHub", "osmia pr merge 12 --method squash",
		func(ctx context.Context, ref wire.PullRef, _ []string) error {
			d, err := a.readPull(ctx, wire.PullRead{PullRef: ref})
			if err != nil {
				return err
			}
			merge.Pull = d.URL
			if merge.Head, err = headAmong(d, merge.Head); err != nil {
				return err
			}
			return a.showChanged(askGitHub(ctx, a, wire.MergePullRequest, merge))
		})
	choice[wire.MergeMethod]{&merge.Method, []wire.MergeMethod{wire.ByMerge, wire.BySquash, wire.ByRebase}}.addFlag(command, "method", "how (default: the first that the repository allows)")
	command.Flags().StringVar(&merge.Head, "head", "", "merge only if the head is still this `commit`")
	command.Flags().StringVar(&merge.Title, "title", "", "the commit's `subject`")
	command.Flags().StringVar(&merge.Message, "message", "", "the rest of the commit's `message`")
	return command
}

// headAmong gives the full id of the commit that the owner takes to be the head. With no prefix, that is the head.
func headAmong(d wire.PullDetail, prefix string) (string, error) {
	if strings.HasPrefix(d.Head.Commit, prefix) {
		return d.Head.Commit, nil
	}
	return commitAmong(d, prefix)
}
