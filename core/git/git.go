// Package git runs the system's git and reads its answers. It knows nothing of threads.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"osmia/core/platform"
	"osmia/core/wire"
)

// Git finds git in the owner's environment, where their credentials, hooks and LFS work.
type Git struct {
	Environ func(context.Context) ([]string, error)
}

// Repo runs git in one folder, which need not be a repository.
type Repo struct {
	Dir     string
	program string
	env     []string
}

// These would point git at another repository than the folder's.
var redirections = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"}

// At prepares to run git in dir.
func (g Git) At(ctx context.Context, dir string) (Repo, error) {
	env, err := g.Environ(ctx)
	if err != nil {
		return Repo{}, err
	}
	program, err := platform.LookPath(env, "git")
	if err != nil {
		return Repo{}, wire.Errorf(wire.Invalid, "git is not on your login shell's PATH; install it")
	}
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirections, name)
	})
	// Nobody can answer a prompt or an editor here, and a look must not take the lock that an agent's git needs.
	return Repo{Dir: dir, program: program, env: append(env, "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true", "GIT_OPTIONAL_LOCKS=0", "LANGUAGE=en")}, nil
}

// In is the same git in another folder.
func (r Repo) In(dir string) Repo {
	r.Dir = dir
	return r
}

// With adds NAME=value entries to git's environment.
func (r Repo) With(entries ...string) Repo {
	r.env = slices.Concat(r.env, entries)
	return r
}

// Unattended keeps git, ssh and credential helpers from opening a prompt that nobody may be there to answer.
func (r Repo) Unattended() Repo {
	return r.With("GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
}

// Command prepares git, for a caller that streams. Ending the context ends its hooks and helpers too.
func (r Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	// A repository's settings can name a program as its file monitor.
	command := exec.CommandContext(ctx, r.program, append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	command.Dir, command.Env = r.Dir, r.env
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// On SIGTERM git removes its lock files.
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGTERM) }
	command.WaitDelay = 2 * time.Second
	return command
}

// Feed runs git with that standard input and returns its output, even when it fails.
func (r Repo) Feed(ctx context.Context, input io.Reader, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	err := r.Pipe(ctx, input, &stdout, args...)
	return stdout.Bytes(), err
}

// Pipe is Feed for output that is too large to hold.
func (r Repo) Pipe(ctx context.Context, input io.Reader, output io.Writer, args ...string) error {
	var stderr bytes.Buffer
	command := r.Command(ctx, args...)
	command.Stdin, command.Stdout, command.Stderr = input, output, &stderr
	err := command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = cmp.Or(ctx.Err(), error(&Error{Status: exit.ExitCode(), Said: strings.TrimSpace(stderr.String())}))
	} else if errors.Is(err, exec.ErrWaitDelay) {
		// Git succeeded, and something that a hook left running holds its output open.
		err = nil
	} else if errors.Is(err, fs.ErrNotExist) && r.Stat(".") == nil {
		// Go blames the program.
		err = wire.Errorf(wire.NotFound, "the folder %s has gone", r.Dir)
	}
	return err
}

// Run runs git and returns its output, less the last line end.
func (r Repo) Run(ctx context.Context, args ...string) (string, error) {
	output, err := r.Feed(ctx, nil, args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

// Error is a run of git that failed.
type Error struct {
	Status int
	// Said is its standard error.
	Said string
}

func (e *Error) Error() string { return "git: " + cmp.Or(e.Said, "it failed and said nothing") }

// Exited reports whether err is a run of git that ended with that status.
func Exited(err error, status int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status == status
}

// Branch is the branch checked out in dir. It is empty outside a repository and on a detached head.
func Branch(ctx context.Context, dir string) string {
	command := exec.CommandContext(ctx, "git", "symbolic-ref", "--quiet", "--short", "HEAD")
	command.Dir = dir
	name, _ := command.Output()
	return strings.TrimSpace(string(name))
}
