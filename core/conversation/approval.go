package conversation

import (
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
	if request.ForOwner() {
		r.put(request)
		return nil
	}
	answer, always, settled, err := r.judge(ctx, request)
	if err != nil {
		return err
	}
	if settled {
		return r.apply(ctx, p.Driver.Answer(request.ID, answer))
	}
	call := request.Call
	r.ask(request, inbox.Entry{Kind: wire.InboxApproval, Summary: harness.Headline(call.Summary, summaryLength), Tool: call.Kind, Input: call.Input, Always: always})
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
		if q.Request.ForOwner() {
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
