package conversation

import (
	"cmp"
	"context"
	"slices"
	"time"

	"osmia/core/store"
	"osmia/core/wire"
)

// EditPrompt changes a prompt that is still queued.
func (e *Engine) EditPrompt(ctx context.Context, edit wire.PromptEdit) (prompt wire.Prompt, err error) {
	catalog := e.Harnesses()
	err = e.Store.Write(ctx, func(tx *store.Tx) error {
		found, err := findQueued(ctx, tx.Queries, edit.ID)
		if err != nil {
			return err
		}
		prompt = promptOf(found.Prompt, found.Thread)
		prompt.Text, prompt.Steer = cmp.Or(edit.Text, prompt.Text), prompt.Steer || edit.Steer
		row, err := tx.GetConversation(ctx, prompt.Conversation)
		if err != nil {
			return err
		}
		kind, err := catalog.Find(row.Conversation.Harness)
		if err := cmp.Or(err, checkText(prompt.Text), checkFit(ctx, tx.Queries, kind, row, prompt)); err != nil {
			return err
		}
		tx.After(func() { e.nudge(prompt.Conversation, false) })
		if err := tx.EditPrompt(ctx, store.EditPromptParams{ID: prompt.ID, Text: prompt.Text, Steer: prompt.Steer}); err != nil || edit.Position == 0 {
			return err
		}
		return reorder(ctx, tx, found.Prompt, edit.Position-1)
	})
	return prompt, err
}

// reorder deals the queued prompts' positions out again, with one of them moved.
func reorder(ctx context.Context, tx *store.Tx, moved store.Prompt, to int) error {
	queue, err := tx.ListQueue(ctx, moved.Conversation)
	if err != nil {
		return err
	}
	queue = slices.DeleteFunc(queue, func(p store.Prompt) bool { return p.Stage != wire.Queued })
	order := slices.DeleteFunc(slices.Clone(queue), func(p store.Prompt) bool { return p.ID == moved.ID })
	for i, p := range slices.Insert(order, min(to, len(order)), moved) {
		if p.ID != queue[i].ID {
			if err := tx.MovePrompt(ctx, queue[i].Position, p.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

func findQueued(ctx context.Context, q *store.Queries, ref string) (store.GetPromptRow, error) {
	row, err := findPrompt(ctx, q, ref)
	if err == nil && (row.Prompt.Stage != wire.Queued || row.Prompt.Resumed) {
		err = wire.Errorf(wire.Conflict, "that prompt has already left the queue; stop the thread if it is still running")
	}
	return row, err
}

// Cancel takes a prompt out of the queue.
func (e *Engine) Cancel(ctx context.Context, ref wire.ByID) error {
	return e.Store.Write(ctx, func(tx *store.Tx) error { return Unqueue(ctx, tx, ref.ID) })
}

// Unqueue is Cancel as part of a larger write. The row stays, so that its key stays used.
func Unqueue(ctx context.Context, tx *store.Tx, ref string) error {
	row, err := findQueued(ctx, tx.Queries, ref)
	if err != nil {
		return err
	}
	err = tx.FinishPrompt(ctx, store.FinishPromptParams{ID: row.Prompt.ID, Delivery: wire.Undelivered, Outcome: wire.TurnStopped, Reason: "It was cancelled before it was sent."})
	return cmp.Or(err, endAdmission(ctx, tx, row.Prompt.Conversation))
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
	if prompt.Reply, err = e.Store.LastReply(ctx, cmp.Or(row.Prompt.Joined, prompt.ID)); store.Missing(err) {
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
		Attachments: store.Decode[[]wire.Attachment](p.Attachments), Steer: p.Steer, Sender: senderOf(p),
	}
}
