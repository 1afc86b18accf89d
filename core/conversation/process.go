package conversation

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"osmia/core/harness"
	"osmia/core/holder"
	"osmia/core/store"
	"osmia/core/wire"
)

const maxFalseStarts = 3

// reattach picks up the conversation's process where the last commit left it.
func (r *runner) reattach(ctx context.Context) (err error) {
	run, err := r.Store.GetRun(ctx, r.id)
	if store.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if r.row, err = r.Store.GetConversation(ctx, r.id); err != nil {
		return err
	}
	var unknown error
	if r.kind, unknown = r.Harnesses().Find(run.Harness); unknown != nil {
		r.kind = harness.Removed(run.Harness)
	}
	r.process = &checkpoint{Driver: r.kind.NewDriver()}
	if err := json.Unmarshal(run.Checkpoint, r.process); err != nil {
		return fmt.Errorf("reading the runner's checkpoint: %w", err)
	}
	r.inherited = r.process.Turn
	if unknown != nil {
		r.end(wire.TurnInterrupted, "Its harness was removed from the settings.")
	}
	return r.attach(ctx)
}

func (r *runner) attach(ctx context.Context) error {
	link, err := holder.Attach(ctx, r.holderDir(r.process.Holder), r.process.Offset)
	if err != nil {
		return fmt.Errorf("attaching to the harness: %w", err)
	}
	r.link, r.journal, r.trimmed, r.reaped = link, readJournal(link, maxLine), r.process.Offset, false
	return nil
}

// commit stores the effects together with the checkpoint that accounts for them.
func (r *runner) commit(ctx context.Context) error {
	if p := r.process; p != nil {
		r.billTurn()
		state, err := json.Marshal(p)
		if err != nil {
			return err
		}
		r.also(func(ctx context.Context, tx *store.Tx) error {
			return tx.SaveRun(ctx, store.SaveRunParams{Conversation: r.id, Holder: p.Holder, Harness: r.kind.Name, Checkpoint: state})
		})
	}
	effects := r.effects
	r.effects, r.dirty = nil, false
	return r.Store.Write(ctx, func(tx *store.Tx) error {
		for _, f := range effects {
			if err := f(ctx, tx); err != nil {
				return err
			}
		}
		return nil
	})
}

// exited accounts for everything that was open when the journal ended.
func (r *runner) exited(ctx context.Context) error {
	if err := r.journal.failure(); err != nil {
		return err
	}
	p, exit := r.process, r.link.Exit()
	if err := holder.Reap(r.holderDir(p.Holder)); err != nil {
		r.note("Not everything that " + r.kind.Label + " started could be ended: " + err.Error() + ".")
	}
	if p.Screen {
		if err := r.Terminals.CloseAgent(ctx, p.Holder); err != nil {
			return err
		}
	}
	if !p.Left.IsZero() {
		r.end(wire.TurnStopped, "The terminal was closed.")
	}
	end := cmp.Or(p.Ending, explainExit(r.kind, exit))
	p.Background = 0
	switch {
	case p.Turn != nil:
		p.Turn.Unwatched = exit.Lost && p.Turn == r.inherited
		r.endTurn(ctx, harness.Ended{Outcome: end.Outcome, Reason: end.Reason}, wire.DeliveryUnknown)
	case !p.Ready:
		if r.falseStarts++; end.Outcome == wire.TurnFailed || r.falseStarts > maxFalseStarts {
			r.falseStarts = 0
			if err := r.failStart(ctx, r.blameVersion(ctx, end.Reason)); err != nil {
				return err
			}
		}
	case p.Ending == nil && exit.Code != 0 && !exit.Lost:
		r.note(end.Reason + " The next prompt resumes it.")
	}
	r.loseSteers(*end)
	r.closeOpen(false)
	if p.Screen && p.Ready {
		r.screenGone(r.kind, p.Generation)
	}
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.DeleteRun(ctx, r.id) })
	r.billTurn()
	r.detach()
	r.process, r.stale = nil, true
	if err := r.commit(ctx); err != nil {
		return err
	}
	return os.RemoveAll(r.holderDir(p.Holder))
}

func lastWords(output string) string {
	if output = strings.TrimSpace(output); output == "" {
		return ""
	}
	return " It said: " + output[runeStart(output, max(0, len(output)-1000)):]
}

func explainExit(kind harness.Harness, exit holder.Exit) *ending {
	said := lastWords(exit.Stderr)
	switch {
	case exit.Lost:
		return &ending{wire.TurnInterrupted, "The process that held " + kind.Label + " was killed, or the machine restarted."}
	case exit.Signal != "":
		return &ending{wire.TurnInterrupted, fmt.Sprintf("%s was ended by a signal (%s).%s", kind.Label, exit.Signal, said)}
	default:
		return &ending{wire.TurnFailed, fmt.Sprintf("%s exited with status %d.%s", kind.Label, exit.Code, said)}
	}
}

// abandon drops the process of a conversation that no longer exists.
func (r *runner) abandon(ctx context.Context) {
	r.slots.Leave(r.id)
	if r.process != nil {
		r.detach()
		r.discardHolder(ctx, r.process.Holder)
		r.process = nil
	}
}
