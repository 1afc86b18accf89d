package holder

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"sync"
	"syscall"

	"osmia/core/platform"
)

// version covers the frames and the files. Holders outlive upgrades, so a daemon
// must go on speaking every earlier version, and both sides skip frames they do not know.
const version = 1

// A frame is its kind, its payload's length in four bytes, and the payload.
type frameKind byte

const (
	frameHello frameKind = 'h' // from the holder, first: its version
	frameWake  frameKind = 'w' // from the holder: the journal has grown
	frameSend  frameKind = 's' // to the holder: a sequence number in eight bytes, then input
	frameAck   frameKind = 'a' // from the holder: empty, or why it refused
)

// The frames of a terminal. A connection begins with one of the first four.
const (
	frameView   frameKind = 'v' // to the holder: ViewOptions
	frameKeys   frameKind = 'k' // to the holder: input
	frameScreen frameKind = 't' // empty to the holder, and back with the screen's text
	frameExit   frameKind = 'x' // empty to the holder, and back with an Exit once there is one
	frameOutput frameKind = 'o' // to a viewer: the offset it ends at in eight bytes, then output
	frameReplay frameKind = 'r' // the same, for a fresh terminal
	frameShown  frameKind = 'n' // from a viewer: an offset in eight bytes
	frameResize frameKind = 'z' // from a viewer: its Size; to one: that of the output which follows
)

const (
	headerSize = 5
	maxFrame   = 256 << 20
)

// ErrGone means that the holder has exited or died.
var ErrGone = errors.New("the process has ended")

// framed carries frames. Many may send at once; one receives.
type framed struct {
	net.Conn
	reader  *bufio.Reader
	sending sync.Mutex
}

func newFramed(conn net.Conn) *framed {
	return &framed{Conn: conn, reader: bufio.NewReader(conn)}
}

// dial connects to the holder of dir and checks its version.
func dial(ctx context.Context, dir string) (*framed, error) {
	socket, err := platform.Dial(ctx, filepath.Join(dir, socketFile))
	if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENOENT) {
		return nil, ErrGone
	}
	if err != nil {
		return nil, err
	}
	conn := newFramed(socket)
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	kind, hello, err := conn.receive(nil)
	switch {
	case !stop():
		err = ctx.Err()
	case err != nil:
		err = ErrGone
	case kind != frameHello || len(hello) == 0 || hello[0] > version:
		err = errors.New("a newer Osmia started this process; use that version, or stop it")
	default:
		return conn, nil
	}
	_ = conn.Close()
	return nil, err
}

func (f *framed) send(kind frameKind, parts ...[]byte) error {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	if size > maxFrame {
		return fmt.Errorf("a message of %d bytes is over the limit of %d", size, maxFrame)
	}
	frame := append(net.Buffers{binary.BigEndian.AppendUint32([]byte{byte(kind)}, uint32(size))}, parts...)
	f.sending.Lock()
	defer f.sending.Unlock()
	_, err := frame.WriteTo(f.Conn)
	return err
}

func (f *framed) sendJSON(kind frameKind, value any) error {
	payload, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return f.send(kind, payload)
}

// receive reads the next frame, into buffer if it fits.
func (f *framed) receive(buffer []byte) (frameKind, []byte, error) {
	header, err := f.reader.Peek(headerSize)
	if err != nil {
		return 0, nil, err
	}
	kind, size := frameKind(header[0]), int(binary.BigEndian.Uint32(header[1:]))
	if size > maxFrame {
		return 0, nil, fmt.Errorf("a frame of %d bytes is over the limit", size)
	}
	_, _ = f.reader.Discard(headerSize)
	if size > cap(buffer) {
		buffer = make([]byte, size)
	}
	_, err = io.ReadFull(f.reader, buffer[:size])
	return kind, buffer[:size], err
}

// signal is a wake-up that is never lost and never piles up.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func (f *framed) acknowledge(refusal error) error {
	if refusal != nil {
		return f.send(frameAck, []byte(refusal.Error()))
	}
	return f.send(frameAck)
}

// refusal is the error that an acknowledgement carries, if any.
func refusal(ack []byte) error {
	if len(ack) > 0 {
		return errors.New(string(ack))
	}
	return nil
}
