package conversation

import (
	"cmp"
	"context"
	"os"
	"slices"

	"osmia/core/gate"
	"osmia/core/harness"
	"osmia/core/inbox"
	"osmia/core/store"
	"osmia/core/wire"
)

// judge puts a request to the gate. It reports false if only the owner can answer.
func (r *runner) judge(ctx context.Context, request harness.Request) (answer harness.Decision, always []string, settled bool, err error) {
	// The owner may have changed the mode since the turn began.
	row, err := r.Store.GetConversation(ctx, r.id)
	if err != nil {
		return answer, nil, false, err
	}
	rules, err := gate.Rules{Store: r.Store}.For(ctx, row.Thread, request.Call.Kind)
	if err != nil {
		return answer, nil, false, err
	}
	policy := gate.Policy{Mode: modeOf(row.Conversation), Folders: row.Thread.Folders, Rules: rules, Private: r.Home.State(), UserHome: os.Getenv("HOME")}
	switch decision := policy.Decide(request.Call); {
	case decision.Verdict == gate.Deny:
		return harness.Decision{Verdict: harness.Deny, Reason: decision.Reason}, nil, true, nil
	case request.Preview && decision.Verdict == gate.Ask:
		return harness.Decision{Verdict: harness.Escalate, Reason: "Osmia asks about this."}, nil, true, nil
	case request.Preview:
		return harness.Decision{Verdict: harness.Pass}, nil, true, nil
	case request.Insisted:
		return answer, nil, false, nil
	default:
		return harness.Decision{Verdict: harness.Allow}, decision.Always, decision.Verdict == gate.Allow, nil
	}
}

func (r *runner) request(ctx context.Context, request harness.Request) error {
	p := r.process
	if p.Ending != nil || p.Turn != nil && !p.Turn.Stopped.IsZero() {
		return r.apply(ctx, p.Driver.Answer(request.ID, harness.Decision{Verdict: harness.Deny, Reason: "The owner stopped this turn."}))
	}
	answer, always, settled, err := r.judge(ctx, request)
	if err != nil {
		return err
	}
	if settled {
		return r.apply(ctx, p.Driver.Answer(request.ID, answer))
	}
	call := request.Call
	entry := inbox.Entry{
		ID: store.NewID(), Conversation: r.id, Kind: wire.InboxApproval,
		Summary: harness.Headline(call.Summary, summaryLength), Tool: call.Kind, Input: call.Input, Always: always,
	}
	request.Call.Input = ""
	p.Asked = append(p.Asked, question{Inbox: entry.ID, Request: request})
	r.also(func(ctx context.Context, tx *store.Tx) error { return inbox.Post(ctx, tx, entry) })
	return nil
}

// collectAnswers passes on what the owner has answered, by a card or by a new rule or mode.
func (r *runner) collectAnswers(ctx context.Context) error {
	for _, q := range slices.Clone(r.process.Asked) {
		given, err := r.Store.GetAnswer(ctx, q.Inbox)
		if err != nil {
			return err
		}
		if given.Answer != "" {
			if err := r.passOn(ctx, q, given); err != nil {
				return err
			}
			continue
		}
		decision, _, settled, err := r.judge(ctx, q.Request)
		if err != nil {
			return err
		}
		if settled {
			// This goes through the inbox like any answer, in case the owner's gets there first.
			answer := store.SettleInboxItemParams{ID: q.Inbox, Answer: wire.AnswerDeny, Reason: decision.Reason}
			if decision.Verdict == harness.Allow {
				answer.Answer = wire.AnswerAllow
			}
			r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SettleInboxItem(ctx, answer) })
		}
	}
	return nil
}

func (r *runner) passOn(ctx context.Context, q question, given store.GetAnswerRow) error {
	r.process.Asked = slices.DeleteFunc(r.process.Asked, func(other question) bool { return other.Inbox == q.Inbox })
	item := r.newItem(wire.KindApproval, harness.Headline(q.Request.Call.Summary, summaryLength))
	item.Answer = given.Answer
	r.record(item)
	decision := harness.Decision{Verdict: harness.Deny, Reason: cmp.Or(given.Reason, "The owner denied this.")}
	if given.Answer == wire.AnswerAllow || given.Answer == wire.AnswerAlways {
		decision = harness.Decision{Verdict: harness.Allow}
	}
	return r.apply(ctx, r.process.Driver.Answer(q.Request.ID, decision))
}

// withdraw takes questions that no longer need an answer out of the inbox.
func (r *runner) withdraw(moot func(question) bool) {
	r.process.Asked = slices.DeleteFunc(r.process.Asked, func(q question) bool {
		if !moot(q) {
			return false
		}
		r.also(func(ctx context.Context, tx *store.Tx) error {
			return tx.SettleInboxItem(ctx, store.SettleInboxItemParams{ID: q.Inbox, Answer: wire.AnswerDismiss})
		})
		return true
	})
}
