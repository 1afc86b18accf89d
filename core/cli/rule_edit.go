package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) ruleEditCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "edit ID", Short: "Change the parts of a rule that are given",
		Example: "  osmia rule edit k3f9 --pattern 'npm test *' --exact=false\n  osmia rule edit k3f9 --effect ask --everywhere", ValidArgsFunction: positions(a.rules()),
	}
	var change wire.NewRule
	flags := command.Flags()
	effectChoice(&change.Effect).addFlag(command, "effect", "what it does")
	toolChoice(&change.Tool).addFlag(command, "tool", "the kind of call")
	flags.StringVar(&change.Pattern, "pattern", "", "the command, path, host or tool's name")
	a.scopeFlags(command, &change)
	everywhere := flags.Bool("everywhere", false, "apply it in every project and thread")
	command.MarkFlagsMutuallyExclusive("project", "thread", "everywhere")
	command.MarkFlagsOneRequired("effect", "tool", "pattern", "exact", "project", "thread", "everywhere")
	command.RunE = run(func(ctx context.Context, args []string) error {
		rule, err := a.findRule(ctx, args[0])
		if err != nil {
			return err
		}
		replace(&rule.Effect, given(command, "effect", &change.Effect))
		replace(&rule.Tool, given(command, "tool", &change.Tool))
		replace(&rule.Pattern, given(command, "pattern", &change.Pattern))
		replace(&rule.Exact, given(command, "exact", &change.Exact))
		if *everywhere || change.Project+change.Thread != "" {
			rule.Project, rule.Thread = change.Project, change.Thread
		}
		if rule, err = persist(ctx, a, wire.EditRule, rule); err != nil {
			return err
		}
		return a.show(rule, "Rule %s is now: %s", rule.ID, describeRule(rule))
	})
	return command
}

func replace[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (a *app) findRule(ctx context.Context, prefix string) (wire.Rule, error) {
	rules, err := persist(ctx, a, wire.ListRules, wire.None{})
	if err != nil {
		return wire.Rule{}, err
	}
	if rules = slices.DeleteFunc(rules, func(r wire.Rule) bool { return !strings.HasPrefix(r.ID, prefix) }); len(rules) != 1 {
		return wire.Rule{}, fmt.Errorf("%q matches %s; use an id from `osmia rule list`", prefix, counted(len(rules), "rule"))
	}
	return rules[0], nil
}

func (a *app) ruleHistoryCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "history [THREAD]", Short: "List who decided what about tool calls and why, the newest first",
		Example: "  osmia rule history\n  osmia rule history fix --last 500", ValidArgsFunction: positions(a.threads()),
	}
	last := command.Flags().IntP("last", "n", 50, "list the latest `N` decisions")
	command.RunE = run(func(ctx context.Context, args []string) error {
		if *last < 1 {
			return usagef("--last is less than 1")
		}
		var decisions []wire.Decision
		for query := (wire.DecisionQuery{Thread: strings.Join(args, "")}); len(decisions) < *last; query.Before = decisions[len(decisions)-1].Seq {
			query.Limit = min(pageSize, *last-len(decisions))
			page, err := persist(ctx, a, wire.ListDecisions, query)
			if err != nil {
				return err
			}
			if decisions = append(decisions, page...); len(page) < query.Limit {
				break
			}
		}
		return list(a, decisions, table[wire.Decision]{
			headings: []string{"WHEN", "THREAD", "RESULT", "BY", "CALL", "WHY"}, row: decisionRow,
			empty: "Nothing has been decided yet.",
		})
	})
	return command
}

func decisionRow(d wire.Decision) []cell {
	result := cell{"denied", red}
	if d.Allowed {
		result = cell{"allowed", green}
	}
	return []cell{{text: relative(d.Time)}, {text: d.ThreadTitle}, result, {text: string(d.By)}, {exact(d.Summary), bold}, {d.Why, dim}}
}
