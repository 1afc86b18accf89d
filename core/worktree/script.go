package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/terminal"
	"osmia/core/wire"
	"osmia/core/workspace"
)

const (
	maxOutput = 4 << 10
	// lastLook is the time to learn of a script that ended while no daemon was watching.
	lastLook = 2 * time.Second
)

func failed(row store.Worktree, problem, output string) store.Worktree {
	output = strings.TrimSpace(output)
	row.State, row.Problem, row.Output = wire.WorktreeFailed, problem, strings.ToValidUTF8(output[max(0, len(output)-maxOutput):], "")
	return row
}

// Begin starts the setup script in one of the thread's terminals, if the worktree waits for that.
func (w *Worktrees) Begin(id, thread string) error {
	defer w.Lock(id)()
	// When Attach saved a failure, there was no thread yet to report it in.
	if row, err := w.Store.GetWorktree(w.lifetime, id); err == nil && row.State == wire.WorktreeFailed {
		return w.commit(w.lifetime, row)
	}
	return w.begin(id, thread)
}

func (w *Worktrees) begin(id, thread string) error {
	ctx := w.lifetime
	row, err := w.Store.GetWorktree(ctx, id)
	if err != nil || row.State != wire.WorktreeSetup || row.Terminal != "" {
		return err
	}
	config, _ := workspace.ReadConfig(row.Source)
	row.Terminal, row.Deadline = store.NewID(), time.Now().Add(timeLimit(config)).UnixMilli()
	// With this committed first, a script that a reboot cuts short is reported and not run twice.
	if err := w.commit(ctx, row); err != nil {
		return err
	}
	if fault := w.run(ctx, row, terminal.Script{ID: row.Terminal, Thread: thread, Title: "Setup", Text: config.Scripts.Setup}); fault != nil {
		return w.commit(ctx, failed(row, "The setup script could not start.", fault.Error()))
	}
	w.background(id, func() error { return w.watch(row) })
	return nil
}

func (w *Worktrees) run(ctx context.Context, row store.Worktree, script terminal.Script) error {
	thread, err := w.Thread(ctx, script.Thread)
	if err == nil {
		thread.Dir = row.Dir
		script.Dir, script.Env = row.Dir, thread.Variables()
		_, err = w.Terminals.Run(ctx, script)
	}
	return err
}

// await waits for a script, and ends it at its deadline. Unless it succeeded, it says how it ended and what it printed.
func (w *Worktrees) await(id string, deadline int64) (ending, output string) {
	ctx, cancel := context.WithTimeout(w.lifetime, max(time.Until(time.UnixMilli(deadline)), lastLook))
	defer cancel()
	status, err := w.Terminals.Await(ctx, id)
	if err == nil && status == 0 {
		return "", ""
	}
	screen, _ := w.Terminals.Screen(w.lifetime, id)
	switch {
	case err == nil:
		return fmt.Sprintf("exited with status %d", status), screen.Text
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		_ = w.Terminals.Close(w.lifetime, id)
		return "ran past its setupTimeoutSeconds and was ended", screen.Text
	default:
		return "was interrupted", screen.Text
	}
}

// watch records how a setup ends, unless the owner has skipped it or begun another meanwhile.
func (w *Worktrees) watch(row store.Worktree) error {
	row.State = wire.WorktreeReady
	if ending, output := w.await(row.Terminal, row.Deadline); ending != "" {
		row = failed(row, "The setup script "+ending+".", output)
	}
	ctx := w.lifetime
	return w.Store.Write(ctx, func(tx *store.Tx) error {
		if now, err := tx.GetWorktree(ctx, row.ID); err == nil && now.State == wire.WorktreeSetup && now.Terminal == row.Terminal {
			return w.save(ctx, tx, row)
		} else if !store.Missing(err) {
			return cmp.Or(err, ctx.Err())
		}
		return nil
	})
}

// Retry sets a worktree up again, by the project file as it is now.
func (w *Worktrees) Retry(id, thread string) error {
	defer w.Lock(id)()
	ctx := w.lifetime
	row, err := w.present(ctx, id, thread)
	if err != nil {
		return err
	}
	if row.Untrusted {
		return Untrusted(thread)
	}
	if row.State == wire.WorktreeSetup {
		return wire.Errorf(wire.Conflict, "the setup is still running; wait for it, or end it with `osmia worktree skip %s`", thread)
	}
	w.closeSetup(ctx, row)
	if row.State == wire.WorktreeFailed {
		row = w.furnish(ctx, row)
	} else if config, err := workspace.ReadConfig(row.Source); config.Scripts.Setup == "" {
		return cmp.Or(err, error(wire.Errorf(wire.Invalid, "%s has no setup script; add scripts.setup to its .osmia.json", row.Source)))
	} else {
		row.State, row.Warning, row.Terminal = wire.WorktreeSetup, "", ""
	}
	if err := w.commit(ctx, row); err != nil {
		return err
	}
	return w.begin(id, thread)
}

// Skip lets prompts go on, and ends a setup that is still running.
func (w *Worktrees) Skip(ctx context.Context, id, thread string) error {
	defer w.Lock(id)()
	row, err := w.present(ctx, id, thread)
	if err != nil {
		return err
	}
	if row.State == wire.WorktreeSetup {
		w.closeSetup(ctx, row)
	}
	row.State, row.Problem, row.Warning, row.Output = wire.WorktreeReady, "", "", ""
	return w.commit(ctx, row)
}

func (w *Worktrees) closeSetup(ctx context.Context, row store.Worktree) {
	// It may have been closed already.
	_ = w.Terminals.Close(ctx, row.Terminal)
}

func (w *Worktrees) present(ctx context.Context, id, thread string) (store.Worktree, error) {
	row, err := w.Store.GetWorktree(ctx, id)
	if err == nil && !platform.Exists(filepath.Join(row.Root, ".git")) {
		err = Missing(thread)
	}
	return row, err
}

// Missing is the error for work in a worktree that has been removed by hand.
func Missing(thread string) error {
	return wire.Errorf(wire.Conflict, "the thread's worktree is missing; make it again with `osmia worktree remake %s`", thread)
}

// tearDown runs the teardown script, or waits for the one that an earlier daemon began.
func (w *Worktrees) tearDown(ctx context.Context, row store.Worktree, thread string) error {
	if row.Teardown == "" {
		config, _ := workspace.ReadConfig(row.Source)
		if config.Scripts.Teardown == "" || row.Untrusted || !platform.Exists(row.Dir) {
			return nil
		}
		row.Teardown, row.Deadline = store.NewID(), time.Now().Add(timeLimit(config)).UnixMilli()
		if err := w.setTeardown(ctx, row); err != nil {
			return err
		}
		if err := w.run(ctx, row, terminal.Script{ID: row.Teardown, Thread: thread, Title: "Teardown", Text: config.Scripts.Teardown}); err != nil {
			return err
		}
	}
	ending, output := w.await(row.Teardown, row.Deadline)
	if ending == "" {
		return nil
	}
	if output = strings.TrimSpace(output); output != "" {
		ending += fmt.Sprintf(" after printing %q", output[strings.LastIndexByte(output, '\n')+1:])
	}
	return wire.Errorf(wire.Conflict, "the teardown script %s, so the thread was only archived; mend the script, or delete the thread with --force", ending)
}

func (w *Worktrees) setTeardown(ctx context.Context, row store.Worktree) error {
	return w.Store.Write(ctx, func(tx *store.Tx) error {
		return tx.SetTeardown(ctx, store.SetTeardownParams{ID: row.ID, Teardown: row.Teardown, Deadline: row.Deadline})
	})
}
