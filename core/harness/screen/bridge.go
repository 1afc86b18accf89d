package screen

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"osmia/core/holder"
	"osmia/core/wire"
)

// glance is how often the bridge looks at a screen that is not at rest.
const glance = 40 * time.Millisecond

// Bridge watches the terminal whose holder has the folder args[0], until its program
// exits. It types nowhere else, so a prompt can never reach a shell.
func Bridge(args []string) error {
	if len(args) != 2 {
		return errors.New("the screen bridge needs a terminal's folder and a length of time")
	}
	quiet, err := time.ParseDuration(args[1])
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	orders := make(chan order)
	go func() {
		defer cancel()
		for in := json.NewDecoder(os.Stdin); ; {
			var next order
			if in.Decode(&next) != nil {
				return
			}
			orders <- next
		}
	}()
	view := awaitTerminal(ctx, args[0])
	if view == nil {
		return nil
	}
	defer func() { _ = view.Close() }()
	out := json.NewEncoder(os.Stdout)
	w := newWatcher(quiet, func(s sighting) { _ = out.Encode(s) }, func(keys string) {
		for piece := range slices.Chunk([]byte(keys), wire.MaxInput) {
			// A terminal that has gone shows in its updates.
			_ = view.Type(piece)
		}
	})
	w.lineLimit = func() int { return holder.LineLimit(args[0]) }
	follow(ctx, w, view, orders)
	return nil
}

// awaitTerminal polls, because the runner opens the terminal only once the bridge runs.
func awaitTerminal(ctx context.Context, dir string) *holder.View {
	for {
		if view, err := holder.OpenView(ctx, dir, holder.ViewOptions{From: -1, Passive: true}); err == nil {
			return view
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(glance):
		}
	}
}

func follow(ctx context.Context, w *watcher, view *holder.View, orders <-chan order) {
	updates := make(chan holder.Update)
	go func() {
		defer close(updates)
		for update, err := view.Next(); err == nil; update, err = view.Next() {
			update.Output = slices.Clone(update.Output)
			updates <- update
		}
	}()
	var look <-chan time.Time
	for {
		if look == nil && !w.idle() {
			look = time.After(glance)
		}
		select {
		case <-ctx.Done():
			return
		case <-look:
			look = nil
			w.look(time.Now())
		case next := <-orders:
			w.obey(next, time.Now())
		case update, open := <-updates:
			switch {
			case !open:
				w.finish(sighting{Saw: sawClosed})
				return
			case update.Exit != nil:
				w.finish(sighting{Saw: sawExit, Status: update.Exit.Code})
				return
			case update.Size != nil:
				w.resize(*update.Size)
			case len(update.Output) >= wire.OffsetSize:
				w.write(update.Output[wire.OffsetSize:], update.Replay)
				_ = view.Shown(int64(binary.BigEndian.Uint64(update.Output)))
			}
		}
	}
}
