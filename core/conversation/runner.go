package conversation

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"osmia/core/harness"
	"osmia/core/holder"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// maxBatch bounds the lines behind one commit, so that a flood cannot starve a Stop.
	maxBatch = 512
	// trimEvery is how much of the journal is read between trims.
	trimEvery = 8 << 20
)

// errRaced means that the store changed under a runner, which should look again at once.
var errRaced = errors.New("the queue changed")

// runner takes one conversation's prompts to its harness and its harness's words to the log.
type runner struct {
	*Engine
	id   string
	box  *mailbox
	view *Live
	kind harness.Harness
	// row is the conversation as the store last had it.
	row store.GetConversationRow

	// process is nil while the conversation is parked.
	process *checkpoint
	link    *holder.Link
	journal *journal
	trimmed int64
	reaped  bool

	// effects are the writes that go with the next checkpoint, and dirty asks for one even without any.
	effects []effect
	dirty   bool
	// stale means that the store should be looked at again.
	stale    bool
	deadline time.Time
	// shoot is the snapshots that the next prompt is waiting for.
	shoot *shoot
	// inherited is the turn that was running when this runner took over.
	inherited *turn
	// stepped says that a tool call has ended since the turn's budgets were checked.
	stepped bool
	// falseStarts counts the processes in a row that were killed before they were ready.
	falseStarts int
}

type effect func(context.Context, *store.Tx) error

// supervise rebuilds the runner from the store after any failure.
func (e *Engine) supervise(ctx context.Context, id string, box *mailbox) {
	defer e.setFault(id, nil)
	for pause := 50 * time.Millisecond; ; {
		r := &runner{Engine: e, id: id, box: box, view: e.Live(id), stale: true}
		err := r.run(ctx)
		r.detach()
		if err == nil || ctx.Err() != nil {
			return
		}
		// A tab that was closed under its runner fails the runner's next commit.
		if _, gone := e.Store.GetConversation(ctx, id); errors.Is(err, errRaced) || store.Missing(gone) {
			continue
		}
		slog.Error("a conversation is held up", "conversation", id, "error", err)
		e.setFault(id, err)
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
			pause = min(2*pause, 2*time.Second)
		}
		if e.orders(box) {
			return
		}
	}
}

func (r *runner) run(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the runner panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := r.reattach(ctx); err != nil {
		return err
	}
	var committed <-chan struct{}
	for {
		for r.stale {
			r.stale, committed = false, r.Store.Commits.Next()
			if err := r.reconcile(ctx); err != nil {
				return err
			}
			if err := r.settle(ctx); err != nil {
				return err
			}
			r.setFault(r.id, nil)
		}
		if r.process == nil && r.deadline.IsZero() {
			if r.retire(r.id, r.box) {
				return nil
			}
			r.stale = true
			continue
		}
		if err := r.await(ctx, committed); err != nil {
			return err
		}
		if err := r.settle(ctx); err != nil {
			return err
		}
	}
}

// await waits for the harness to speak or for a reason to look at the store.
func (r *runner) await(ctx context.Context, committed <-chan struct{}) error {
	// Any commit could settle an open question, or be the end of a TUI.
	if p := r.process; p == nil || len(p.Asked) == 0 && !p.Shown {
		committed = nil
	}
	var lines <-chan line
	if r.journal != nil {
		lines = r.journal.lines
	}
	var alarm <-chan time.Time
	if !r.deadline.IsZero() {
		alarm = time.After(time.Until(r.deadline))
	}
	select {
	case next, open := <-lines:
		if !open {
			return r.exited(ctx)
		}
		return r.readBatch(ctx, next)
	case <-ctx.Done():
		return ctx.Err()
	case <-r.box.nudged:
	case <-committed:
	case <-alarm:
	}
	r.stale = true
	return nil
}

func (r *runner) readBatch(ctx context.Context, next line) error {
	for count := 1; ; count++ {
		r.process.Offset += next.size
		if err := r.apply(ctx, r.interpret(next)); err != nil {
			return err
		}
		if count == maxBatch || len(r.journal.lines) == 0 {
			return nil
		}
		next = <-r.journal.lines
	}
}

// interpret keeps one bad line from wedging the conversation.
func (r *runner) interpret(next line) (events []harness.Event) {
	if next.data == nil {
		return []harness.Event{harness.Notice{Text: fmt.Sprintf("%s sent a message of over %d MiB, which was skipped.", r.kind.Label, maxLine>>20)}}
	}
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a driver panicked on a line", "conversation", r.id, "cause", cause, "stack", string(debug.Stack()))
		}
	}()
	return r.process.Driver.Read(next.data)
}

func (r *runner) also(f effect) { r.effects = append(r.effects, f) }

// settle commits what has been decided and only then lets it be seen or sent.
func (r *runner) settle(ctx context.Context) error {
	p := r.process
	trim := p != nil && p.Offset-r.trimmed >= trimEvery
	if r.dirty || trim || len(r.effects) > 0 {
		if err := r.commit(ctx); err != nil {
			return err
		}
	}
	if p == nil {
		r.view.show(nil)
		return nil
	}
	if trim {
		r.trimmed = p.Offset
		if err := unlessGone(r.link.Trim(p.Offset)); err != nil {
			return err
		}
	}
	for _, w := range p.Outbox {
		if err := unlessGone(r.link.Send(w.Seq, w.Line)); err != nil {
			return err
		}
	}
	p.Outbox = nil
	items := make([]wire.Item, len(p.Open))
	for i, open := range p.Open {
		items[i] = open.current()
	}
	r.view.show(items)
	if err := r.openScreen(ctx); err != nil {
		return err
	}
	if p.Ending != nil && !r.reaped && !r.dirty {
		r.reaped = true
		// What this cannot end is reported once the journal has ended.
		_ = holder.Reap(r.holderDir(p.Holder))
	}
	return nil
}

// unlessGone ignores a holder's death, which the end of its journal reports in order.
func unlessGone(err error) error {
	if errors.Is(err, holder.ErrGone) {
		return nil
	}
	return err
}

func (r *runner) detach() {
	if r.link == nil {
		return
	}
	_ = r.link.Close()
	for range r.journal.lines { // Draining lets the reader end.
	}
	r.link, r.journal = nil, nil
}
