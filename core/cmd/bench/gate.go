package main

import (
	"context"
	"errors"
	"fmt"

	"osmia/core/conversation"
	"osmia/core/gate"
	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/testbed"
	"osmia/core/wire"
)

const (
	ruleCount = 1000
	// judged matches no rule, so that every one is tried.
	judged = "cd web && npm run build -- --mode production 2>&1 | tail -n 20"
)

// gateDecision times the reads and the decision that a runner makes for a call.
func gateDecision(ctx context.Context) ([]row, error) {
	return inProfile(func(p *testbed.Profile) (_ []row, err error) {
		c, err := newChat(ctx, p, "demo")
		if err = errors.Join(err, osmia(ctx, p, "daemon", "stop")()); err != nil {
			return nil, err
		}
		db, err := store.Open(ctx, p.Home.State("osmia.db"))
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, db.Close()) }()
		found, err := conversation.Find(ctx, db.Queries, c.target)
		if err = errors.Join(err, addRules(ctx, db)); err != nil {
			return nil, err
		}
		medians, err := interleave(500, timed(func() error { return decide(ctx, p, db, found.Conversation.ID) }), timed(func() error {
			_, err := db.ListRules(ctx)
			return err
		}))
		if err != nil {
			return nil, err
		}
		return []row{{
			what: "A gate decision with 1,000 rules", ours: medians[0], baseline: medians[1], unit: "ms", against: "SELECT the rules",
			target: "under 1 ms", met: medians[0] < 1,
		}}, nil
	})
}

func addRules(ctx context.Context, db *store.Store) error {
	return db.Write(ctx, func(tx *store.Tx) (err error) {
		for i := 0; i < ruleCount && err == nil; i++ {
			err = tx.AddRule(ctx, store.AddRuleParams{
				ID: store.NewID(), Effect: []wire.Effect{wire.Allow, wire.Ask, wire.Deny}[i%3], Tool: wire.ToolShell,
				Pattern: fmt.Sprintf([]string{"npm run task%d *", "tool%d *", "* --flag%d *", "git log -%d"}[i%4], i),
			})
		}
		return err
	})
}

func decide(ctx context.Context, p *testbed.Profile, db *store.Store, id string) error {
	found, rowErr := db.GetConversation(ctx, id)
	rules, rulesErr := gate.RulesFor(ctx, db.Queries, found.Thread)
	attachments, err := db.AttachmentsOf(ctx, id)
	if err = errors.Join(rowErr, rulesErr, err); err != nil {
		return err
	}
	policy := gate.Policy{Mode: wire.ModeEdits, Folders: found.Thread.Folders, Rules: rules, Private: p.Home.State(), Attachments: attachments, UserHome: p.User}
	if decision := policy.Decide(harness.Call{Kind: wire.ToolShell, Subjects: []string{judged}}); decision.Verdict != gate.Undecided || len(rules) != ruleCount {
		return fmt.Errorf("with %d rules, the gate said: %s", len(rules), decision.Why)
	}
	return nil
}
