package terminal_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"osmia/core/platform"
	"osmia/core/testbed"
	"osmia/core/wire"
)

// desk is a running daemon with one thread.
type desk struct {
	*testbed.Bed
	t      *testing.T
	thread wire.Thread
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	d := desk{Bed: testbed.New(t), t: t}
	d.JSON(&d.thread, "thread", "new", "--dir", d.Dir, "--harness", "demo")
	return d
}

// open runs a script in a terminal, or for "", the login shell.
func (d desk) open(script string) (terminal wire.Terminal) {
	d.t.Helper()
	args := []string{"term", "new", d.thread.ID}
	if script != "" {
		args = append(args, "--", "bash", "-c", script)
	}
	d.JSON(&terminal, args...)
	return terminal
}

func (d desk) list() []wire.Terminal {
	return testbed.Call(d.Bed, wire.ListTerminals, wire.TerminalFilter{})
}

func (d desk) awaitScreen(id, text string) {
	d.t.Helper()
	d.Await(text+" on the screen", func() bool {
		return strings.Contains(testbed.Call(d.Bed, wire.ReadScreen, wire.ByID{ID: id}).Text, text)
	})
}

func (d desk) refuses(want string, args ...string) {
	d.t.Helper()
	if _, err := d.Output(d.t.Context(), args...); err == nil || !strings.Contains(err.Error(), want) {
		d.t.Errorf("%v: want %q, got %v", args, want, err)
	}
}

// process waits for a pid to be written to a file in the thread's folder.
func (d desk) process(name string) (process platform.Process) {
	d.t.Helper()
	d.Await(name, func() (ok bool) {
		text, _ := os.ReadFile(filepath.Join(d.Dir, name))
		pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		process, _, ok = platform.Inspect(pid)
		return ok
	})
	return process
}

func TestTheLoginShellOutlivesTheDaemon(t *testing.T) {
	d := newDesk(t)
	shell := d.open("")
	d.Run("term", "send", shell.ID[:6], `kept=$((6*7)); clear; shopt -q login_shell && echo "login $TERM $$ ${PWD##*/}"`, "--enter")
	d.awaitScreen(shell.ID, "login xterm-256color "+strconv.Itoa(shell.PID)+" project")
	d.Kill()
	d.Run("term", "send", shell.ID, "echo killed $kept", "--enter")
	d.Run("daemon", "restart")
	d.Run("term", "send", shell.ID, "echo restarted $kept", "--enter")
	d.awaitScreen(shell.ID, "restarted 42")
	if screen := d.Run("term", "screen", shell.ID); !strings.Contains(screen, "login xterm") || !strings.Contains(screen, "killed 42") {
		t.Errorf("the screen is %q", screen)
	}
	d.Run("term", "close", shell.ID)
	if history, _ := os.ReadFile(filepath.Join(d.User, ".bash_history")); !strings.Contains(string(history), "echo restarted") {
		t.Errorf("the shell saved this history: %q", history)
	}
}

func TestAnExitWhileTheDaemonIsAwayIsRecorded(t *testing.T) {
	d := newDesk(t)
	terminal := d.open(`trap 'echo last words; exit 7' USR1; echo $$ >pid; sleep 600 & wait`)
	program := d.process("pid")
	d.Kill()
	program.Signal(syscall.SIGUSR1)
	d.Await("the exit", func() bool { return !program.Alive() })
	d.Start()
	d.Await("its record", func() bool { return d.list()[0].Exit != nil })
	if exit, screen := *d.list()[0].Exit, d.Run("term", "screen", terminal.ID); exit != 7 || screen != "last words\n" {
		t.Errorf("exit %d, screen %q", exit, screen)
	}
	d.refuses("has exited", "term", "send", terminal.ID, "x")
}

// server leaves its session and its parent, and ignores the polite signals.
const server = `(perl -e 'use POSIX; setsid; $SIG{TERM} = $SIG{HUP} = "IGNORE"; open F, ">server"; print F $$; close F; sleep 600' &); sleep 600`

func TestNothingIsLeftRunning(t *testing.T) {
	for name, end := range map[string]func(desk, wire.Terminal){
		"close":   func(d desk, terminal wire.Terminal) { d.Run("term", "close", terminal.ID) },
		"archive": func(d desk, _ wire.Terminal) { d.Run("thread", "archive", d.thread.ID) },
		"delete":  func(d desk, _ wire.Terminal) { d.Run("thread", "delete", d.thread.ID, "--force") },
		"stop":    func(d desk, _ wire.Terminal) { d.Run("daemon", "stop") },
		"killed holder": func(d desk, terminal wire.Terminal) {
			_, parent, _ := platform.Inspect(terminal.PID)
			holder, _, _ := platform.Inspect(parent)
			holder.Signal(syscall.SIGKILL)
			d.Await("the terminal to go", func() bool { return len(d.list()) == 0 })
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			terminal := d.open(server)
			left := d.process("server")
			end(d, terminal)
			folders, _ := os.ReadDir(d.Home.State("terminals"))
			held := slices.ContainsFunc(d.Processes(), func(p testbed.Process) bool { return slices.Contains(p.Args, "holder") })
			if left.Alive() || held || len(folders) > 0 {
				t.Errorf("left: %v and %v", d.Processes(), folders)
			}
		})
	}
}

func TestBadInputSaysWhatToDo(t *testing.T) {
	d := newDesk(t)
	id := d.thread.ID
	d.refuses("give its path", "term", "new", id, "--", "no-such-program")
	d.refuses("such as 200x50", "term", "new", id, "--size", "0x9")
	d.refuses("goes after --", "term", "new", id, "vim")
	d.refuses("osmia term list", "term", "attach", "nothing")
	d.refuses("such as ctrl-q", "term", "attach", "nothing", "--detach-key", "q")
	if err := os.WriteFile(filepath.Join(d.Dir, "junk"), []byte{0, 1}, 0o700); err != nil {
		t.Fatal(err)
	}
	d.refuses("a program that you can run", "term", "new", id, "--", "./junk")
	if err := os.Rename(d.Dir, d.Dir+"-moved"); err != nil {
		t.Fatal(err)
	}
	d.Dir = d.User
	d.refuses("is missing", "term", "new", id)
	d.Run("thread", "archive", id)
	d.refuses("thread restore", "term", "new", id)
	if folders, _ := os.ReadDir(d.Home.State("terminals")); len(folders)+len(d.list()) > 0 {
		t.Errorf("left: %v and %v", folders, d.list())
	}
}
