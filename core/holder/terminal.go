package holder

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"

	"osmia/core/holder/tail"
	"osmia/core/platform"
)

// Size is a terminal's size in cells.
type Size = tail.Size

const (
	// maxTyped bounds the input that waits for a program to read it.
	maxTyped = 64 << 20
	// emulatorRest is how long an unused emulator is kept.
	emulatorRest = 5 * time.Second
	// nudgeTime lets a program see a size before it changes back.
	nudgeTime = 100 * time.Millisecond
)

// terminal is a child on a PTY, whose output goes to a tail in memory.
type terminal struct {
	command *exec.Cmd
	pty     *os.File
	// tty stays open, so that a program may close its end and open it again.
	tty   *os.File
	typed *input
	// moved tells the reader that a viewer took output or left.
	moved  signal
	exited chan struct{}
	rest   *time.Timer

	mutex sync.Mutex
	tail  *tail.Tail
	// viewers are in order of their last activity.
	viewers []*viewer
	exit    *Exit
}

func startTerminal(command *exec.Cmd, size Size) (*terminal, error) {
	master, tty, err := openPTY()
	if err != nil {
		return nil, err
	}
	t := &terminal{command: command, pty: master, tty: tty, typed: newInput(master, maxTyped), moved: newSignal(), exited: make(chan struct{})}
	t.tail = tail.New(size, t.passOn)
	t.rest = time.AfterFunc(emulatorRest, t.freeMemory)
	t.setSize(size)
	command.Stdin, command.Stdout, command.Stderr = tty, tty, tty
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	return t, command.Start()
}

// openPTY returns a master whose reads can be interrupted, which the library's cannot.
func openPTY() (master, tty *os.File, err error) {
	blocking, tty, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = blocking.Close() }()
	fd, err := syscall.Dup(int(blocking.Fd()))
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(fd)
	err = errors.Join(syscall.SetNonblock(fd, true), platform.EditAsUTF8(tty))
	return os.NewFile(uintptr(fd), "pty"), tty, err
}

// run never returns: the last screen stays readable until the terminal is closed.
func (t *terminal) run() {
	source := &output{file: t.pty}
	ended := make(chan Exit)
	go func() {
		exit := await(t.command)
		source.childExited()
		ended <- exit
	}()
	buffer := make([]byte, 16<<10)
	for {
		n, err := source.Read(buffer)
		if err != nil {
			break
		}
		t.mutex.Lock()
		t.tail.Write(buffer[:n])
		t.wakeViewers()
		t.awaitViewers()
		t.mutex.Unlock()
	}
	exit := <-ended
	t.mutex.Lock()
	t.tail.Flush()
	t.exit = &exit
	t.wakeViewers()
	t.mutex.Unlock()
	close(t.exited)
	select {}
}

// serve answers the one request that a connection begins with.
func (t *terminal) serve(conn *framed) {
	kind, payload, err := conn.receive(nil)
	if err != nil {
		return
	}
	switch kind {
	case frameView:
		var options ViewOptions
		if json.Unmarshal(payload, &options) == nil {
			t.serveViewer(conn, options)
		}
	case frameKeys:
		_ = conn.acknowledge(t.typed.add(payload))
	case frameScreen:
		_ = conn.send(frameScreen, []byte(t.text()))
	case frameExit:
		t.serveWatcher(conn)
	}
}

func (t *terminal) serveWatcher(conn *framed) {
	left := make(chan struct{})
	go func() {
		defer close(left)
		_, _, _ = conn.receive(nil)
	}()
	select {
	case <-t.exited:
		_ = conn.sendJSON(frameExit, t.exit)
		<-left
	case <-left:
	}
}

func (t *terminal) text() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.rest.Reset(emulatorRest)
	return t.tail.Text()
}

// answer replies to a query that no viewer will see.
func (t *terminal) answer(query []byte) {
	t.rest.Reset(emulatorRest)
	_ = t.typed.add(t.tail.Answer(query))
}

func (t *terminal) freeMemory() {
	t.mutex.Lock()
	t.tail.Rest()
	t.mutex.Unlock()
	debug.FreeOSMemory()
}

// resize reports whether the size changed.
func (t *terminal) resize(size Size) bool {
	if size.Cols <= 0 || size.Rows <= 0 || size == t.tail.Size() || t.exit != nil {
		return false
	}
	t.tail.Resize(size)
	t.setSize(size)
	t.wakeViewers()
	return true
}

// nudge makes a full-screen program draw everything again. Many ignore a signal that changes no size.
func (t *terminal) nudge() {
	size := t.tail.Size()
	t.setSize(Size{Cols: max(size.Cols-1, 1), Rows: size.Rows})
	time.AfterFunc(nudgeTime, func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.setSize(t.tail.Size())
	})
}

func (t *terminal) setSize(size Size) {
	_ = pty.Setsize(t.tty, &pty.Winsize{Cols: uint16(size.Cols), Rows: uint16(size.Rows)})
}
