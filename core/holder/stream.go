package holder

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"osmia/core/platform"
)

// maxLeftover is the most that a pipe or PTY can hold when its writer exits.
const maxLeftover = 1 << 20

// output reads what a child writes, from a file that does not block. It ends with the child, though a grandchild keep it open.
type output struct {
	file    *os.File
	drained int
}

// childExited makes Read return what is buffered, then io.EOF.
func (o *output) childExited() { _ = o.file.SetReadDeadline(time.Unix(1, 0)) }

func (o *output) Read(p []byte) (n int, err error) {
	raw, err := o.file.SyscallConn()
	if err != nil {
		return 0, err
	}
	read := func(fd uintptr) (done bool) {
		var err error
		n, err = platform.ReadNow(fd, p)
		return !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EINTR)
	}
	// Once the deadline has passed, this fails without reading.
	if raw.Read(read) != nil && o.drained <= maxLeftover {
		_ = raw.Control(func(fd uintptr) { read(fd) })
		o.drained += n
	}
	if n <= 0 {
		return 0, io.EOF
	}
	return n, nil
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
