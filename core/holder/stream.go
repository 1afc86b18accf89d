package holder

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"
)

// maxLeftover is the most that a pipe or PTY can hold when its writer exits.
const maxLeftover = 1 << 20

// output reads what a child writes. It ends with the child, though a grandchild keep it open.
type output struct {
	file     *os.File
	draining bool
	drained  int
}

// childExited makes Read return what is buffered, then io.EOF.
func (o *output) childExited() { _ = o.file.SetReadDeadline(time.Unix(1, 0)) }

func (o *output) Read(p []byte) (int, error) {
	if !o.draining {
		n, err := o.file.Read(p)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		o.draining = true
	}
	n := o.readBuffered(p)
	if n == 0 || o.drained > maxLeftover {
		return 0, io.EOF
	}
	o.drained += n
	return n, nil
}

// readBuffered reads without waiting.
func (o *output) readBuffered(p []byte) (n int) {
	if raw, err := o.file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), p) })
	}
	return max(n, 0)
}

// input queues what goes to a child, so that one that does not read blocks nobody.
type input struct {
	mutex   sync.Mutex
	queue   [][]byte
	backlog int
	limit   int
	filled  signal
}

var errBacklog = errors.New("the program is not reading its input, so no more was taken; interrupt it or end it")

func newInput(child io.Writer, limit int) *input {
	in := &input{limit: limit, filled: newSignal()}
	go func() {
		for range in.filled {
			for data := in.next(); data != nil; data = in.next() {
				// A child that closed its input is about to end, and its exit tells the story.
				_, _ = child.Write(data)
			}
		}
	}()
	return in
}

// add takes data over.
func (in *input) add(data []byte) error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.backlog+len(data) > in.limit {
		return errBacklog
	}
	if len(data) > 0 {
		in.queue = append(in.queue, data)
		in.backlog += len(data)
		in.filled.raise()
	}
	return nil
}

func (in *input) next() []byte {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if len(in.queue) == 0 {
		return nil
	}
	data := in.queue[0]
	in.queue[0], in.queue = nil, in.queue[1:]
	in.backlog -= len(data)
	return data
}
