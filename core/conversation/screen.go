package conversation

import (
	"cmp"
	"context"
	"time"

	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/terminal"
	"osmia/core/wire"
)

// leaveGrace is how long a process has to report the last of what happened in its TUI.
const leaveGrace = 5 * time.Second

// ShowView switches between the chat and the harness's own TUI. The runner ends one
// process before it starts the other, so two never write one session.
func (e *Engine) ShowView(ctx context.Context, in wire.ViewChange) (wire.Conversation, error) {
	catalog, thread := e.Harnesses(), ""
	var kind harness.Harness
	tab, err := e.changeTab(ctx, in.Target, func(tx *store.Tx, row store.GetConversationRow) (err error) {
		c := row.Conversation
		if kind, err = catalog.Usable(c.Harness); err != nil && in.View == wire.ViewTerminal {
			return err
		}
		thread = row.Thread.ID
		switch {
		case in.View == wire.ViewChat:
			return tx.SetView(ctx, in.View, c.ID)
		case kind.OnScreen:
			tx.After(func() { e.nudge(c.ID, true) })
			return cmp.Or(CheckOpen(thread, row.Thread.Archived), tx.SetWait(ctx, store.SetWaitParams{ID: c.ID}))
		case c.Showing == in.View:
			return nil
		case !kind.Can.Terminal:
			return lacks(kind, "terminal view")
		case c.Brief != "":
			return wire.Errorf(wire.Conflict, "a brief is waiting to go to %s; send one prompt from the chat first", kind.Label)
		}
		return cmp.Or(CheckOpen(thread, row.Thread.Archived), checkBetweenTurns(c), tx.SetView(ctx, in.View, c.ID))
	})
	if err != nil || kind.OnScreen && in.View == wire.ViewChat {
		return tab, err
	}
	err = e.Store.Await(ctx, func() (_ bool, err error) {
		if tab, err = e.tab(ctx, thread, tab.ID); err != nil || in.View == wire.ViewChat {
			return tab.Terminal == "" || tab.View != in.View, err
		}
		if kind.OnScreen && tab.Wait != nil || !kind.OnScreen && tab.View == wire.ViewChat {
			return false, e.whyNoScreen(ctx, wire.Target{Thread: thread, Tab: tab.ID})
		}
		return tab.Terminal != "", nil
	})
	return tab, err
}

func (e *Engine) whyNoScreen(ctx context.Context, target wire.Target) error {
	page, err := e.ReadLog(ctx, wire.LogQuery{Target: target, Limit: 1})
	if err == nil && len(page.Items) > 0 && page.Items[0].Kind == wire.KindNotice {
		return wire.Errorf(wire.Conflict, "%s", page.Items[0].Text)
	}
	return cmp.Or[error](err, wire.Errorf(wire.Conflict, "the terminal closed as it opened; run the harness by hand to see why"))
}

func (r *runner) wantsScreen(kind harness.Harness) bool {
	return kind.OnScreen || r.row.Conversation.Showing == wire.ViewTerminal
}

// openScreen runs the TUI that the driver asked for. It has the same id as the process's holder.
func (r *runner) openScreen(ctx context.Context) error {
	p := r.process
	if p.Show == nil || p.Shown || p.Ending != nil {
		return nil
	}
	env, err := r.Environ(ctx)
	if err != nil {
		return err
	}
	thread := r.row.Thread
	err = r.Terminals.OpenAgent(ctx, terminal.Agent{
		ID: p.Holder, Conversation: r.id, Title: r.kind.Label, Thread: wire.Thread{ID: thread.ID, Dir: thread.Folders[0]},
		Terminal: wire.NewTerminal{Command: p.Show.Command, Cols: 120, Rows: 36},
		Env:      append(r.agentEnv(env, r.row.Conversation.Token), p.Show.Env...),
	})
	if wire.Is(err, wire.Invalid) || wire.Is(err, wire.Conflict) {
		r.note("The terminal could not open: " + err.Error() + ".")
		r.end(wire.TurnFailed, err.Error())
	} else if err != nil {
		return err
	}
	p.Shown, r.dirty, r.stale = true, true, true
	return nil
}

// watchScreen winds the process up once its TUI has ended or is no longer wanted, and reports whether it has.
func (r *runner) watchScreen(ctx context.Context) (bool, error) {
	p := r.process
	if !p.Shown {
		return false, nil
	}
	leaver, lingers := p.Driver.(harness.Leaver)
	if p.Left.IsZero() {
		row, err := r.Store.GetTerminal(ctx, p.Holder)
		if err != nil && !store.Missing(err) {
			return false, err
		}
		if err == nil && !row.Exit.Valid && r.wantsScreen(r.kind) {
			return false, nil
		}
		if row.Exit.Int64 != 0 && !r.kind.OnScreen {
			screen, _ := r.Terminals.Screen(ctx, p.Holder)
			r.note(r.kind.Label + " ended with an error in its terminal." + lastWords(screen.Text))
		}
		p.Left, r.dirty = time.Now(), true
		// A program that has exited keeps its screen until the process has read it.
		if !row.Exit.Valid {
			err = r.Terminals.CloseAgent(ctx, p.Holder)
		}
		if err == nil && lingers {
			err = r.apply(ctx, leaver.Leave())
		}
		if err != nil {
			return false, err
		}
	}
	if !lingers || r.due(p.Left.Add(leaveGrace)) {
		r.end(wire.TurnStopped, "The terminal was closed.")
	}
	return true, nil
}

// screenGone goes back to the chat or, for a terminal program, holds the queue:
// there is nothing left to type a prompt into.
func (r *runner) screenGone(kind harness.Harness, generation int64) {
	r.also(func(ctx context.Context, tx *store.Tx) error {
		row, err := tx.GetConversation(ctx, r.id)
		if err != nil || row.Conversation.Generation != generation {
			return cmp.Or(err, tx.SetAttention(ctx, false, r.id))
		}
		if kind.OnScreen {
			err = tx.SetWait(ctx, store.SetWaitParams{ID: r.id, WaitFor: wire.ForRestart})
		}
		return cmp.Or(err, tx.SetAttention(ctx, false, r.id), tx.SetView(ctx, wire.ViewChat, r.id))
	})
}

// typed logs a prompt that the owner entered in the TUI.
func (r *runner) typed(text string) {
	id := store.NewID()
	ceiling := r.ceilingFor(wire.ModeFull)
	r.row.Conversation.Ceiling = ceiling
	r.also(func(ctx context.Context, tx *store.Tx) error {
		row, err := tx.GetConversation(ctx, r.id)
		if err != nil {
			return err
		}
		_, err = insertPrompt(ctx, tx, row, id, Submission{Text: text, Origin: wire.FromTerminal, Ceiling: wire.ModeFull}, nil)
		return cmp.Or(err, markPrompt(ctx, tx, row.Conversation, id), tx.SetLatest(ctx, store.SetLatestParams{ID: r.id, Ceiling: ceiling, Lineage: store.Encode(wire.Lineage{})}))
	})
	r.join(r.workFor(id, wire.FromTerminal, nil))
}
