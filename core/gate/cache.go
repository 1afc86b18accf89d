package gate

import (
	"context"
	"sync/atomic"

	"osmia/core/store"
	"osmia/core/wire"
)

// edition is all the rules at one time. Its name is random, and the database replaces it with any change to them.
type edition struct {
	name  string
	rules []wire.NewRule
}

// latest saves reading the rules for each call, which would take far longer than deciding it.
var latest atomic.Pointer[edition]

// RulesFor returns the rules that hold in a thread, oldest first.
func RulesFor(ctx context.Context, q *store.Queries, thread store.Thread) ([]wire.NewRule, error) {
	name, err := q.RulesEdition(ctx)
	if name == "" {
		return nil, err
	}
	current := latest.Load()
	if current == nil || current.name != name {
		// Rules that change just now are kept under the old name, which is not asked for again.
		rows, err := q.ListRules(ctx)
		if err != nil {
			return nil, err
		}
		current = &edition{name: name}
		for _, row := range rows {
			current.rules = append(current.rules, ruleOf(row))
		}
		latest.Store(current)
	}
	rules := make([]wire.NewRule, 0, len(current.rules))
	for _, rule := range current.rules {
		if (rule.Project == "" || rule.Project == thread.Project.String) && (rule.Thread == "" || rule.Thread == thread.ID) {
			rules = append(rules, rule)
		}
	}
	return rules, nil
}
