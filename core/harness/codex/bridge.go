package codex

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"osmia/core/harness"
	"osmia/core/platform"
)

// What `osmia bridge codex` can be.
const (
	roleChat   = "chat"
	roleScreen = "screen"
	roleHook   = "hook"
)

// What the bridge adds to the server's protocol.
const (
	methodHook      = "osmia/hook"
	methodListening = "osmia/listening"
)

// bridge runs the server on pipes, and puts the hook's calls and the TUI on that one connection.
type bridge struct {
	driver, server lineWriter
	hooks          hooks
	// screen is nil in chat.
	screen *screen
}

// lineWriter keeps the lines of several goroutines whole.
type lineWriter struct {
	mutex sync.Mutex
	to    io.Writer
}

// write ignores a failure: the bridge ends with the server, and the server with its input.
func (w *lineWriter) write(line []byte) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	_, _ = w.to.Write(line)
}

func (w *lineWriter) send(message any) { w.write(harness.WriteJSON(message).Line) }

// envelope is enough of a message to route it.
type envelope struct {
	ID     json.RawMessage
	Method string
}

// runBridge takes ROLE SOCKET and, unless it is the hook, the server's command line.
func runBridge(args []string) error {
	if len(args) == 2 && args[0] == roleHook {
		return runHook(args[1])
	}
	if len(args) < 3 {
		return errors.New("usage: osmia bridge codex ROLE SOCKET COMMAND")
	}
	listener, err := platform.Listen(args[1])
	if err != nil {
		return fmt.Errorf("listening for Codex's hook: %w", err)
	}
	defer func() { _ = listener.Close() }()
	server := exec.Command(args[2], args[3:]...)
	server.Stderr = os.Stderr
	stdin, errIn := server.StdinPipe()
	stdout, errOut := server.StdoutPipe()
	b := &bridge{driver: lineWriter{to: os.Stdout}, server: lineWriter{to: stdin}}
	if args[0] == roleScreen {
		b.screen, err = openScreen(b)
	}
	if err := errors.Join(err, errIn, errOut); err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	go b.hooks.serve(listener, &b.driver)
	go func() {
		eachLine(os.Stdin, b.fromDriver)
		_ = stdin.Close()
	}()
	eachLine(stdout, b.fromServer)
	return exitAs(server)
}

// exitAs ends the bridge as the server ended, so that the runner can tell a failure from a kill.
func exitAs(server *exec.Cmd) error {
	err := server.Wait()
	if status, ok := server.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return syscall.Kill(os.Getpid(), syscall.SIGKILL)
	}
	if code := server.ProcessState.ExitCode(); code > 0 {
		os.Exit(code)
	}
	return err
}

func eachLine(from io.Reader, handle func([]byte)) {
	for lines := bufio.NewReaderSize(from, 64<<10); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		handle(line)
	}
}

func (b *bridge) fromDriver(line []byte) {
	if !b.hooks.answer(line) {
		b.server.write(line)
	}
}

func (b *bridge) fromServer(line []byte) {
	var e envelope
	if json.Unmarshal(line, &e) != nil {
		return
	}
	if b.screen != nil {
		b.screen.fromServer(e, line)
	}
	if e.Method != "" {
		b.driver.write(line)
		return
	}
	// A response is cut down to what the driver reads: the user's configuration can hold keys, and the journal is on disk.
	if m, _ := decode(line); isOwn(e.ID) || m.Result.Sandbox != nil {
		b.driver.send(object{"id": m.ID, "result": m.Result, "error": m.Error})
	}
}

func isOwn(id json.RawMessage) bool { return bytes.HasPrefix(id, []byte(`"`+ownID)) }
