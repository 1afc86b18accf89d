package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"osmia/core/wire"
)

func (a *app) showBrief(ctx context.Context, target wire.Target, _ []string) error {
	brief, err := persist(ctx, a, wire.GetBrief, target)
	if err != nil {
		return err
	}
	return a.show(brief, "%s", strings.TrimRight(brief.Text, "\n"))
}

func (a *app) tabHandoffCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "handoff THREAD", Short: "Move a conversation to a fresh session, of its harness or another",
		Long:              "Move a conversation to a fresh session. A brief of what has happened goes with the next prompt.",
		Example:           "  osmia tab handoff fix --harness codex\n  osmia tab handoff fix --edit\n  osmia tab handoff fix --brief - < brief.md",
		ValidArgsFunction: positions(a.threads()),
	}
	var request wire.Handoff
	target, flags := tabFlag(command), command.Flags()
	flags.StringVar(&request.Harness, "harness", "", "the `harness` (default: the same one)")
	flags.StringVar(&request.Model, "model", "", "the `model`")
	brief := flags.String("brief", "", "send this `text` instead of the brief that is built from the log")
	edit := flags.Bool("edit", false, "change the brief in $VISUAL or $EDITOR first")
	command.MarkFlagsMutuallyExclusive("brief", "edit")
	completeFlag(command, "harness", a.harnesses())
	command.RunE = run(func(ctx context.Context, args []string) (err error) {
		if request.Target, request.Brief = target(args[0]), given(command, "brief", brief); *edit {
			request.Brief = brief
			*brief, err = a.editBrief(ctx, request.Target)
		} else {
			*brief, err = readText(ctx, *brief)
		}
		if err != nil {
			return err
		}
		tab, err := call(ctx, a, wire.HandOff, request)
		if err != nil && *edit {
			a.note("Your brief was:\n%s", *brief)
		}
		if err != nil {
			return err
		}
		return a.show(tab, "Tab %s goes on in a fresh session of %s, from its next prompt.", tab.ID, tab.Harness)
	})
	return command
}

func (a *app) editBrief(ctx context.Context, target wire.Target) (string, error) {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return "", usagef("--edit needs a terminal, so change what `osmia tab brief` prints and pass it to --brief")
	}
	brief, err := persist(ctx, a, wire.GetBrief, target)
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "osmia-brief-*.md")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.WriteString(brief.Text)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	// As for git, the variable may hold arguments too.
	editor := exec.CommandContext(ctx, "/bin/sh", "-c", cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")+` "$1"`, "sh", file.Name())
	editor.Stdin, editor.Stdout, editor.Stderr = os.Stdin, os.Stderr, os.Stderr
	if err := editor.Run(); err != nil {
		return "", fmt.Errorf("the editor failed (%w), so nothing was changed; check $EDITOR", err)
	}
	text, err := os.ReadFile(file.Name())
	return string(text), cmp.Or(err, checkText(string(text)))
}
