package conversation

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"osmia/core/harness"
	"osmia/core/snapshot"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// snapshotLimit is how long a turn waits for its snapshots.
	snapshotLimit = 4 * time.Second
	// keptTurns is how many of a conversation's latest turns keep their snapshots.
	keptTurns = 50
)

// shoot is the snapshots that a prompt is waiting for, one for each folder.
type shoot struct {
	prompt  string
	began   time.Time
	folders []string
	results []atomic.Pointer[shotResult]
	left    atomic.Int32
	done    chan struct{}
}

type shotResult struct {
	shot snapshot.Shot
	err  error
}

// startShoot works beside the runner. One that is given up still runs on, which makes the next one quick.
func (r *runner) startShoot(prompt string) *shoot {
	folders, box := r.row.Thread.Folders, r.box
	s := &shoot{prompt: prompt, began: time.Now(), folders: folders, results: make([]atomic.Pointer[shotResult], len(folders)), done: make(chan struct{})}
	s.left.Store(int32(len(folders)))
	for i, dir := range folders {
		r.working.Go(func() {
			shot, err := r.Snapshots.Capture(r.jobs, dir)
			s.results[i].Store(&shotResult{shot, err})
			if s.left.Add(-1) == 0 {
				close(s.done)
				box.ring()
			}
		})
	}
	return s
}

// awaitShoot returns a prompt's snapshots once they are taken or overdue, and until then nil.
func (r *runner) awaitShoot(prompt string, earlier *shoot) *shoot {
	s := earlier
	if s == nil || s.prompt != prompt {
		s = r.startShoot(prompt)
	}
	if s.left.Load() > 0 && !r.due(s.began.Add(snapshotLimit)) {
		r.shoot = s
		return nil
	}
	return s
}

// shootNow is for a turn that the harness has begun, as in a TUI. Its calls wait for the runner, if they pass the gate.
func (r *runner) shootNow(prompt string) *shoot {
	s := r.startShoot(prompt)
	select {
	case <-s.done:
	case <-time.After(snapshotLimit):
	}
	return s
}

// keep records the snapshots as they stand, and says why if one is missing.
func (r *runner) keep(s *shoot) (missing string) {
	for i, dir := range s.folders {
		result := cmp.Or(s.results[i].Load(), &shotResult{err: fmt.Errorf("it took over %v", snapshotLimit)})
		if result.err != nil && missing == "" {
			missing = harness.Headline("no snapshot of "+dir+" could be taken: "+result.err.Error(), 2*summaryLength)
		}
		row := result.shot.Row(r.id, s.prompt, dir, s.began)
		r.also(func(ctx context.Context, tx *store.Tx) error { return tx.AddSnapshot(ctx, row) })
	}
	return missing
}

// closeSnapshots records how a turn left its folders, which tells its work from what others write.
// That comes before the news of its end, on which the owner may begin to write.
func (r *runner) closeSnapshots(t *turn) {
	r.also(r.expireSnapshots)
	// A terminal program works without saying so.
	if !t.UsedTools && !r.kind.OnScreen {
		r.also(func(ctx context.Context, tx *store.Tx) error { return tx.EndIdleSnapshots(ctx, r.id, t.ID) })
		return
	}
	ctx, cancel := context.WithTimeout(r.lifetime, snapshotLimit)
	defer cancel()
	for _, dir := range r.row.Thread.Folders {
		// Without this tree, a rewind says that it cannot tell who changed a file.
		if t.Unwatched {
			break
		}
		shot, _ := r.Snapshots.Capture(ctx, dir)
		after := store.SetTreeAfterParams{Conversation: r.id, Turn: t.ID, Folder: dir, TreeAfter: shot.Tree}
		r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetTreeAfter(ctx, after) })
	}
	ended := store.EndSnapshotsParams{Conversation: r.id, Turn: t.ID, Ended: time.Now().UnixMilli()}
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.EndSnapshots(ctx, ended) })
}

func (r *runner) expireSnapshots(ctx context.Context, tx *store.Tx) error {
	oldest, err := tx.OldestKeptSnapshot(ctx, r.id, keptTurns-1)
	if store.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	expired, err := tx.ExpireSnapshots(ctx, r.id, oldest)
	if expired > 0 {
		tx.After(func() { r.working.Go(func() { r.sweepSnapshots(r.jobs, false) }) })
	}
	return err
}

func (e *Engine) sweepSnapshots(ctx context.Context, deep bool) {
	if err := e.Snapshots.Sweep(ctx, deep); err != nil && ctx.Err() == nil {
		slog.Warn("freeing old snapshots", "error", err)
	}
}

// restoreFiles carries out a rewind's orders. It runs once the old process has ended and before the next starts.
func (r *runner) restoreFiles(ctx context.Context) error {
	rows, err := r.Store.PendingRestores(ctx, r.id)
	if err != nil || len(rows) == 0 {
		return err
	}
	for _, row := range rows {
		after, err := r.Snapshots.Restore(ctx, row)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		done := store.FinishRestoreParams{Seq: row.Seq, TreeAfter: after, Ended: time.Now().UnixMilli()}
		if err != nil {
			done.Failure = fmt.Sprintf("Not every file in %s was restored:\n%.2000s", row.Folder, err)
			r.record(wire.Item{ID: store.NewID(), Kind: wire.KindNotice, Text: done.Failure, Time: time.Now()})
		}
		r.also(func(ctx context.Context, tx *store.Tx) error { return tx.FinishRestore(ctx, done) })
	}
	return r.commit(ctx)
}
