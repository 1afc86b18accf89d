package holder

import (
	"io"
	"testing"

	"golang.org/x/sys/unix"
)

// A limit on the size of the holder's files stands in for a full disk: a write is cut short, and the next ones fail.
func TestWritesThatFailForAWhileLoseNothing(t *testing.T) {
	s := run(t, `read; seq -f %.0f 100000`, nil)
	limit := func(size uint64) {
		check(t, unix.Prlimit(s.origin().Holder.PID, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	head := make([]byte, 1001)
	limit(uint64(len(head)))
	link := s.attach(0)
	check(t, link.Send(1, []byte("\n")))
	_, err := io.ReadFull(link, head)
	check(t, err)
	if !s.origin().Child.Alive() {
		t.Error("the child was not held up")
	}
	limit(unix.RLIM_INFINITY)
	if got := string(head) + readAll(t, link); got != numbers(100000, "\n") {
		t.Errorf("got %d bytes", len(got))
	}
}
