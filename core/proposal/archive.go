package proposal

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"osmia/core/conversation"
	"osmia/core/store"
	"osmia/core/wire"
)

// archiveIfSpare archives a thread if that interrupts nothing. The look and the change are one write.
func (p Proposals) archiveIfSpare(ctx context.Context, caller conversation.Caller, ref string) (done bool, err error) {
	var id string
	err = p.Engine.Store.Write(ctx, func(tx *store.Tx) error {
		row, err := conversation.Find(ctx, tx.Queries, wire.Target{Thread: ref})
		if id, done = row.Thread.ID, row.Thread.Archived; err != nil || done {
			return err
		}
		losses, err := stakes(ctx, tx, caller, id)
		if done = len(losses) == 0; err != nil || !done {
			return err
		}
		return p.Engine.Shelve(ctx, tx, id)
	})
	if err == nil && done {
		_, err = p.Engine.EndArchived(id)
	}
	return done, err
}

func (p Proposals) archive(ctx context.Context, tx *store.Tx, caller conversation.Caller, ref string) (effect, error) {
	row, err := conversation.Find(ctx, tx.Queries, wire.Target{Thread: ref})
	if err != nil {
		return effect{}, err
	}
	if row.Thread.Archived {
		return effect{}, wire.Errorf(wire.Conflict, "the thread has already been archived")
	}
	id, title := row.Thread.ID, wire.Title(row.Thread.Title)
	losses, err := stakes(ctx, tx, caller, id)
	return effect{
		change: wire.NewProposal{Archive: id}, basis: []byte{}, verb: "Archive this thread", summary: "Archive a thread: " + title,
		facts: []wire.Fact{{Label: "Thread", Value: title}, {Label: "Effect", Value: cmp.Or(strings.Join(losses, "\n"), "Nothing runs there now.")}},
	}, cmp.Or(err, p.Engine.Shelve(ctx, tx, id))
}

// stakes says what archiving a thread would interrupt.
func stakes(ctx context.Context, tx *store.Tx, caller conversation.Caller, thread string) (losses []string, err error) {
	tabs, err := tx.ThreadStakes(ctx, thread)
	for _, tab := range tabs {
		for loss, holds := range map[string]bool{
			"Its running and queued work is stopped.":  tab.Turn != "" || tab.Busy,
			"What it left running is ended.":           conversation.Lingers(tab.Checkpoint),
			"Its terminals are closed.":                tab.Terminals,
			"Its schedules are paused.":                tab.Scheduled,
			"What it left in your inbox is dismissed.": tab.Unseen,
			"It is the thread of the agent that asks.": tab.ID == caller.Agent,
		} {
			if holds {
				losses = append(losses, loss)
			}
		}
	}
	slices.Sort(losses)
	return slices.Compact(losses), err
}
