package holder

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/platform"
)

func readAll(t *testing.T, link *Link) string {
	t.Helper()
	data, err := io.ReadAll(link)
	check(t, err)
	return string(data)
}

func TestOutputIsWholeFromAnyOffset(t *testing.T) {
	s := run(t, `seq -f %.0f 500000; echo oops >&2; exit 3`, nil)
	want := numbers(500000, "\n")
	for _, from := range []int{0, 7, segmentSize - 1, segmentSize, 2*segmentSize + 5, len(want)} {
		link := s.attach(int64(from))
		if got := readAll(t, link); got != want[from:] {
			t.Errorf("from %d: got %d bytes, want %d", from, len(got), len(want)-from)
		}
		if exit := link.Exit(); exit != (Exit{Code: 3, Stderr: "oops\n"}) {
			t.Errorf("exit %+v", exit)
		}
	}
	eventually(t, "the holder to leave", func() bool { return !s.origin().Holder.Alive() })
}

func TestARepeatedSendIsDropped(t *testing.T) {
	s := run(t, `head -n 3`, nil)
	first := s.attach(0)
	check(t, errors.Join(first.Send(1, []byte("a\n")), first.Send(2, []byte("b\n")), first.Close()))
	second := s.attach(0)
	check(t, errors.Join(second.Send(1, []byte("a\n")), second.Send(2, []byte("b\n")), second.Send(3, []byte("c\n"))))
	if got := readAll(t, second); got != "a\nb\nc\n" {
		t.Errorf("got %q", got)
	}
	if err := second.Send(4, []byte("d\n")); !errors.Is(err, ErrGone) {
		t.Errorf("sending after the exit: %v", err)
	}
}

func TestAChildThatNeverReadsBlocksNothing(t *testing.T) {
	link := run(t, `exec sleep 600`, nil).attach(0)
	for seq := range uint64(4) {
		check(t, link.Send(seq+1, make([]byte, 1<<20)))
	}
	read := make(chan error)
	go func() {
		_, err := link.Read(make([]byte, 1))
		read <- err
	}()
	check(t, errors.Join(link.Trim(0), link.Close()))
	if err := <-read; !errors.Is(err, net.ErrClosed) {
		t.Errorf("reading after Close: %v", err)
	}
}

func TestTheExitShowsThoughAGrandchildHoldsTheOutput(t *testing.T) {
	link := run(t, `sleep 600 & echo last; seq 9000 >&2; kill -9 $$`, nil).attach(0)
	if got := readAll(t, link); got != "last\n" {
		t.Errorf("got %q", got)
	}
	exit := link.Exit()
	if exit.Lost || exit.Code != 137 || exit.Signal != "killed" || len(exit.Stderr) != stderrKept || !strings.HasSuffix(exit.Stderr, "\n9000\n") {
		t.Errorf("exit %+v", exit)
	}
}

func TestAKilledHolderLeavesItsJournal(t *testing.T) {
	s := run(t, `echo said; exec sleep 600`, nil)
	live := s.attach(0)
	_, err := bufio.NewReader(live).ReadString('\n')
	check(t, err)
	s.killHolder()
	later := s.attach(0)
	if rest, all := readAll(t, live), readAll(t, later); rest != "" || all != "said\n" || !live.Exit().Lost || !later.Exit().Lost {
		t.Errorf("got %q and %q, exit %+v", rest, all, later.Exit())
	}
}

func TestTrimKeepsAllFromItsOffset(t *testing.T) {
	s := run(t, `seq -f %.0f 500000`, nil)
	link := s.attach(0)
	all := readAll(t, link)
	const from = 2*segmentSize + 10
	check(t, link.Trim(from))
	if _, err := Attach(t.Context(), s.dir, segmentSize); err == nil {
		t.Error("attached to a stretch that was trimmed")
	}
	if readAll(t, s.attach(from)) != all[from:] {
		t.Error("the rest differs")
	}
}

func TestAFullJournalWaitsForRoom(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(segmentPath(dir, 0), nil, 0o600))
	j := &journal{dir: dir, offset: maxSegments*segmentSize - 2, grown: func() {}}
	if n, _ := j.writeSome([]byte("abcd")); n != 2 {
		t.Fatalf("wrote %d bytes, with room for 2", n)
	}
	if n, err := j.writeSome([]byte("cd")); n != 0 || err == nil {
		t.Fatal("wrote to a full journal")
	}
	written := make(chan struct{})
	go func() {
		_, _ = j.Write([]byte("cd"))
		close(written)
	}()
	check(t, os.Remove(segmentPath(dir, 0)))
	<-written
	if got, _ := os.ReadFile(segmentPath(dir, maxSegments)); string(got) != "cd" {
		t.Errorf("got %q", got)
	}
}

func TestTheEnvironmentReachesOnlyTheChild(t *testing.T) {
	s := run(t, `echo "$SECRET $OSMIA_HOLDER" >seen; exec sleep 600`, nil)
	if got := s.file("seen"); got != "made-up-secret "+s.dir {
		t.Errorf("the child saw %q", got)
	}
	args, environ := platform.Invocation(s.origin().Holder.PID)
	exposed := []byte(strings.Join(append(args, environ...), " "))
	files, _ := filepath.Glob(filepath.Join(s.dir, "*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		exposed = append(exposed, data...)
	}
	if bytes.Contains(exposed, []byte("made-up-secret")) {
		t.Errorf("the secret is in %s", exposed)
	}
}

func TestStartSaysWhyItFailed(t *testing.T) {
	for want, spec := range map[string]Spec{
		"absolute path":     {Command: []string{"sh"}},
		"no such file":      {Command: []string{"/nowhere/sh"}},
		"permission denied": {Command: []string{"/dev/null"}, Terminal: &Size{Cols: 80, Rows: 24}},
		"working folder":    {Command: []string{"/bin/sh"}, Dir: "/nowhere"},
	} {
		if err := Start(t.Context(), self(t), t.TempDir(), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestANewerHolderIsRefused(t *testing.T) {
	dir := t.TempDir()
	listener, err := platform.Listen(filepath.Join(dir, socketFile))
	check(t, err)
	defer func() { _ = listener.Close() }()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = newFramed(conn).send(frameHello, []byte{version + 1}), conn.Close()
		}
	}()
	if _, err := Attach(t.Context(), dir, 0); err == nil || !strings.Contains(err.Error(), "newer Osmia") {
		t.Errorf("got %v", err)
	}
}
