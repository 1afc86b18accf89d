package conversation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"osmia/core/harness"
	"osmia/core/holder"
	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
	"osmia/core/workspace"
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
	if r.kind, err = r.Harnesses.Find(r.row.Conversation.Harness); err != nil {
		return err
	}
	r.process = &checkpoint{Driver: r.kind.NewDriver()}
	if err := json.Unmarshal(run.Checkpoint, r.process); err != nil {
		return fmt.Errorf("reading the runner's checkpoint: %w", err)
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
		state, err := json.Marshal(p)
		if err != nil {
			return err
		}
		r.also(func(ctx context.Context, tx *store.Tx) error {
			return tx.SaveRun(ctx, store.SaveRunParams{Conversation: r.id, Holder: p.Holder, Checkpoint: state})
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

// launch starts the harness. It is told nothing until its existence is committed,
// so a crash in between leaves only an idle stray for the next daemon to remove.
func (r *runner) launch(ctx context.Context) error {
	id := r.id + "-" + store.NewID()[:6]
	launch, spec, err := r.plan(ctx)
	if err == nil {
		err = holder.Start(ctx, r.Executable, r.holderDir(id), spec)
	}
	if err != nil {
		r.discardHolder(id)
		if ctx.Err() != nil || errors.Is(err, syscall.ENOSPC) {
			return err
		}
		return r.failStart(ctx, "The agent could not start: "+err.Error()+".")
	}
	r.process, r.dirty, r.stale = &checkpoint{Holder: id, Driver: r.kind.NewDriver(), Since: time.Now()}, true, true
	if err = r.apply(ctx, r.process.Driver.Start(launch)); err == nil {
		err = r.commit(ctx)
	}
	if err != nil {
		r.discardHolder(id)
		return err
	}
	return r.attach(ctx)
}

func (r *runner) plan(ctx context.Context) (launch harness.Launch, spec holder.Spec, err error) {
	c, folders := r.row.Conversation, r.row.Thread.Folders
	if r.kind, err = r.Harnesses.Find(c.Harness); err != nil {
		return launch, spec, err
	}
	if err := workspace.CheckFolder(folders[0]); err != nil {
		return launch, spec, err
	}
	env, err := r.Environ(ctx)
	if err != nil {
		return launch, spec, err
	}
	current, _ := r.Settings()
	program, err := r.kind.Locate(env, current.Commands[c.Harness])
	if err != nil {
		return launch, spec, err
	}
	own := map[string]string{platform.EnvHome: string(r.Home), platform.EnvToken: c.Token}
	launch = harness.Launch{Program: program, Osmia: r.Executable, Folders: folders, Options: harness.Options{Model: c.Model}, Session: c.Session, Tools: harness.ToolServer{
		Name: "osmia", Command: []string{r.Executable, "mcp"}, Env: own, Tools: r.Tools,
	}}
	args, extra := r.kind.Command(launch)
	for name, value := range own {
		extra = append(extra, name+"="+value)
	}
	// An agent can call `osmia` even where the owner has not installed it.
	extra = append(extra, "PWD="+folders[0], "PATH="+platform.Getenv(env, "PATH")+string(os.PathListSeparator)+filepath.Dir(r.Executable))
	return launch, holder.Spec{Command: args, Dir: folders[0], Env: append(env, extra...)}, nil
}

// failStart fails the prompt that was waiting for the harness, if one was.
func (r *runner) failStart(ctx context.Context, reason string) error {
	next, err := r.Store.NextPrompt(ctx, r.id)
	if err == nil {
		r.drop(next, wire.TurnFailed, reason)
	} else if !store.Missing(err) {
		return err
	}
	return nil
}

// exited accounts for everything that was open when the journal ended.
func (r *runner) exited(ctx context.Context) error {
	if err := r.journal.failure(); err != nil {
		return err
	}
	p, exit := r.process, r.link.Exit()
	if err := holder.Reap(r.holderDir(p.Holder)); err != nil {
		return err
	}
	end := p.Ending
	if end == nil {
		end = r.explain(exit)
	}
	p.Background = 0
	switch {
	case p.Turn != nil:
		r.endTurn(ctx, harness.Ended{Outcome: end.Outcome, Reason: end.Reason}, wire.DeliveryUnknown)
	case !p.Ready:
		if r.falseStarts++; end.Outcome == wire.TurnFailed || r.falseStarts > maxFalseStarts {
			r.falseStarts = 0
			if err := r.failStart(ctx, end.Reason); err != nil {
				return err
			}
		}
	case p.Ending == nil && exit.Code != 0 && !exit.Lost:
		r.note(end.Reason + " The next prompt resumes it.")
	}
	r.closeOpen(false)
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.DeleteRun(ctx, r.id) })
	r.detach()
	r.process, r.stale = nil, true
	if err := r.commit(ctx); err != nil {
		return err
	}
	return os.RemoveAll(r.holderDir(p.Holder))
}

func (r *runner) explain(exit holder.Exit) *ending {
	said := ""
	if words := strings.TrimSpace(exit.Stderr); words != "" {
		said = " It said: " + words[runeStart(words, max(0, len(words)-1000)):]
	}
	switch {
	case exit.Lost:
		return &ending{wire.TurnInterrupted, "The process that held " + r.kind.Label + " was killed, or the machine restarted."}
	case exit.Signal != "":
		return &ending{wire.TurnInterrupted, fmt.Sprintf("%s was ended by a signal (%s).%s", r.kind.Label, exit.Signal, said)}
	default:
		return &ending{wire.TurnFailed, fmt.Sprintf("%s exited with status %d.%s", r.kind.Label, exit.Code, said)}
	}
}

// abandon drops the process of a conversation that no longer exists.
func (r *runner) abandon() {
	if r.process != nil {
		r.detach()
		r.discardHolder(r.process.Holder)
		r.process = nil
	}
}
