package holder

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
)

// Link is the daemon's end of an agent's holder. One goroutine reads; any may call the rest.
type Link struct {
	dir    string
	conn   *framed // nil when the holder was gone already
	grown  signal
	acks   chan error
	gone   chan struct{}
	closed atomic.Bool

	sending sync.Mutex

	files   sync.Mutex
	segment *os.File
	offset  int64
	first   int64
}

// Attach links to the holder of dir, to read its child's output from an offset.
// A dead holder yields what is left of its journal.
func Attach(ctx context.Context, dir string, from int64) (*Link, error) {
	link := &Link{dir: dir, offset: from, first: firstSegment(dir), grown: newSignal(), acks: make(chan error, 1), gone: make(chan struct{})}
	if from < link.first*segmentSize {
		return nil, fmt.Errorf("the journal in %s no longer reaches back to offset %d", dir, from)
	}
	conn, err := dial(ctx, dir)
	switch {
	case errors.Is(err, ErrGone):
		close(link.gone)
	case err != nil:
		return nil, err
	default:
		link.conn = conn
		go link.listen()
	}
	return link, nil
}

func (l *Link) listen() {
	defer close(l.gone)
	for {
		kind, payload, err := l.conn.receive(nil)
		switch {
		case err != nil:
			return
		case kind == frameWake:
			l.grown.raise()
		case kind == frameAck:
			l.acks <- refusal(payload)
		}
	}
}

// Read reads the child's standard output. It returns io.EOF once the holder is gone
// and all is read, and net.ErrClosed after Close.
func (l *Link) Read(p []byte) (int, error) {
	for last := false; ; {
		n, err := l.readJournal(p)
		if n > 0 || err != nil || len(p) == 0 {
			return n, err
		}
		if last {
			return 0, io.EOF
		}
		select {
		case <-l.grown:
		case <-l.gone:
			last = true
		}
	}
}

func (l *Link) readJournal(p []byte) (int, error) {
	l.files.Lock()
	defer l.files.Unlock()
	if l.closed.Load() {
		return 0, net.ErrClosed
	}
	if l.segment == nil {
		file, err := os.Open(segmentPath(l.dir, l.offset/segmentSize))
		if errors.Is(err, os.ErrNotExist) {
			return 0, nil
		}
		if err != nil {
			return 0, err
		}
		l.segment = file
	}
	n, err := l.segment.ReadAt(p, l.offset%segmentSize)
	l.offset += int64(n)
	if n > 0 && l.offset%segmentSize == 0 {
		_ = l.segment.Close()
		l.segment = nil
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

// Send queues data for the child's standard input, and returns once the holder has it.
// Sequence numbers begin at 1; the holder drops any that is not above the last it took.
func (l *Link) Send(seq uint64, data []byte) error {
	if l.conn == nil {
		return ErrGone
	}
	l.sending.Lock()
	defer l.sending.Unlock()
	err := l.conn.send(frameSend, binary.BigEndian.AppendUint64(nil, seq), data)
	if _, broken := errors.AsType[*net.OpError](err); err != nil && !broken {
		return err
	}
	select {
	case err := <-l.acks:
		return err
	case <-l.gone:
	}
	switch {
	case len(l.acks) > 0:
		return <-l.acks
	case l.closed.Load():
		return net.ErrClosed
	default:
		return ErrGone
	}
}

// Trim lets go of the journal below offset.
func (l *Link) Trim(offset int64) error {
	l.files.Lock()
	defer l.files.Unlock()
	for ; l.first < min(offset, l.offset)/segmentSize; l.first++ {
		if err := os.Remove(segmentPath(l.dir, l.first)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Exit is how the child ended. It is valid once Read has returned io.EOF.
func (l *Link) Exit() Exit { return readExit(l.dir) }

// Close detaches and unblocks Read and Send. The child goes on.
func (l *Link) Close() error {
	l.closed.Store(true)
	if l.conn != nil {
		_ = l.conn.Close()
	}
	<-l.gone
	l.files.Lock()
	defer l.files.Unlock()
	if l.segment != nil {
		_ = l.segment.Close()
		l.segment = nil
	}
	return nil
}
