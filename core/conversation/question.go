package conversation

import (
	"cmp"
	"context"
	"slices"

	"osmia/core/harness"
	"osmia/core/inbox"
	"osmia/core/store"
	"osmia/core/wire"
)

const goAhead = "The plan is approved. Carry it out."

// Answer settles an inbox item. The answer to a plan that no harness waits on becomes a prompt.
func (e *Engine) Answer(ctx context.Context, answer wire.InboxAnswer) (item wire.InboxItem, err error) {
	err = e.Store.Write(ctx, func(tx *store.Tx) error {
		row, fresh, err := inbox.Settle(ctx, tx, answer)
		if item = inbox.Describe(row); err == nil && fresh && item.Kind == wire.InboxBudget && item.Answer == wire.AnswerAllow {
			return e.raise(ctx, tx, item.ID)
		}
		if err != nil || !fresh || !row.Inbox.Standing || item.Kind != wire.InboxPlan {
			return err
		}
		entry := wire.Item{ID: item.ID, Kind: wire.KindPlan, Text: item.Input, Time: item.Time, Prompt: row.Inbox.Prompt, Detail: wire.Detail{Answer: item.Answer}}
		if err := Append(ctx, tx, item.Conversation, entry); err != nil {
			return err
		}
		if item.Answer == wire.AnswerAllow {
			answer.Reason, err = goAhead, tx.SetPlanning(ctx, false, item.Conversation)
		}
		if err != nil || answer.Reason == "" {
			return err
		}
		return e.followUp(ctx, tx, row.Inbox.Prompt, answer.Reason)
	})
	return item, err
}

// followUp queues the answer to a plan ahead of everything else, under the ceiling of the prompt that asked for it.
func (e *Engine) followUp(ctx context.Context, tx *store.Tx, planned, text string) error {
	row, err := tx.GetPrompt(ctx, planned)
	if err != nil {
		return err
	}
	prompt, err := e.Enqueue(ctx, tx, Submission{Conversation: row.Prompt.Conversation, Text: text, Origin: wire.FromOwner, Ceiling: row.Prompt.Ceiling})
	if err != nil {
		return err
	}
	return reorder(ctx, tx, store.Prompt{ID: prompt.ID, Conversation: prompt.Conversation}, 0)
}

// put takes a harness's questions or plan to the owner. No mode answers those.
func (r *runner) put(request harness.Request) {
	entry := inbox.Entry{Kind: wire.InboxPlan, Summary: planSummary(request.Plan), Input: request.Plan}
	if len(request.Questions) > 0 {
		entry = inbox.Entry{Kind: wire.InboxQuestion, Summary: harness.Headline(request.Questions[0].Text, summaryLength), Questions: request.Questions}
	}
	r.ask(request, entry)
}

func planSummary(plan string) string { return "Plan: " + harness.Headline(plan, summaryLength) }

// ask posts a request in the inbox, where it stays until it is answered or withdrawn.
func (r *runner) ask(request harness.Request, entry inbox.Entry) {
	entry.ID, entry.Conversation = store.NewID(), r.id
	request.Call.Input = ""
	r.process.Asked = append(r.process.Asked, question{Inbox: entry.ID, Request: request})
	r.also(func(ctx context.Context, tx *store.Tx) error { return inbox.Post(ctx, tx, entry) })
}

// offerPlan asks for approval of a planning turn's last reply.
func (r *runner) offerPlan(prompt string) {
	r.also(func(ctx context.Context, tx *store.Tx) error {
		plan, err := tx.LastReply(ctx, prompt)
		if store.Missing(err) {
			return nil
		}
		if err == nil {
			err = tx.DismissPlans(ctx, r.id)
		}
		return cmp.Or(err, inbox.Post(ctx, tx, inbox.Entry{
			ID: store.NewID(), Conversation: r.id, Prompt: prompt, Kind: wire.InboxPlan, Standing: true, Summary: planSummary(plan), Input: plan,
		}))
	})
}

// passOn logs the owner's answer to questions or a plan, and gives it to the harness.
func (r *runner) passOn(ctx context.Context, q question, given store.GetAnswerRow) error {
	r.process.Asked = slices.DeleteFunc(r.process.Asked, func(other question) bool { return other.Inbox == q.Inbox })
	decision := harness.Decision{Verdict: harness.Allow, Replies: store.Decode[[][]string](given.Replies)}
	if given.Answer == wire.AnswerDeny {
		decision = harness.Decision{Verdict: harness.Deny, Reason: cmp.Or(given.Reason, "The owner declined this.")}
	}
	item := r.newItem(wire.KindPlan, q.Request.Plan)
	if questions := q.Request.Questions; len(questions) > 0 {
		item.Kind, item.Text, item.Questions = wire.KindQuestion, questions[0].Text, questions
		for i, reply := range decision.Replies {
			item.Questions[i].Reply = reply
		}
	} else if decision.Verdict == harness.Allow {
		r.setPlanning(false)
	}
	item.Answer = given.Answer
	r.record(item)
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
