// Package rewind takes a conversation and its files back to just before a prompt, and undoes that.
//
// It decides what to restore, from the snapshots around each turn. One write then cuts the log
// and orders the files, and the conversation's runner restores them, so a crash only delays it.
package rewind

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"osmia/core/conversation"
	"osmia/core/git"
	"osmia/core/store"
	"osmia/core/wire"
)

// Rewinds plans and orders rewinds.
type Rewinds struct{ *conversation.Engine }

// Preview says what Run would do.
func (r Rewinds) Preview(ctx context.Context, in wire.RewindRequest) (wire.RewindPlan, error) {
	p, err := r.plan(ctx, in)
	return p.RewindPlan, err
}

// Run rewinds, and returns once the files are restored.
func (r Rewinds) Run(ctx context.Context, in wire.RewindOrder) (wire.RewindPlan, error) {
	row, err := conversation.Find(ctx, r.Store.Queries, in.Target)
	if err != nil {
		return wire.RewindPlan{}, err
	}
	for _, root := range r.roots(ctx, row.Thread.Folders) {
		release, err := r.Checkouts.Take(ctx, root)
		if err != nil {
			return wire.RewindPlan{}, err
		}
		defer release()
	}
	tab := row.Conversation.ID
	id := fmt.Sprintf("%.6x", sha256.Sum256([]byte(tab+cmp.Or(in.Key, rand.Text()))))
	p := plan{RewindPlan: wire.RewindPlan{To: in.To, Files: []wire.RewindFile{}}}
	if _, err = r.Store.GetRewind(ctx, tab, id); store.Missing(err) {
		if p, err = r.plan(ctx, in.RewindRequest); err == nil {
			err = r.order(ctx, id, p, in)
		}
	}
	if err != nil {
		return wire.RewindPlan{}, err
	}
	rows, err := r.settled(ctx, tab)
	for _, row := range rows {
		if row.Turn == id && row.Failure != "" {
			p.Failures = append(p.Failures, row.Failure)
		}
	}
	p.ID = id
	return p.RewindPlan, err
}

// roots lists the checkouts that folders are in. They are sorted, so that two rewinds cannot wait for each other.
func (r Rewinds) roots(ctx context.Context, folders []string) (roots []string) {
	for _, dir := range folders {
		if repo, err := r.Workspaces.Git.At(ctx, dir); err == nil {
			if root, err := repo.Run(ctx, "rev-parse", "--show-toplevel"); err == nil {
				roots = append(roots, root)
			}
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

var errOutdated = wire.Errorf(wire.Conflict, "the files or the conversation have changed since the preview; look at it again")

func (r Rewinds) order(ctx context.Context, id string, p plan, in wire.RewindOrder) error {
	switch {
	case p.NoFiles != "" && !in.KeepFiles:
		return wire.Errorf(wire.Conflict, "the files cannot be rewound (%s); rewind the conversation alone with --keep-files", p.NoFiles)
	case in.Version != "" && in.Version != p.Version:
		return errOutdated
	}
	return r.Store.Write(ctx, func(tx *store.Tx) error {
		row, err := tx.GetConversation(ctx, p.Conversation.ID)
		if err != nil {
			return err
		}
		latest, err := checkAtRest(ctx, tx.Queries, row)
		if err != nil {
			return err
		}
		if latest != p.latest {
			return errOutdated
		}
		for _, f := range p.folders {
			snap := f.now.Row(row.Conversation.ID, id, f.dir, time.Now())
			snap.Target, snap.Pending = f.then.TreeBefore, append([]byte{}, git.JoinPaths(f.restored)...)
			if err := tx.AddSnapshot(ctx, snap); err != nil {
				return err
			}
		}
		return r.Rewind(ctx, tx, row.Conversation, p.cut(id))
	})
}

// checkAtRest refuses a conversation that has work to do, and otherwise gives the seq of its latest item.
func checkAtRest(ctx context.Context, q *store.Queries, row store.GetConversationRow) (int64, error) {
	c := row.Conversation
	unfinished, err := q.CountUnfinished(ctx, c.ID)
	switch {
	case err != nil:
		return 0, err
	case c.Turn != "":
		return 0, wire.Errorf(wire.Conflict, "a turn is running there; stop it or let it end first")
	case unfinished > 0:
		return 0, wire.Errorf(wire.Conflict, "prompts are waiting in its queue; remove them or let them run first")
	}
	latest, err := q.LatestSeq(ctx, c.ID)
	return latest, cmp.Or(err, conversation.CheckOpen(row.Thread.ID, row.Thread.Archived))
}

// settled lists a conversation's snapshots, oldest first, once no rewind is still restoring files.
func (r Rewinds) settled(ctx context.Context, tab string) (rows []store.Snapshot, err error) {
	err = r.Store.Await(ctx, func() (bool, error) {
		rows, err = r.Store.SnapshotsOf(ctx, tab)
		return !slices.ContainsFunc(rows, func(row store.Snapshot) bool { return row.Target != "" && row.Ended == 0 }), err
	})
	return rows, err
}
