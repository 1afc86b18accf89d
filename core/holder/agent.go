package holder

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
)

const stderrKept = 4 << 10

// agent is a child on pipes, whose output goes to the journal.
type agent struct {
	dir            string
	command        *exec.Cmd
	stdin          *input
	stdout, stderr *output

	mutex   sync.Mutex
	lastSeq uint64
	readers map[signal]struct{}
}

func startAgent(dir string, command *exec.Cmd) (*agent, error) {
	stdin, errIn := command.StdinPipe()
	stdout, stdoutEnd, errOut := os.Pipe()
	stderr, stderrEnd, errErr := os.Pipe()
	if err := errors.Join(errIn, errOut, errErr); err != nil {
		return nil, err
	}
	defer func() { _, _ = stdoutEnd.Close(), stderrEnd.Close() }()
	command.Stdout, command.Stderr = stdoutEnd, stderrEnd
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return &agent{
		dir: dir, command: command, readers: map[signal]struct{}{},
		stdin: newInput(stdin, maxFrame), stdout: &output{file: stdout}, stderr: &output{file: stderr},
	}, command.Start()
}

func (a *agent) run() {
	var copies sync.WaitGroup
	var stderr lastBytes
	copies.Go(func() { _, _ = io.Copy(&journal{dir: a.dir, grown: a.wakeReaders}, a.stdout) })
	copies.Go(func() { _, _ = io.Copy(&stderr, a.stderr) })
	exit := await(a.command)
	a.stdout.childExited()
	a.stderr.childExited()
	copies.Wait()
	exit.Stderr = strings.ToValidUTF8(string(stderr), "")
	// Orphans that dropped the mark are known only by this holder's session, which ends here.
	_, _, _ = track(a.dir)
	recordExit(a.dir, exit)
}

func (a *agent) serve(conn *framed) {
	grown := newSignal()
	a.mutex.Lock()
	a.readers[grown] = struct{}{}
	a.mutex.Unlock()
	defer func() {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		delete(a.readers, grown)
		close(grown)
	}()
	// The reader may have looked at the journal before it was on the list.
	grown.raise()
	go func() {
		for range grown {
			_ = conn.send(frameWake)
		}
	}()
	for {
		kind, payload, err := conn.receive(nil)
		if err != nil {
			return
		}
		if kind == frameSend && len(payload) >= 8 {
			_ = conn.acknowledge(a.take(binary.BigEndian.Uint64(payload), payload[8:]))
		}
	}
}

func (a *agent) take(seq uint64, data []byte) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if seq <= a.lastSeq {
		return nil
	}
	err := a.stdin.add(data)
	if err == nil {
		a.lastSeq = seq
	}
	return err
}

func (a *agent) wakeReaders() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for reader := range a.readers {
		reader.raise()
	}
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (l *lastBytes) Write(p []byte) (int, error) {
	*l = append(*l, p...)
	*l = (*l)[max(0, len(*l)-stderrKept):]
	return len(p), nil
}
