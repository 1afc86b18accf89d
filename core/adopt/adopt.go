// Package adopt makes threads of the sessions that harnesses saved outside Osmia. It only
// reads their files, through each harness's Archive, and a thread goes on in a copy of its session.
//
// An order is a row, which one loop carries out. A thread stays archived while its log is written
// in batches, and opens in the write that marks it imported. What a crash leaves is removed and read again.
package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"osmia/core/conversation"
	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
	"osmia/core/workspace"
)

const (
	titleLength   = 200
	progressPause = 250 * time.Millisecond
)

// Importer lists and adopts saved sessions.
type Importer struct {
	engine  *conversation.Engine
	glances harness.Glances
	// ordered wakes the loop.
	ordered chan struct{}

	mu      sync.Mutex
	reading wire.ImportProgress
}

// New makes an importer, which takes orders at once and carries them out in Run.
func New(engine *conversation.Engine) *Importer {
	return &Importer{engine: engine, ordered: make(chan struct{}, 1)}
}

// key identifies a session.
type key struct{ harness, id string }

// List describes the saved sessions of the harnesses that are turned on, the latest first.
func (im *Importer) List(ctx context.Context) (wire.SessionList, error) {
	found, problems, err := im.find(ctx)
	if err != nil {
		return wire.SessionList{}, err
	}
	sessions, err := describe(ctx, im.engine.Store.Queries, found)
	gone := map[string]bool{}
	for i, s := range sessions {
		if _, known := gone[s.Dir]; !known {
			gone[s.Dir] = workspace.CheckFolder(s.Dir) != nil
		}
		sessions[i].Gone = gone[s.Dir]
	}
	return wire.SessionList{Sessions: sessions, Problems: problems}, err
}

// find reads every archive. One that is damaged does not hide the others.
func (im *Importer) find(ctx context.Context) (found map[key]harness.Saved, problems []string, err error) {
	env, err := im.engine.Environ(ctx)
	if err != nil {
		return nil, nil, err
	}
	found, problems = map[key]harness.Saved{}, []string{}
	for _, kind := range im.engine.Harnesses() {
		if kind.Archive == nil || !kind.Enabled {
			continue
		}
		sessions, err := kind.Archive.List(ctx, env, &im.glances)
		if err != nil {
			problems = append(problems, fmt.Sprintf("Some of %s's sessions cannot be read (%v); check that file and its permissions.", kind.Label, err))
		}
		for _, s := range sessions {
			// A session that was moved can leave a copy behind.
			if other, twice := found[key{kind.Name, s.ID}]; !twice || s.Updated.After(other.Updated) {
				found[key{kind.Name, s.ID}] = s
			}
		}
	}
	own, err := im.engine.Store.OwnSessions(ctx)
	slices.Sort(own)
	maps.DeleteFunc(found, func(k key, _ harness.Saved) bool {
		_, ours := slices.BinarySearch(own, k.id)
		return ours
	})
	return found, problems, cmp.Or(ctx.Err(), err)
}

func describe(ctx context.Context, q *store.Queries, found map[key]harness.Saved) ([]wire.SavedSession, error) {
	rows, err := q.ListImports(ctx)
	orders := map[key]store.ListImportsRow{}
	for _, row := range rows {
		orders[key{row.Import.Harness, row.Import.Session}] = row
	}
	sessions := make([]wire.SavedSession, 0, len(found))
	for k, saved := range found {
		s := wire.SavedSession{
			ID: k.id, Harness: k.harness, Title: cmp.Or(harness.Headline(saved.Title, titleLength), "Untitled session"),
			Dir: saved.Dir, Updated: saved.Updated, Bytes: saved.Bytes, State: wire.ImportNew,
		}
		order, ordered := orders[k]
		if state := wire.ImportState(order.Import.State); state == wire.ImportDone && order.Made {
			s.State, s.Thread = state, order.Import.Thread
			s.Changed = saved.Updated.After(store.Decode[harness.Saved](order.Import.Saved).Updated)
		} else if ordered && state != wire.ImportDone {
			s.State, s.Reason = state, order.Import.Reason
		}
		sessions = append(sessions, s)
	}
	slices.SortFunc(sessions, func(a, b wire.SavedSession) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID)) })
	return sessions, err
}

// Start queues sessions, all or none, and describes them. One that is imported or queued already stays as it is.
func (im *Importer) Start(ctx context.Context, order wire.ImportOrder) (chosen []wire.SavedSession, err error) {
	found, _, err := im.find(ctx)
	if err != nil {
		return nil, err
	}
	if found, err = choose(found, order.Sessions); err != nil {
		return nil, err
	}
	err = im.engine.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if chosen, err = describe(ctx, tx.Queries, found); err != nil {
			return err
		}
		tx.After(im.wake)
		for i := range chosen {
			s := &chosen[i]
			if s.State == wire.ImportPending || s.State == wire.ImportDone && (!order.Again || !s.Changed) {
				continue
			}
			s.State, s.Thread, s.Changed, s.Reason = wire.ImportPending, "", false, ""
			queued := store.QueueImportParams{Thread: store.NewID(), Harness: s.Harness, Session: s.ID, Saved: store.Encode(found[key{s.Harness, s.ID}])}
			if err := tx.QueueImport(ctx, queued); err != nil {
				return err
			}
		}
		return nil
	})
	return chosen, err
}

// choose finds the session that each ref means: by id, then by title, then by a prefix of its id.
func choose(found map[key]harness.Saved, refs []string) (map[key]harness.Saved, error) {
	byID, byTitle := map[string][]key{}, map[string][]key{}
	for k, s := range found {
		byID[k.id] = append(byID[k.id], k)
		byTitle[strings.ToLower(s.Title)] = append(byTitle[strings.ToLower(s.Title)], k)
	}
	chosen := map[key]harness.Saved{}
	for _, ref := range refs {
		matches := byID[ref]
		if len(matches) == 0 {
			matches = byTitle[strings.ToLower(ref)]
		}
		if len(matches) == 0 {
			matches = slices.DeleteFunc(slices.Collect(maps.Keys(found)), func(k key) bool { return !strings.HasPrefix(k.id, ref) })
		}
		if len(matches) == 0 || ref == "" {
			return nil, wire.Errorf(wire.NotFound, "no saved session matches %.200q; see `osmia import --list`", ref)
		}
		if len(matches) > 1 {
			return nil, wire.Errorf(wire.Conflict, "%.200q matches %d sessions, such as %s and %s; use a whole id", ref, len(matches), matches[0].id, matches[1].id)
		}
		chosen[matches[0]] = found[matches[0]]
	}
	return chosen, nil
}

// Progress describes the queue once it is empty, or after a short wait.
func (im *Importer) Progress(ctx context.Context) (wire.ImportProgress, error) {
	var pending int64
	brief, cancel := context.WithTimeout(ctx, progressPause)
	defer cancel()
	err := im.engine.Store.Await(brief, func() (_ bool, err error) {
		pending, err = im.engine.Store.CountPendingImports(ctx)
		return pending == 0, err
	})
	if pending == 0 || !errors.Is(err, context.DeadlineExceeded) {
		return wire.ImportProgress{}, err
	}
	im.mu.Lock()
	defer im.mu.Unlock()
	return wire.ImportProgress{Pending: pending, Title: im.reading.Title, Done: im.reading.Done}, nil
}

func (im *Importer) report(title string, done float64) {
	im.mu.Lock()
	defer im.mu.Unlock()
	im.reading.Title, im.reading.Done = title, done
}

// Cancel gives up the sessions that are not yet whole. The loop removes what it had made of one.
func (im *Importer) Cancel(ctx context.Context) error {
	return im.engine.Store.Write(ctx, func(tx *store.Tx) error {
		tx.After(im.wake)
		return tx.CancelImports(ctx)
	})
}

func (im *Importer) wake() {
	select {
	case im.ordered <- struct{}{}:
	default:
	}
}
