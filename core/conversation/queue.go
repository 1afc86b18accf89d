package conversation

import (
	"cmp"
	"context"
	"strings"
	"time"

	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// continuation follows a turn that the agent had begun.
const continuation = "Continue where you left off. Check what is already done before you repeat a step."

// Submission is a prompt on its way into a queue.
type Submission struct {
	Conversation string
	// Key makes a repeat harmless. Without one, every submission is a new prompt.
	Key     string
	Text    string
	Origin  wire.Origin
	Ceiling wire.Mode
}

// CheckText refuses what cannot be a prompt.
func CheckText(text string) error {
	switch {
	case len(text) > wire.MaxPromptBytes:
		return wire.Errorf(wire.TooLarge, "the prompt is %d bytes and the limit is %d; save it to a file and ask the agent to read that", len(text), wire.MaxPromptBytes)
	case strings.TrimSpace(text) == "":
		return wire.Errorf(wire.Invalid, "the prompt is empty; say what the agent should do")
	}
	return nil
}

// CheckOpen refuses new work in an archived thread.
func CheckOpen(id string, archived bool) error {
	if archived {
		return wire.Errorf(wire.Conflict, "that thread is archived; bring it back with `osmia thread restore %s`", id)
	}
	return nil
}

// Enqueue adds a prompt as part of a larger write, so that a feature can commit its
// own state and the prompt that it causes together.
func (e *Engine) Enqueue(ctx context.Context, tx *store.Tx, s Submission) (wire.Prompt, error) {
	row, err := tx.GetConversation(ctx, s.Conversation)
	if err != nil {
		return wire.Prompt{}, err
	}
	thread, id, now := row.Thread, store.NewID(), time.Now().UnixMilli()
	key := cmp.Or(s.Key, id)
	if earlier, err := tx.PromptByKey(ctx, s.Conversation, key); !store.Missing(err) {
		if err == nil && earlier.Text != s.Text {
			err = wire.Errorf(wire.Conflict, "that key was already used for a different prompt; use a new key")
		}
		return promptOf(earlier, thread.ID), err
	}
	if err := CheckOpen(thread.ID, thread.Archived); err != nil {
		return wire.Prompt{}, err
	}
	prompt, err := tx.AddPrompt(ctx, store.AddPromptParams{ID: id, Conversation: s.Conversation, Key: key, Origin: s.Origin, Ceiling: s.Ceiling, Created: now, Text: s.Text})
	if err == nil && thread.Title == "" {
		err = tx.SetTitle(ctx, harness.Headline(s.Text, titleLength), thread.ID)
	}
	// An owner who writes here again has seen what went wrong.
	if err == nil && s.Origin == wire.FromOwner {
		err = tx.DismissFailures(ctx, s.Conversation)
	}
	if err != nil {
		return wire.Prompt{}, err
	}
	tx.After(func() { e.nudge(s.Conversation, false) })
	return promptOf(prompt, thread.ID), tx.TouchThread(ctx, now, thread.ID)
}

// Send queues a prompt from the owner or from an agent.
func (e *Engine) Send(ctx context.Context, caller Caller, in wire.NewPrompt) (prompt wire.Prompt, err error) {
	if err := CheckText(in.Text); err != nil {
		return prompt, err
	}
	err = e.Store.Write(ctx, func(tx *store.Tx) error {
		row, err := Find(ctx, tx.Queries, in.Target)
		if err != nil {
			return err
		}
		s := Submission{Conversation: row.Conversation.ID, Key: in.Key, Text: in.Text, Origin: wire.FromOwner}
		if !caller.IsOwner() {
			s.Origin = wire.FromAgent
		}
		if s.Ceiling, err = caller.Ceiling(ctx, tx.Queries, s.Conversation); err != nil {
			return err
		}
		before, err := tx.CountUnfinished(ctx, s.Conversation)
		if err != nil {
			return err
		}
		if _, err := tx.PromptByKey(ctx, s.Conversation, s.Key); before >= wire.MaxQueued && store.Missing(err) {
			return wire.Errorf(wire.TooLarge, "%d prompts are already queued there; wait for some to run, or cancel some", before)
		}
		prompt, err = e.Enqueue(ctx, tx, s)
		return err
	})
	return prompt, err
}

// Resume follows up a turn that did not complete.
func (e *Engine) Resume(ctx context.Context, ref wire.ByID) (prompt wire.Prompt, err error) {
	err = e.Store.Write(ctx, func(tx *store.Tx) error {
		row, err := findPrompt(ctx, tx.Queries, ref.ID)
		if err != nil {
			return err
		}
		p := row.Prompt
		if p.Stage != wire.Done || p.Outcome == wire.TurnCompleted {
			return wire.Errorf(wire.Conflict, "only a prompt whose turn failed, was stopped or was interrupted can be resumed; send a new one instead")
		}
		s := Submission{Conversation: p.Conversation, Key: "resume:" + p.ID, Text: p.Text, Origin: wire.FromOwner, Ceiling: p.Ceiling}
		if p.Delivery == wire.Delivered {
			s.Text = continuation
		}
		prompt, err = e.Enqueue(ctx, tx, s)
		return err
	})
	return prompt, err
}

// Cancel takes a prompt out of the queue.
func (e *Engine) Cancel(ctx context.Context, ref wire.ByID) error {
	return e.Store.Write(ctx, func(tx *store.Tx) error { return Unqueue(ctx, tx, ref.ID) })
}

// Unqueue is Cancel as part of a larger write. The row stays, so that its key stays used.
func Unqueue(ctx context.Context, tx *store.Tx, ref string) error {
	row, err := findPrompt(ctx, tx.Queries, ref)
	if err != nil {
		return err
	}
	if row.Prompt.Stage != wire.Queued {
		return wire.Errorf(wire.Conflict, "that prompt has already left the queue; stop the thread if it is still running")
	}
	return tx.FinishPrompt(ctx, store.FinishPromptParams{ID: row.Prompt.ID, Delivery: wire.Undelivered, Outcome: wire.TurnStopped, Reason: "It was cancelled before it was sent."})
}

// Await returns a prompt, with its reply, once its turn has ended.
func (e *Engine) Await(ctx context.Context, ref wire.ByID) (wire.Prompt, error) {
	var row store.GetPromptRow
	err := e.Store.Await(ctx, func() (_ bool, err error) {
		row, err = findPrompt(ctx, e.Store.Queries, cmp.Or(row.Prompt.ID, ref.ID))
		return row.Prompt.Stage == wire.Done, err
	})
	if err != nil {
		return wire.Prompt{}, err
	}
	prompt := promptOf(row.Prompt, row.Thread)
	if prompt.Reply, err = e.Store.LastReply(ctx, prompt.ID); store.Missing(err) {
		err = nil
	}
	return prompt, err
}

// Queue lists the prompts that the harness has yet to confirm.
func (e *Engine) Queue(ctx context.Context, conversation string) ([]wire.Prompt, error) {
	row, err := e.Store.GetConversation(ctx, conversation)
	if store.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	rows, err := e.Store.ListQueue(ctx, conversation)
	prompts := make([]wire.Prompt, len(rows))
	for i, p := range rows {
		prompts[i] = promptOf(p, row.Thread.ID)
	}
	return prompts, err
}

func findPrompt(ctx context.Context, q *store.Queries, ref string) (store.GetPromptRow, error) {
	id, err := q.Resolve(ctx, store.Prompts, ref)
	if err != nil {
		return store.GetPromptRow{}, err
	}
	return q.GetPrompt(ctx, id)
}

func promptOf(p store.Prompt, thread string) wire.Prompt {
	return wire.Prompt{
		ID: p.ID, Thread: thread, Conversation: p.Conversation, Text: p.Text, Origin: p.Origin,
		Stage: p.Stage, Time: time.UnixMilli(p.Created), Outcome: p.Outcome, Reason: p.Reason,
	}
}
