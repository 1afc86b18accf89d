// Package holder is the small process that owns one child, an agent or a terminal's
// program, and outlives the daemon; and it is the daemon's way to find one again, talk
// to it and end all that stems from it. It may call platform.
package holder

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"osmia/core/platform"
)

// EnvHolder marks a holder and its descendants with the holder's folder.
const EnvHolder = "OSMIA_HOLDER"

// The files of a holder's folder, beside the journal's segments.
const (
	socketFile  = "holder.sock"
	originFile  = "origin.json"
	exitFile    = "exit.json"
	trackedFile = "tracked.jsonl"
)

// origin is the two processes that everything else stems from.
type origin struct {
	Holder platform.Process `json:"holder"`
	Child  platform.Process `json:"child"`
	// TTY is the device of a terminal.
	TTY string `json:"tty,omitempty"`
}

// Exit is how a child ended.
type Exit struct {
	// Lost means that the holder died without recording an exit.
	Lost bool `json:"-"`
	// Code is the exit status, or as in a shell, 128 plus the signal's number.
	Code   int    `json:"code"`
	Signal string `json:"signal,omitempty"`
	// Stderr is the end of an agent's standard error.
	Stderr string `json:"stderr,omitempty"`
}

// held is a running child, as a holder serves it.
type held interface {
	// serve talks to one client until it leaves.
	serve(conn *framed)
	// run returns once the holder has nothing left to do.
	run()
}

// Main is `osmia holder DIR`. It reads a Spec on standard input and reports on descriptor 3.
func Main(args []string) int {
	if len(args) != 1 || args[0] != os.Getenv(EnvHolder) {
		fmt.Fprintln(os.Stderr, "osmia: only the daemon starts a holder; see `osmia --help`")
		return 2
	}
	dir := args[0]
	syscall.CloseOnExec(3)
	report := os.NewFile(3, "report")
	listener, child, err := begin(dir)
	if err != nil {
		_, _ = report.WriteString(err.Error())
		return 1
	}
	_, _ = report.WriteString(ready)
	_ = report.Close()
	go accept(listener, child)
	go exitWhenDisowned(dir)
	child.run()
	return 0
}

func begin(dir string) (*net.UnixListener, held, error) {
	var spec Spec
	if err := json.NewDecoder(os.Stdin).Decode(&spec); err != nil {
		return nil, nil, fmt.Errorf("reading what to run: %w", err)
	}
	listener, err := platform.Listen(filepath.Join(dir, socketFile))
	if err != nil {
		return nil, nil, err
	}
	command := &exec.Cmd{Path: spec.Command[0], Args: spec.Command, Dir: spec.Dir, Env: append(spec.Env, EnvHolder+"="+dir)}
	var child held
	if spec.Terminal != nil {
		child, err = startTerminal(command, *spec.Terminal)
	} else {
		child, err = startAgent(dir, command)
	}
	if err != nil {
		return nil, nil, err
	}
	var began origin
	began.Holder, _, _ = platform.Inspect(os.Getpid())
	began.Child, _, _ = platform.Inspect(command.Process.Pid)
	// A quick child has ended by now, and leaves nothing but its pid to tell.
	began.Child.PID = command.Process.Pid
	if spec.Terminal != nil {
		began.TTY = command.Stdin.(*os.File).Name()
	}
	if err := writeJSON(dir, originFile, began); err != nil {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		return nil, nil, err
	}
	if spec.Tethered {
		child = &tethered{held: child, dir: dir}
	}
	return listener, child, nil
}

func accept(listener *net.UnixListener, child held) {
	for {
		socket, err := listener.Accept()
		if err != nil {
			time.Sleep(retryPause)
			continue
		}
		go func() {
			conn := newFramed(socket)
			defer func() { _ = conn.Close() }()
			if conn.send(frameHello, []byte{version}) == nil {
				child.serve(conn)
			}
		}()
	}
}

// exitWhenDisowned keeps a holder from living on where no daemon could ever find it.
func exitWhenDisowned(dir string) {
	for range time.Tick(time.Minute) {
		if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
			_ = Reap(dir)
			os.Exit(0)
		}
	}
}

// await waits for the child to end.
func await(command *exec.Cmd) Exit {
	_ = command.Wait()
	status, _ := command.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return Exit{Code: 128 + int(status.Signal()), Signal: status.Signal().String()}
	}
	return Exit{Code: status.ExitStatus()}
}

// retryPause is the wait for a full disk or journal to get room.
const retryPause = 100 * time.Millisecond

func recordExit(dir string, exit Exit) {
	for writeJSON(dir, exitFile, exit) != nil {
		time.Sleep(retryPause)
	}
}

func readExit(dir string) Exit {
	var exit Exit
	exit.Lost = readJSON(dir, exitFile, &exit) != nil
	return exit
}

func writeJSON(dir, name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), data, 0o600)
}

func readJSON(dir, name string, value any) error {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}
