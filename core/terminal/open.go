package terminal

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/git"
	"osmia/core/holder"
	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
)

// maxOpen stays well below the 511 PTYs that macOS has for all programs together.
const maxOpen = 200

// Open runs a command, or else the login shell, in one of a thread's folders.
func (t *Terminals) Open(ctx context.Context, thread wire.Thread, in wire.NewTerminal) (wire.Terminal, error) {
	spec, err := t.specFor(ctx, thread, in)
	if err != nil {
		return wire.Terminal{}, err
	}
	return t.launch(ctx, rowFor(thread, spec, filepath.Base(spec.Command[0])), spec, false)
}

func (t *Terminals) specFor(ctx context.Context, thread wire.Thread, in wire.NewTerminal) (holder.Spec, error) {
	if err := admit(ctx, t.config.Store.Queries, thread.ID, false); err != nil {
		return holder.Spec{}, err
	}
	dir, err := thread.Pick(in.Folder)
	if err != nil {
		return holder.Spec{}, err
	}
	spec, err := t.spec(ctx, dir, in)
	if dir != thread.Dir {
		// A granted folder is used as it is, on a branch of its own.
		thread.Dir, thread.Branch, thread.Worktree = dir, git.Branch(ctx, dir), nil
	}
	spec.Env = append(spec.Env, thread.Variables()...)
	return spec, err
}

// rowFor names the folder in the title, unless it is the thread's own.
func rowFor(thread wire.Thread, spec holder.Spec, title string) store.Terminal {
	if spec.Dir != thread.Dir {
		title += " · " + filepath.Base(spec.Dir)
	}
	return store.Terminal{ID: store.NewID(), Thread: thread.ID, Title: title}
}

func (t *Terminals) launch(ctx context.Context, row store.Terminal, spec holder.Spec, evenArchived bool) (wire.Terminal, error) {
	if err := t.start(ctx, &row, spec, evenArchived); err != nil {
		report(row.ID, t.end(row.ID))
		return wire.Terminal{}, err
	}
	t.watchers.Go(func() { t.watch(row) })
	return describe(row), nil
}

func (t *Terminals) start(ctx context.Context, row *store.Terminal, spec holder.Spec, evenArchived bool) error {
	if err := holder.Start(ctx, t.config.Executable, t.dir(row.ID), spec); err != nil {
		return wire.Errorf(wire.Invalid, "%v; check that it is a program that you can run, and that the disk has room", err)
	}
	pid, err := holder.ChildPID(t.dir(row.ID))
	if err != nil {
		return err
	}
	row.PID = int64(pid)
	return t.config.Store.Write(ctx, func(tx *store.Tx) error {
		// The thread may have been archived while the holder started.
		if err := admit(ctx, tx.Queries, row.Thread, evenArchived); err != nil {
			return err
		}
		return tx.AddTerminal(ctx, store.AddTerminalParams{ID: row.ID, Thread: row.Thread, Conversation: row.Conversation, Title: row.Title, PID: row.PID})
	})
}

func admit(ctx context.Context, queries *store.Queries, threadID string, evenArchived bool) error {
	room, err := queries.TerminalRoom(ctx, threadID)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return wire.Errorf(wire.NotFound, "the thread has been deleted; see `osmia thread list`")
	case err != nil:
		return err
	case room.Archived && !evenArchived:
		return wire.Errorf(wire.Conflict, "the thread is archived; bring it back with `osmia thread restore %s`", threadID)
	case room.Terminals >= maxOpen:
		return wire.Errorf(wire.Conflict, "%d terminals are open, which is the limit; close one with `osmia term close`", maxOpen)
	}
	return nil
}

func (t *Terminals) spec(ctx context.Context, dir string, in wire.NewTerminal) (holder.Spec, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return holder.Spec{}, wire.Errorf(wire.Invalid, "the thread's folder %s is missing; put it back, or start a thread in another folder", dir)
	}
	env, err := t.config.Environ(ctx)
	if err != nil {
		return holder.Spec{}, err
	}
	command := slices.Clone(in.Command)
	if len(command) == 0 {
		command = []string{cmp.Or(platform.Getenv(env, "SHELL"), platform.Shell()), "-l"}
	}
	program := command[0]
	if strings.Contains(program, "/") && !filepath.IsAbs(program) && !strings.HasPrefix(program, "~/") {
		program = filepath.Join(dir, program)
	}
	if command[0], err = platform.LookPath(env, program); err != nil {
		return holder.Spec{}, wire.Errorf(wire.Invalid, "cannot find a program called %q; give its path, or put it on your login shell's PATH", program)
	}
	size := Size(cmp.Or(in.Cols, 80), cmp.Or(in.Rows, 24))
	return holder.Spec{Command: command, Dir: dir, Env: t.environment(env, dir), Terminal: &size}, nil
}

// environment describes this terminal, in place of the one that the daemon may have been started from.
func (t *Terminals) environment(env []string, dir string) []string {
	env = slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"COLUMNS", "LINES", "TMUX", "TMUX_PANE", "STY", "TERM_PROGRAM_VERSION", "TERM_SESSION_ID", platform.EnvToken}, name)
	})
	// A program started from the Dock has no locale, and shells would garble all but ASCII.
	if platform.Getenv(env, "LANG") == "" {
		env = append(env, "LANG="+platform.UTF8Locale)
	}
	return append(env, "TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=Osmia", "PWD="+dir, platform.EnvHome+"="+string(t.config.Home))
}
