package rewind

import (
	"context"
	"slices"

	"osmia/core/conversation"
	"osmia/core/store"
	"osmia/core/wire"
)

// point is a place to go back to: just before a prompt, or just before a rewind.
type point struct {
	store.GetConversationRow
	item   store.Item
	detail wire.Detail
	// undone is the rewind, if the item is one.
	undone store.Rewind
	// rows are the conversation's snapshots from the point on.
	rows []store.Snapshot
}

func (r Rewinds) find(ctx context.Context, target wire.Target, to string) (p point, err error) {
	if p.GetConversationRow, err = conversation.Find(ctx, r.Store.Queries, target); err != nil {
		return p, err
	}
	tab := p.Conversation.ID
	if p.item, err = r.findItem(ctx, tab, to); err != nil {
		return p, err
	}
	if p.detail = store.Decode[wire.Detail](p.item.Detail); p.detail.Steered {
		return p, wire.Errorf(wire.Invalid, "that prompt joined a turn that was already running; rewind to the prompt that began the turn")
	}
	if p.item.Kind == wire.KindRewind {
		if p.undone, err = r.Store.GetRewind(ctx, tab, p.item.ID); err != nil {
			return p, err
		}
	}
	rows, err := r.settled(ctx, tab)
	if at := slices.IndexFunc(rows, func(row store.Snapshot) bool { return row.Turn == p.item.ID }); at >= 0 {
		p.rows = rows[at:]
	}
	return p, err
}

func (r Rewinds) findItem(ctx context.Context, tab, to string) (store.Item, error) {
	if to == "" {
		item, err := r.Store.LastRewind(ctx, tab)
		if store.Missing(err) {
			err = wire.Errorf(wire.NotFound, "that conversation has no rewind to undo; name a prompt to go back to with --to")
		}
		return item, err
	}
	items, err := r.Store.FindRewindPoints(ctx, tab, to)
	switch {
	case err != nil:
		return store.Item{}, err
	case len(items) == 0:
		return store.Item{}, wire.Errorf(wire.NotFound, "that conversation's log has no prompt %.100q; list its prompts with `osmia rewind THREAD`", to)
	case len(items) > 1 && items[0].ID != to:
		return store.Item{}, wire.Errorf(wire.Invalid, "%.100q begins the ids of several prompts; give more of the id", to)
	}
	return items[0], nil
}

// from is the seq at which the log is cut.
func (p point) from() int64 {
	if p.undone.ID != "" {
		return p.undone.Cut
	}
	return p.item.Seq
}

// rowsIn is a folder's rows from the point on. A folder that was granted later goes back to how it was then.
func (p point) rowsIn(dir string) []store.Snapshot {
	return slices.DeleteFunc(slices.Clone(p.rows), func(row store.Snapshot) bool { return row.Folder != dir })
}

// whyNoFiles explains a point that has no rows.
func (p point) whyNoFiles() string {
	switch {
	case p.item.Prompt == "" && p.undone.ID == "":
		return "that prompt was copied from another conversation, without its snapshot"
	case p.detail.Delivery == wire.Undelivered:
		return "that prompt never began a turn, so it has no snapshot"
	default:
		return "only the last 50 turns that Osmia ran have snapshots"
	}
}
