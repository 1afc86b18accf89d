package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) ruleCommand() *cobra.Command {
	return group("rule", "Answer approvals ahead of time, and see what was decided",
		a.ruleAddCommand(),
		a.ruleEditCommand(),
		a.ruleHistoryCommand(),
		&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List the rules", Example: "  osmia rule list", RunE: run(a.listRules)},
		&cobra.Command{
			Use: "rm ID", Short: "Remove a rule", Example: "  osmia rule rm k3f9",
			ValidArgsFunction: positions(a.rules()), RunE: run(a.removeRule),
		})
}

func (a *app) rules() cobra.CompletionFunc {
	return offer(a, wire.ListRules, wire.None{}, func(r wire.Rule) (string, string) { return r.ID, describeRule(r) })
}

func effectChoice(effect *wire.Effect) choice[wire.Effect] {
	return choice[wire.Effect]{effect, []wire.Effect{wire.Allow, wire.Ask, wire.Deny}}
}

func toolChoice(tool *wire.ToolKind) choice[wire.ToolKind] {
	return choice[wire.ToolKind]{tool, []wire.ToolKind{wire.ToolShell, wire.ToolRead, wire.ToolEdit, wire.ToolFetch, wire.ToolMCP, wire.ToolAgent, wire.ToolOther}}
}

// scopeFlags adds the flags that say where a rule holds, and how its pattern is read.
func (a *app) scopeFlags(command *cobra.Command, rule *wire.NewRule) {
	command.Flags().StringVar(&rule.Project, "project", "", "apply it only in this `project`")
	command.Flags().StringVar(&rule.Thread, "thread", "", "apply it only in this `thread`")
	command.Flags().BoolVar(&rule.Exact, "exact", false, "take the pattern literally, so that * is only a *")
	command.MarkFlagsMutuallyExclusive("project", "thread")
	completeFlag(command, "project", a.projects())
	completeFlag(command, "thread", a.threads())
}

func (a *app) ruleAddCommand() *cobra.Command {
	var request wire.NewRule
	effects, tools := effectChoice(&request.Effect), toolChoice(&request.Tool)
	command := &cobra.Command{
		Use: "add allow|ask|deny TOOL PATTERN", Short: "Add a rule",
		Long: "Add a rule. TOOL is " + tools.Type() + ". PATTERN is a command, a path, a host or a tool's name,\n" +
			"in which * stands for anything. Deny comes before ask, and ask before allow.",
		Example:           "  osmia rule add allow shell 'git log *'\n  osmia rule add deny shell 'git push *' --project shop",
		ValidArgsFunction: positions(effects.complete, tools.complete),
	}
	a.scopeFlags(command, &request)
	command.RunE = run(func(ctx context.Context, args []string) error {
		if err := effects.Set(args[0]); err != nil {
			return err
		}
		if err := tools.Set(args[1]); err != nil {
			return err
		}
		request.Pattern = args[2]
		rule, err := call(ctx, a, wire.AddRule, request)
		if err != nil {
			return err
		}
		return a.show(rule, "Added rule %s: %s", rule.ID, describeRule(rule))
	})
	return command
}

func describeRule(r wire.Rule) string {
	return fmt.Sprintf("%s %s %s", r.Effect, r.Tool, exact(r.Pattern))
}

func (a *app) listRules(ctx context.Context, _ []string) error {
	rules, err := persist(ctx, a, wire.ListRules, wire.None{})
	if err != nil {
		return err
	}
	projects, err := persist(ctx, a, wire.ListProjects, wire.None{})
	if err != nil {
		return err
	}
	names := map[string]string{}
	for _, project := range projects {
		names[project.ID] = project.Name
	}
	return list(a, rules, table[wire.Rule]{
		headings: []string{"ID", "EFFECT", "TOOL", "WHERE", "PATTERN"},
		row: func(r wire.Rule) []cell {
			where, pattern := "everywhere", exact(r.Pattern)
			if r.Thread != "" {
				where = "thread " + r.Thread
			} else if r.Project != "" {
				where = "project " + names[r.Project]
			}
			if r.Exact {
				pattern += " (exactly)"
			}
			return []cell{{text: r.ID}, toned(r.Effect), {text: string(r.Tool)}, {text: where}, {pattern, bold}}
		},
		empty: "No rules. Add one with `osmia rule add allow shell 'git log *'`.",
	})
}

func (a *app) removeRule(ctx context.Context, args []string) error {
	rule := wire.ByID{ID: args[0]}
	if _, err := call(ctx, a, wire.RemoveRule, rule); err != nil {
		return err
	}
	return a.show(rule, "Removed rule %s.", rule.ID)
}
