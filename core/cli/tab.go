package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) tabCommand() *cobra.Command {
	return group("tab", "Manage a thread's conversations, and their models",
		a.tabAddCommand(),
		&cobra.Command{
			Use: "list THREAD", Aliases: []string{"ls"}, Short: "List a thread's tabs", Example: "  osmia tab list fix",
			ValidArgsFunction: positions(a.threads()), RunE: run(a.listTabs),
		},
		a.onTab("rename THREAD TITLE", "Give a tab another title", "osmia tab rename fix Review --tab 2", a.renameTab),
		a.tabSetCommand(),
		a.forkCommand(false),
		a.onTab("brief THREAD", "Print the brief that a handoff would send", "osmia tab brief fix > brief.md", a.showBrief),
		a.tabHandoffCommand(),
		a.onTab("retry THREAD", "End a wait for a usage limit, or start a terminal program again", "osmia tab retry fix", a.retryTab),
		a.onTab("chat THREAD", "Leave the harness's own terminal, so that prompts are sent again", "osmia tab chat fix", a.leaveTerminal),
		a.tabCloseCommand())
}

// onTab makes a command whose first argument and --tab name a conversation. Its body gets the other arguments.
func (a *app) onTab(use, short, example string, body func(context.Context, wire.Target, []string) error) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Example: "  " + example, ValidArgsFunction: positions(a.threads())}
	target := tabFlag(command)
	command.RunE = run(func(ctx context.Context, args []string) error { return body(ctx, target(args[0]), args[1:]) })
	return command
}

// findTab has the daemon say which conversation a target means.
func (a *app) findTab(ctx context.Context, target wire.Target) (wire.Thread, wire.Conversation, error) {
	page, err := persist(ctx, a, wire.ReadLog, wire.LogQuery{Target: target, Limit: 1})
	if err != nil {
		return wire.Thread{}, wire.Conversation{}, err
	}
	thread, err := persist(ctx, a, wire.GetThread, wire.ThreadRef{Thread: target.Thread})
	if err != nil {
		return thread, wire.Conversation{}, err
	}
	tab, err := tabOf(thread, page.Conversation)
	return thread, tab, err
}

func tabOf(thread wire.Thread, id string) (wire.Conversation, error) {
	if at := slices.IndexFunc(thread.Conversations, func(c wire.Conversation) bool { return c.ID == id }); at >= 0 {
		return thread.Conversations[at], nil
	}
	return wire.Conversation{}, errors.New("the tab was closed; list the others with `osmia tab list " + thread.ID + "`")
}

// setupFlags adds the flags that say how a new conversation begins.
func (a *app) setupFlags(command *cobra.Command) *wire.Setup {
	var setup wire.Setup
	flags := command.Flags()
	flags.StringVar(&setup.Harness, "harness", "", "the `harness` (default: default_harness in the settings)")
	flags.StringVar(&setup.Model, "model", "", "the `model`, from osmia harness models (default: the harness's own)")
	flags.StringVar(&setup.Effort, "effort", "", "the model's effort `level`")
	flags.BoolVar(&setup.Plan, "plan", false, "begin in plan mode")
	modeChoice(&setup.Permissions).addFlag(command, "permissions", "what the agent may do without asking")
	completeFlag(command, "harness", a.harnesses())
	return &setup
}

func (a *app) tabAddCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "add THREAD", Aliases: []string{"new"}, Short: "Add a conversation in the same folders",
		Example: "  osmia tab add fix --harness codex --title Review", ValidArgsFunction: positions(a.threads()),
	}
	setup := a.setupFlags(command)
	title := command.Flags().String("title", "", "the `title` (default: the start of the first prompt)")
	key := command.Flags().String("key", "", "the same `key` twice is one tab")
	command.RunE = run(func(ctx context.Context, args []string) error {
		tab, err := persist(ctx, a, wire.AddTab, wire.NewTab{ThreadRef: wire.ThreadRef{Thread: args[0]}, Setup: *setup, Title: *title, Key: keyOr(*key)})
		if err != nil {
			return err
		}
		return a.show(tab, "Added tab %[1]s. Give it work with `osmia send THREAD TEXT --tab %[1]s`.", tab.ID)
	})
	return command
}

func (a *app) listTabs(ctx context.Context, args []string) error {
	thread, err := persist(ctx, a, wire.GetThread, wire.ThreadRef{Thread: args[0]})
	if err != nil {
		return err
	}
	number := 0
	return list(a, thread.Conversations, table[wire.Conversation]{
		headings: []string{"TAB", "ID", "TITLE", "STATE", "AGENT"},
		row: func(c wire.Conversation) []cell {
			number++
			return []cell{{text: strconv.Itoa(number)}, {text: c.ID}, {c.Title, bold}, toned(c.State), {text: describeAgent(c)}}
		},
	})
}

func (a *app) renameTab(ctx context.Context, target wire.Target, args []string) error {
	tab, err := call(ctx, a, wire.EditTab, wire.TabEdit{Target: target, Title: args[0]})
	if err != nil {
		return err
	}
	return a.show(tab, "Renamed tab %s to “%s”.", tab.ID, tab.Title)
}

func (a *app) tabSetCommand() *cobra.Command {
	var edit wire.TabEdit
	command := a.onTab("set THREAD", "Change the model, effort, plan mode or fast mode, from the next turn",
		"osmia tab set fix --model opus --effort high\n  osmia tab set fix --plan=false",
		func(ctx context.Context, target wire.Target, _ []string) error {
			edit.Target = target
			tab, err := persist(ctx, a, wire.EditTab, edit)
			if err != nil {
				return err
			}
			return a.show(tab, "Tab %s now has %s.", tab.ID, describeAgent(tab))
		})
	flags := command.Flags()
	model, effort := flags.String("model", "", "the `model`; empty for the harness's own"), flags.String("effort", "", "the effort `level`; empty for the model's own")
	plan, fast := flags.Bool("plan", false, "plan mode"), flags.Bool("fast", false, "fast mode")
	command.MarkFlagsOneRequired("model", "effort", "plan", "fast")
	command.PreRun = func(*cobra.Command, []string) {
		edit.Model, edit.Effort = given(command, "model", model), given(command, "effort", effort)
		edit.Plan, edit.Fast = given(command, "plan", plan), given(command, "fast", fast)
	}
	return command
}

// given is a flag's value if the flag was used, and otherwise nil.
func given[T any](command *cobra.Command, name string, value *T) *T {
	if command.Flags().Changed(name) {
		return value
	}
	return nil
}

func (a *app) retryTab(ctx context.Context, target wire.Target, _ []string) error {
	tab, err := call(ctx, a, wire.RetryTab, target)
	if err != nil {
		return err
	}
	return a.show(tab, "Tab %s tries again.", tab.ID)
}

func (a *app) leaveTerminal(ctx context.Context, target wire.Target, _ []string) error {
	tab, err := persist(ctx, a, wire.ShowView, wire.ViewChange{Target: target, View: wire.ViewChat})
	if err != nil {
		return err
	}
	return a.show(tab, "Tab %s is in the chat.", tab.ID)
}

func (a *app) tabCloseCommand() *cobra.Command {
	command := a.onTab("close THREAD", "End a tab's processes and delete its history for good", "osmia tab close fix --tab 2",
		func(ctx context.Context, target wire.Target, _ []string) error {
			thread, tab, err := a.findTab(ctx, target)
			if err != nil {
				return err
			}
			if _, err := call(ctx, a, wire.CloseTab, wire.Target{Thread: thread.ID, Tab: tab.ID}); err != nil {
				return err
			}
			return a.show(tab, "Closed tab %s.", tab.ID)
		})
	// Nothing is deleted by default.
	command.MarkFlagsOneRequired("tab")
	return command
}
