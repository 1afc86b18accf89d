package demo

import (
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// ear is the agent's standard input, which !deaf shuts for good.
type ear struct {
	life context.Context
	from io.Reader
	deaf atomic.Bool
}

func (e *ear) Read(p []byte) (int, error) {
	// A read that was already waiting would take the next message out of the pipe. A poll leaves it there.
	if file, ok := e.from.(*os.File); ok {
		for {
			_, err := unix.Poll([]unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLIN}}, -1)
			if !errors.Is(err, unix.EINTR) {
				break
			}
		}
	}
	if !e.deaf.Load() {
		if n, err := e.from.Read(p); !e.deaf.Load() {
			return n, err
		}
	}
	<-e.life.Done()
	return 0, io.EOF
}
