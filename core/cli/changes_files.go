package cli

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) fileCommands() []*cobra.Command {
	stage := func(unstage bool, done string) func(context.Context, wire.FileChoice) error {
		return func(ctx context.Context, files wire.FileChoice) error {
			if _, err := call(ctx, a, wire.StageChanges, wire.Staging{FileChoice: files, Unstage: unstage}); err != nil {
				return err
			}
			now, err := persist(ctx, a, wire.GetStanding, files.FolderRef)
			if err != nil {
				return err
			}
			return a.show(now, "%s. %d of %s staged.", done, now.Staged, counted(now.Changed, "changed file"))
		}
	}
	return []*cobra.Command{
		a.onChanged("stage", "Put files in the next commit, or mark a conflict resolved", stage(false, "Staged")),
		a.onChanged("unstage", "Take files out of the next commit", stage(true, "Unstaged")),
		a.onChanged("discard", "Put files back as they are in the last commit; it can be undone", a.discardFiles),
		a.inCheckout("discards THREAD", "List the discards that can be undone", "osmia git discards fix", a.listDiscards),
		a.undoDiscardCommand(), a.commentCommand(),
	}
}

// onChanged makes a command on some uncommitted files.
func (a *app) onChanged(name, short string, body func(context.Context, wire.FileChoice) error) *cobra.Command {
	var all bool
	command := a.inCheckout(name+" THREAD [PATH...]", short, "osmia git "+name+" fix src/cart.ts docs", func(ctx context.Context, ref wire.FolderRef, paths []string) error {
		if all == (len(paths) > 0) {
			return usagef("give paths as `osmia diff` lists them, or --all")
		}
		return body(ctx, wire.FileChoice{FolderRef: ref, Paths: paths, All: all})
	})
	command.Flags().BoolVarP(&all, "all", "a", false, "every changed file")
	return command
}

func (a *app) discardFiles(ctx context.Context, files wire.FileChoice) error {
	discard, err := call(ctx, a, wire.DiscardChanges, files)
	if err != nil {
		return err
	}
	if len(discard.Skipped) > 0 {
		a.note("Left alone, as repositories of their own: %s.", strings.Join(discard.Skipped, ", "))
	}
	return a.show(discard, "Discarded the changes to %s. To undo it: osmia git undo %q %s", counted(len(discard.Paths), "file"), files.Thread, discard.ID)
}

func (a *app) listDiscards(ctx context.Context, ref wire.FolderRef, _ []string) error {
	discards, err := persist(ctx, a, wire.ListDiscards, ref)
	if err != nil {
		return err
	}
	return list(a, discards, table[wire.Discard]{headings: []string{"ID", "WHEN", "FILES"}, empty: "Nothing has been discarded there.", row: func(d wire.Discard) []cell {
		return []cell{{text: d.ID}, {relative(d.Time), dim}, {text: strings.Join(d.Paths, ", ")}}
	}})
}

func (a *app) undoDiscardCommand() *cobra.Command {
	var force bool
	command := a.inCheckout("undo THREAD [ID]", "Bring back what the latest discard, or another, removed", "osmia git undo fix", func(ctx context.Context, ref wire.FolderRef, id []string) error {
		discard, err := call(ctx, a, wire.UndoDiscard, wire.DiscardUndo{FolderRef: ref, ID: strings.Join(id, ""), Force: force})
		if err != nil {
			return err
		}
		return a.show(discard, "Brought back the changes to %s.", counted(len(discard.Paths), "file"))
	})
	command.Flags().BoolVar(&force, "force", false, "replace files that have changed since, and keep those as a discard")
	return command
}

// splitPlace reads PATH, PATH:LINE or PATH:LINE-LINE.
func splitPlace(place string) (path string, line, endLine int) {
	match := regexp.MustCompile(`(?s)^(.+):(\d{1,9})(?:-(\d{1,9}))?$`).FindStringSubmatch(place)
	if match == nil {
		return place, 0, 0
	}
	line, _ = strconv.Atoi(match[2])
	endLine, _ = strconv.Atoi(match[3])
	return match[1], line, endLine
}

// errandFlags adds the flags of a command that sends the agent a prompt about a folder.
func errandFlags(command *cobra.Command, errand *wire.AgentErrand) {
	command.Flags().StringVar(&errand.Tab, "tab", "", "the `tab`: its number from 1, title or id (default: the first)")
	command.Flags().StringVar(&errand.Key, "key", "", "the same `key` twice is one prompt")
}

func (a *app) commentCommand() *cobra.Command {
	var review wire.LineComments
	command := a.inCheckout("comment THREAD PLACE TEXT...", "Send the agent comments on lines, as one prompt",
		`osmia git comment fix cart.ts:12-14 "This rounds twice" README.md "Mention the flag"`, func(ctx context.Context, ref wire.FolderRef, args []string) error {
			if len(args)%2 != 0 {
				return usagef("each PLACE, such as cart.ts:12, needs one TEXT after it (text with spaces needs quotes)")
			}
			for ; len(args) > 0; args = args[2:] {
				text, err := readText(ctx, args[1])
				if err != nil {
					return err
				}
				comment := wire.LineComment{Text: text}
				comment.Path, comment.Line, comment.EndLine = splitPlace(args[0])
				review.Comments = append(review.Comments, comment)
			}
			review.FolderRef, review.Key = ref, keyOr(review.Key)
			prompt, err := persist(ctx, a, wire.SendComments, review)
			if err != nil {
				return err
			}
			return a.show(prompt, "Sent %s as prompt %s.", counted(len(review.Comments), "comment"), prompt.ID)
		})
	errandFlags(command, &review.AgentErrand)
	return command
}

func (a *app) editorCommand() *cobra.Command {
	var target wire.EditorTarget
	var listed bool
	command := a.inCheckout("edit [THREAD] [PLACE]", "Open a thread's folder, or a file at a line, in your editor", "osmia edit fix src/cart.ts:12\n  osmia edit --list",
		func(ctx context.Context, ref wire.FolderRef, place []string) error {
			target.FolderRef = ref
			target.Path, target.Line, _ = splitPlace(strings.Join(place, ""))
			editor, err := call(ctx, a, wire.OpenInEditor, target)
			if err != nil {
				return err
			}
			return a.show(editor, "Opened in %s.", editor.Label)
		})
	open := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		switch {
		case listed == (len(args) > 0):
			return usagef("give a THREAD, or --list")
		case listed:
			return a.listEditors(command.Context())
		}
		return open(command, args)
	}
	command.Flags().StringVar(&target.Editor, "with", "", "the editor's `name` (default: the first of --list)")
	command.Flags().BoolVar(&listed, "list", false, "list the editors on this machine")
	return command
}

func (a *app) listEditors(ctx context.Context) error {
	editors, err := persist(ctx, a, wire.ListEditors, wire.None{})
	if err != nil {
		return err
	}
	return list(a, editors, table[wire.Editor]{
		headings: []string{"NAME", "EDITOR"}, empty: "No editor was found. Set editor to a command in settings.toml.",
		row: func(e wire.Editor) []cell { return []cell{{text: e.Name}, {text: e.Label}} },
	})
}
