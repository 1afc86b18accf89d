package trigger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"osmia/core/inbox"
	"osmia/core/store"
	"osmia/core/wire"
)

// change is one file's difference from how it was last accounted for.
type change struct {
	Path string `json:"path"`
	How  string `json:"change"`
	time time.Time
}

// look accounts for what has changed. If it is too early for that, it says when to look again.
func (w *watch) look(ctx context.Context) (again time.Duration, err error) {
	row, err := w.store.GetTrigger(ctx, w.schedule)
	if err != nil {
		return 0, ignoreMissing(err)
	}
	known := files{}
	maps.Copy(known, store.Decode[files](row.Files))
	if err := w.rescan(ctx, known); err != nil {
		return 0, err
	}
	changes := w.changesFrom(known)
	// A new subfolder's files were not listened to, so only their times show that they are still being written.
	for _, c := range changes {
		if age := time.Since(c.time); age >= 0 && (w.stirred.IsZero() || time.Since(w.stirred) < patience*w.quiet) {
			again = max(again, w.quiet-age)
		}
	}
	if len(changes) > 0 && w.busy(ctx) {
		again = w.quiet
	}
	if again > 0 {
		return again, nil
	}
	if !maps.Equal(known, w.last.files) || row.Entries != int64(w.last.entries) {
		if err := w.account(ctx, row, changes); err != nil {
			return 0, err
		}
	}
	w.stirred = time.Time{}
	clear(w.heard)
	return 0, w.report(ctx, "")
}

func (w *watch) changesFrom(known files) (changes []change) {
	for name, now := range w.last.files {
		if before, was := known[name]; !was {
			changes = append(changes, change{name, "added", w.arrived(name, now)})
		} else if now.differs(before) {
			changes = append(changes, change{name, "changed", w.arrived(name, now)})
		}
	}
	for name := range known {
		if _, is := w.last.files[name]; !is {
			changes = append(changes, change{name, "removed", w.left(name)})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.Path, b.Path) })
	return changes
}

// arrived is when a file was written, unless its folder was moved here since.
func (w *watch) arrived(name string, f file) time.Time {
	at := time.Unix(0, f.Touched)
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if moved := w.heard[folder]; moved.After(at) {
			at = moved
		}
	}
	return at
}

// left is when a file went. If that was not heard, it is when the nearest folder that remains last changed.
func (w *watch) left(name string) time.Time {
	for ; name != "."; name = path.Dir(name) {
		if at, heard := w.heard[name]; heard {
			return at
		}
		var stat unix.Stat_t
		if unix.Stat(filepath.Join(w.last.root, path.Dir(name)), &stat) == nil {
			return time.Unix(0, stat.Ctim.Nano())
		}
	}
	return time.Now()
}

// account commits how the files stand together with the arrival that tells of it.
func (w *watch) account(ctx context.Context, row store.GetTriggerRow, changes []change) error {
	own, others, echoes, err := w.attribute(ctx, changes, row.Echoes)
	if err != nil {
		return err
	}
	return w.write(ctx, func(tx *store.Tx, now store.GetTriggerRow) error {
		// The trigger was taken away and given back meanwhile, and its files were noted anew.
		if !slices.Equal(now.Files, row.Files) {
			return fmt.Errorf("the trigger on %s was replaced during a look", w.trigger.Folder)
		}
		return cmp.Or(
			w.note(ctx, tx, own, wire.FateOwn), w.note(ctx, tx, others, wire.FateHeld), tx.PruneFileArrivals(ctx, w.schedule, listed),
			tx.SetTriggerFiles(ctx, store.SetTriggerFilesParams{Schedule: w.schedule, Files: store.Encode(w.last.files), Entries: int64(w.last.entries), Echoes: echoes}),
		)
	})
}

func (w *watch) note(ctx context.Context, tx *store.Tx, changes []change, fate wire.Fate) error {
	if len(changes) == 0 {
		return nil
	}
	arrival := store.PutArrivalParams{Schedule: w.schedule, Kind: string(wire.OnFiles), Digest: store.NewID(), Time: time.Now().UnixMilli(), Fate: string(fate), Event: changes[0].Path}
	if len(changes) > 1 {
		arrival.Event += fmt.Sprintf(" and %d more", len(changes)-1)
	}
	if fate == wire.FateHeld {
		arrival.Payload = fit(len(changes), func(n int) any {
			return struct {
				Folder string   `json:"folder"`
				Files  []change `json:"files"`
				More   int      `json:"notListed,omitempty"`
			}{w.trigger.Folder, changes[:n], len(changes) - n}
		})
	}
	return tx.PutArrival(ctx, arrival)
}

// report keeps one item in the inbox for as long as the files cannot be watched.
func (w *watch) report(ctx context.Context, problem string) error {
	if row, err := w.store.GetTrigger(ctx, w.schedule); err != nil || row.Problem == problem {
		return ignoreMissing(err)
	}
	return w.write(ctx, func(tx *store.Tx, row store.GetTriggerRow) error {
		notice := inbox.Entry{
			ID: store.NewID(), Schedule: w.schedule, Heading: cmp.Or(row.Name, w.trigger.Words()), Kind: wire.InboxFailure,
			Summary: "Changes are not being noticed: " + problem + ".",
		}
		err := cmp.Or(
			tx.DismissTriggerNotice(ctx, row.Notice),
			tx.SetTriggerProblem(ctx, store.SetTriggerProblemParams{Schedule: w.schedule, Problem: problem, Notice: notice.ID}),
		)
		if err != nil || problem == "" {
			return err
		}
		return inbox.Post(ctx, tx, notice)
	})
}

// write does nothing once the trigger has been edited, since another watch then takes over.
func (w *watch) write(ctx context.Context, change func(*store.Tx, store.GetTriggerRow) error) error {
	return w.store.Write(ctx, func(tx *store.Tx) error {
		row, err := tx.GetTrigger(ctx, w.schedule)
		if err != nil || string(row.Listens) != w.spec {
			return ignoreMissing(err)
		}
		return change(tx, row)
	})
}

func ignoreMissing(err error) error {
	if store.Missing(err) {
		return nil
	}
	return err
}
