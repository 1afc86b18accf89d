package menu

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"osmia/app/quit"
	"osmia/app/tray/notify"
	"osmia/core/client"
	"osmia/core/wire"
)

// downPause paces the look for a daemon that someone else starts.
const downPause = time.Second

// Watcher keeps the tray true to the daemon.
type Watcher struct {
	daemon   *client.Client
	notifier *notify.Notifier
	draw     func(Menu)
	news     *News
	start    chan struct{}

	mu      sync.Mutex
	board   *Board // nil while there is no daemon
	running string
}

// NewWatcher makes a watcher that calls draw, one call at a time, whenever the menu may have changed.
func NewWatcher(daemon *client.Client, notifier *notify.Notifier, draw func(Menu)) *Watcher {
	return &Watcher{daemon: daemon, notifier: notifier, draw: draw, news: NewNews(time.Now()), start: make(chan struct{}, 1)}
}

// StartDaemon asks for a daemon that is down to be started.
func (w *Watcher) StartDaemon() {
	select {
	case w.start <- struct{}{}:
	default:
	}
}

// Run starts the daemon and follows it, until the context ends or the data folder is deleted.
func (w *Watcher) Run(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go w.followClock(ctx)
	err := w.daemon.Start(ctx, client.StartOptions{})
	for ctx.Err() == nil {
		if err == nil {
			err = w.follow(ctx)
		}
		w.down(err)
		if err = w.awaitDaemon(ctx); errors.Is(err, errDeleted) {
			return
		}
	}
}

// follow outlasts crashes and restarts. It returns why there is no daemon any more.
func (w *Watcher) follow(ctx context.Context) error {
	overview, err := client.Persist(ctx, w.daemon, wire.GetOverview, wire.None{})
	if err != nil {
		return err
	}
	board := NewBoard(overview)
	// The stream opens with a ready event, which draws the overview.
	return w.daemon.Follow(ctx, wire.Follow{Cursor: overview.Cursor}, func(events []wire.Event) error {
		running, err := quit.Running(ctx, w.daemon)
		w.mu.Lock()
		board.Apply(events)
		w.board, w.running = board, running
		w.mu.Unlock()
		w.redraw()
		w.announce(ctx, board)
		return err
	})
}

func (w *Watcher) redraw() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.board != nil {
		menu := w.board.Menu(time.Now())
		menu.Running = w.running
		w.draw(menu)
	}
}

// followClock turns "tomorrow" into today.
func (w *Watcher) followClock(ctx context.Context) {
	for minute := time.Tick(time.Minute); ; {
		select {
		case <-ctx.Done():
			return
		case <-minute:
			w.redraw()
		}
	}
}

func (w *Watcher) announce(ctx context.Context, board *Board) {
	// A stuck notification server must not freeze the menu.
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	fresh, settled := w.news.Update(board)
	for _, id := range settled {
		w.notifier.Withdraw(ctx, id)
	}
	for _, notification := range fresh {
		if err := w.notifier.Show(ctx, notification); err != nil {
			slog.Warn("cannot show a notification", "error", err)
		}
	}
}

func (w *Watcher) down(cause error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.board = nil
	if errors.Is(cause, client.ErrStopped) || errors.Is(cause, context.Canceled) {
		w.draw(Down("Osmia is stopped"))
		return
	}
	slog.Error("the daemon is down", "error", cause)
	w.draw(Down("Osmia is down: " + cause.Error()))
}

var errDeleted = errors.New("the data folder was deleted")

func (w *Watcher) awaitDaemon(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.start:
			return w.daemon.Start(ctx, client.StartOptions{})
		case <-time.After(downPause):
		}
		if w.daemon.Running(ctx) {
			return nil
		}
		if _, err := os.Stat(w.daemon.Home.State()); err != nil {
			return errDeleted
		}
	}
}
