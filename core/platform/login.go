package platform

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"
)

// loginLimit is how long a login shell may take to start.
const loginLimit = 60 * time.Second

// Login is the environment of the user's login shell, read in the background.
type Login struct {
	// ctx bounds every reading, since a reading outlives the call that began it.
	ctx     context.Context
	inherit bool
	limit   time.Duration

	mu      sync.Mutex
	done    chan struct{} // closed while no reading is under way
	env     []string
	problem string
}

// NewLogin begins to read the environment and returns at once. With inherit, it
// is this process's environment and no shell runs.
func NewLogin(ctx context.Context, inherit bool) *Login {
	return newLogin(ctx, inherit, loginLimit)
}

func newLogin(ctx context.Context, inherit bool, limit time.Duration) *Login {
	l := &Login{ctx: ctx, inherit: inherit, limit: limit, env: os.Environ(), done: make(chan struct{})}
	close(l.done)
	l.Refresh()
	return l
}

// Environ waits for the reading under way and returns a copy of the environment.
// If the shell failed, that is the last good reading, or else this process's environment.
func (l *Login) Environ(ctx context.Context) ([]string, error) {
	l.mu.Lock()
	done := l.done
	l.mu.Unlock()
	select {
	case <-done:
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for the login shell: %w", ctx.Err())
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.env), nil
}

// Problem says why the last reading failed, and what to do. It is empty otherwise, and never waits.
func (l *Login) Problem() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.problem
}

// Refresh begins another reading, unless one is under way, and returns at once.
func (l *Login) Refresh() {
	if l.inherit {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-l.done:
		l.done = make(chan struct{})
		go l.read()
	default:
	}
}

func (l *Login) read() {
	shell := Shell()
	env, err := shellEnviron(l.ctx, shell, l.limit)
	l.mu.Lock()
	defer l.mu.Unlock()
	defer close(l.done)
	if err != nil {
		l.problem = fmt.Sprintf("your login shell gave no environment (%v), so agents may lack your PATH and keys; "+
			"check that `%s -l -i -c env` finishes without asking anything, then run `osmia daemon restart`", err, shell)
		return
	}
	l.env, l.problem = env, ""
}
