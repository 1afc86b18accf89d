package gate

import (
	"context"
	"net/url"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"osmia/core/store"
	"osmia/core/wire"
)

// Rules keeps the owner's rules.
type Rules struct{ Store *store.Store }

// List returns every rule, oldest first.
func (r Rules) List(ctx context.Context) ([]wire.Rule, error) {
	rows, err := r.Store.ListRules(ctx)
	rules := make([]wire.Rule, len(rows))
	for i, row := range rows {
		rules[i] = wire.Rule{ID: row.ID, NewRule: ruleOf(row)}
	}
	return rules, err
}

// Add stores a rule. Its project and thread may be given by name.
func (r Rules) Add(ctx context.Context, rule wire.NewRule) (added wire.Rule, err error) {
	err = r.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if rule, err = checked(ctx, tx, rule); err == nil {
			added, err = AddRule(ctx, tx, rule)
		}
		return err
	})
	return added, err
}

// Edit replaces a rule, which keeps its id and its place in the list.
func (r Rules) Edit(ctx context.Context, rule wire.Rule) (wire.Rule, error) {
	err := r.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if rule.ID, err = tx.Resolve(ctx, store.Rules, rule.ID); err != nil {
			return err
		}
		if rule.NewRule, err = checked(ctx, tx, rule.NewRule); err != nil {
			return err
		}
		return tx.UpdateRule(ctx, store.UpdateRuleParams{
			ID: rule.ID, Effect: rule.Effect, Tool: rule.Tool, Pattern: rule.Pattern, Exact: rule.Exact,
			Project: store.Optional(rule.Project), Thread: store.Optional(rule.Thread),
		})
	})
	return rule, err
}

// checked gives a rule as it is stored.
func checked(ctx context.Context, tx *store.Tx, rule wire.NewRule) (_ wire.NewRule, err error) {
	if rule.Pattern = strings.TrimSpace(rule.Pattern); rule.Pattern == "" {
		return rule, wire.Errorf(wire.Invalid, "the pattern is empty; use * to match every call")
	}
	if err := checkPattern(rule); err != nil {
		return rule, err
	}
	if rule.Project != "" {
		rule.Project, err = tx.Resolve(ctx, store.Projects, rule.Project)
	}
	if rule.Thread != "" && err == nil {
		rule.Thread, err = tx.Resolve(ctx, store.Threads, rule.Thread)
	}
	return rule, err
}

// checkPattern refuses a rule that could never match, which would give a false sense of safety.
func checkPattern(rule wire.NewRule) error {
	if address, err := url.Parse(rule.Pattern); rule.Tool == wire.ToolFetch && strings.Contains(rule.Pattern, "/") {
		host := "example.com"
		if err == nil && address.Hostname() != "" {
			host = address.Hostname()
		}
		return wire.Errorf(wire.Invalid, "a fetch rule matches a host, not an address; write it as %s", host)
	}
	if rule.Tool != wire.ToolShell || rule.Effect != wire.Allow || rule.Exact {
		return nil
	}
	if file, err := syntax.NewParser().Parse(strings.NewReader(rule.Pattern), ""); err == nil && len(file.Stmts) > 0 {
		if _, joined := file.Stmts[0].Cmd.(*syntax.BinaryCmd); joined || len(file.Stmts) > 1 {
			return wire.Errorf(wire.Invalid, "an allow rule matches one command at a time; add a rule for each command of that line")
		}
	}
	return nil
}

// AddRule stores a rule as part of a larger write, unless it is there already.
func AddRule(ctx context.Context, tx *store.Tx, rule wire.NewRule) (wire.Rule, error) {
	project, thread := store.Optional(rule.Project), store.Optional(rule.Thread)
	rows, err := tx.RulesFor(ctx, store.RulesForParams{Tool: rule.Tool, Project: project, Thread: thread})
	if err != nil {
		return wire.Rule{}, err
	}
	for _, row := range rows {
		if ruleOf(row) == rule {
			return wire.Rule{ID: row.ID, NewRule: rule}, nil
		}
	}
	id := store.NewID()
	return wire.Rule{ID: id, NewRule: rule}, tx.AddRule(ctx, store.AddRuleParams{
		ID: id, Effect: rule.Effect, Tool: rule.Tool, Pattern: rule.Pattern, Exact: rule.Exact, Project: project, Thread: thread,
	})
}

// Remove deletes a rule.
func (r Rules) Remove(ctx context.Context, ref string) error {
	return r.Store.Write(ctx, func(tx *store.Tx) error {
		id, err := tx.Resolve(ctx, store.Rules, ref)
		if err != nil {
			return err
		}
		return tx.DeleteRule(ctx, id)
	})
}

func ruleOf(row store.Rule) wire.NewRule {
	return wire.NewRule{Effect: row.Effect, Tool: row.Tool, Pattern: row.Pattern, Exact: row.Exact, Project: row.Project.String, Thread: row.Thread.String}
}
