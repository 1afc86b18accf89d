package cli

import (
	"context"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) prTalkCommands() []*cobra.Command {
	return []*cobra.Command{a.prCommentCommand(), a.prReplyCommand(), a.prResolveCommand(), a.prReactCommand(),
		a.onComment("amend PR COMMENT TEXT", "Replace the text of a comment or of a review's summary", `osmia pr amend 12 comment-1043 "Fixed in 4f2a"`,
			func(ctx context.Context, comment wire.PullCommentRef, args []string) (string, error) {
				body, err := readText(ctx, args[0])
				if err == nil {
					_, err = askGitHub(ctx, a, wire.EditPullComment, wire.PullCommentEdit{PullCommentRef: comment, Body: body})
				}
				return "Amended", err
			}),
		a.onComment("retract PR COMMENT", "Delete a comment", "osmia pr retract 12 comment-1043",
			func(ctx context.Context, comment wire.PullCommentRef, _ []string) (string, error) {
				_, err := askGitHub(ctx, a, wire.DeletePullComment, comment)
				return "Deleted", err
			}),
	}
}

// parseComment reads an id as `pr show` prints it, or the address of the comment.
func parseComment(text string) (wire.CommentID, error) {
	match := regexp.MustCompile(`^(?:(comment|line|review)-|\S*#(issuecomment-|discussion_r|r|pullrequestreview-))([1-9]\d{0,17})$`).FindStringSubmatch(text)
	if match == nil {
		return wire.CommentID{}, usagef("%.100q does not name a comment; give its address, or its id from `osmia pr show`, such as line-1043", text)
	}
	fragments := map[string]wire.CommentKind{"issuecomment-": wire.OnPull, "discussion_r": wire.OnLine, "r": wire.OnLine, "pullrequestreview-": wire.OnReview}
	number, err := strconv.ParseInt(match[3], 10, 64)
	return wire.CommentID{Kind: wire.CommentKind(match[1]) + fragments[match[2]], Number: number}, err
}

// onComment makes a command whose second argument names a comment. Its body says what it did to it.
func (a *app) onComment(use, short, example string, body func(context.Context, wire.PullCommentRef, []string) (string, error)) *cobra.Command {
	return a.onPull(use, short, example, func(ctx context.Context, ref wire.PullRef, args []string) error {
		id, err := parseComment(args[0])
		if err != nil {
			return err
		}
		done, err := body(ctx, wire.PullCommentRef{PullRef: ref, Comment: id}, args[1:])
		if err != nil {
			return err
		}
		return a.show(map[string]wire.CommentID{"id": id}, "%s %s.", done, id)
	})
}

// threadOf finds the thread that has a comment.
func (a *app) threadOf(ctx context.Context, ref wire.PullRef, id wire.CommentID) (int64, error) {
	d, err := a.readPull(ctx, wire.PullRead{PullRef: ref})
	if err != nil {
		return 0, err
	}
	for _, thread := range d.Threads {
		for _, comment := range thread.Comments {
			if comment.ID == id {
				return thread.ID, nil
			}
		}
	}
	return 0, wire.Errorf(wire.NotFound, "%s is in no thread on the diff of %s; take an id from under Threads in `osmia pr show`", id, d.ID)
}

func parsePlace(text string, old bool) wire.DiffPlace {
	path, first, last := splitPlace(text)
	if last == 0 {
		return wire.DiffPlace{Path: path, Line: first, Old: old}
	}
	return wire.DiffPlace{Path: path, StartLine: first, Line: last, Old: old}
}

func (a *app) postComment(ctx context.Context, comment wire.NewPullComment, text string) (err error) {
	if comment.Body, err = readText(ctx, text); err != nil {
		return err
	}
	comment.Key = keyOr(comment.Key)
	made, err := askGitHub(ctx, a, wire.CommentOnPull, comment)
	if err != nil {
		return err
	}
	return a.show(made, "Posted %s: %s", made.ID, made.URL)
}

func (a *app) prCommentCommand() *cobra.Command {
	var comment wire.NewPullComment
	var files []string
	var place string
	var old bool
	command := a.onPull("comment PR TEXT", "Comment in the conversation, or on the diff",
		"osmia pr comment 12 \"Before and after\" --attach cart.png\n  osmia pr comment 12 \"This rounds twice\" --on src/cart.ts:12-14",
		func(ctx context.Context, ref wire.PullRef, args []string) (err error) {
			if comment.PullRef = ref; place != "" {
				comment.Place = new(parsePlace(place, old))
			}
			if comment.Attachments, err = readUploads(files, wire.MaxPullUploadBytes, "add it in a browser"); err != nil {
				return err
			}
			return a.postComment(ctx, comment, args[0])
		})
	flags := command.Flags()
	flags.StringVar(&place, "on", "", "begin a thread at a `place`: PATH, PATH:LINE or PATH:LINE-LINE")
	flags.BoolVar(&old, "old", false, "the lines are those of the old side")
	flags.StringArrayVar(&files, "attach", nil, "an image or video `file`; repeat it for more")
	flags.StringVar(&comment.Key, "key", "", "the same `key` twice is one comment")
	command.MarkFlagsMutuallyExclusive("on", "attach")
	completeFlag(command, "attach", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault))
	return command
}

func (a *app) prReplyCommand() *cobra.Command {
	var comment wire.NewPullComment
	command := a.onPull("reply PR COMMENT TEXT", "Reply in the thread that has a comment", `osmia pr reply 12 line-1043 "Done"`,
		func(ctx context.Context, ref wire.PullRef, args []string) error {
			id, err := parseComment(args[0])
			if err != nil {
				return err
			}
			comment.PullRef = ref
			if comment.ReplyTo, err = a.threadOf(ctx, ref, id); err != nil {
				return err
			}
			return a.postComment(ctx, comment, args[1])
		})
	command.Flags().StringVar(&comment.Key, "key", "", "the same `key` twice is one reply")
	return command
}

func (a *app) prResolveCommand() *cobra.Command {
	var reopen bool
	command := a.onComment("resolve PR COMMENT", "Resolve the thread that has a comment", "osmia pr resolve 12 line-1043",
		func(ctx context.Context, comment wire.PullCommentRef, _ []string) (string, error) {
			thread, err := a.threadOf(ctx, comment.PullRef, comment.Comment)
			if err == nil {
				_, err = askGitHub(ctx, a, wire.ResolvePullThread, wire.PullResolution{PullRef: comment.PullRef, ID: thread, Reopen: reopen})
			}
			if reopen {
				return "Reopened the thread of", err
			}
			return "Resolved the thread of", err
		})
	command.Flags().BoolVar(&reopen, "reopen", false, "reopen it instead")
	return command
}

func (a *app) prReactCommand() *cobra.Command {
	var reaction wire.PullReacting
	content := choice[string]{&reaction.Content, []string{"+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"}}
	command := a.onComment("react PR COMMENT REACTION", "React to a comment", "osmia pr react 12 comment-1043 +1\n  osmia pr react 12 comment-1043 -- -1",
		func(ctx context.Context, comment wire.PullCommentRef, args []string) (string, error) {
			reaction.PullCommentRef = comment
			err := content.Set(args[0])
			if err == nil {
				_, err = askGitHub(ctx, a, wire.ReactToComment, reaction)
			}
			if reaction.Remove {
				return "Took the reaction off", err
			}
			return "Reacted to", err
		})
	command.Flags().BoolVar(&reaction.Remove, "remove", false, "take the reaction back")
	return command
}
