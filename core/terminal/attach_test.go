package terminal_test

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"osmia/core/holder/tail"
)

// seat is `osmia term attach` in an emulated terminal.
type seat struct {
	desk
	command  *exec.Cmd
	pty, tty *os.File
	before   *term.State

	mutex  sync.Mutex
	screen *tail.Tail
	raw    strings.Builder
}

func (d desk) attach(id string, cols, rows int) *seat {
	s := &seat{desk: d, command: d.Command(d.t.Context(), "term", "attach", id)}
	var err error
	s.pty, s.tty, err = pty.Open()
	s.check(err)
	s.screen = tail.New(tail.Size{Cols: cols, Rows: rows}, func(query []byte) { _, _ = s.pty.Write(s.screen.Answer(query)) })
	s.resize(cols, rows)
	s.before = s.state()
	s.command.Stdin, s.command.Stdout, s.command.Stderr = s.tty, s.tty, s.tty
	s.check(s.command.Start())
	d.t.Cleanup(func() { _, _, _, _ = s.command.Process.Kill(), s.command.Wait(), s.tty.Close(), s.pty.Close() })
	go func() { _, _ = io.Copy(s, s.pty) }()
	return s
}

func (d desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (s *seat) Write(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.screen.Write(p)
	return s.raw.Write(p)
}

func (s *seat) look() (text, raw string, fullScreen bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.screen.Text(), s.raw.String(), s.screen.FullScreen()
}

func (s *seat) sees(want string) {
	s.t.Helper()
	s.Await(want, func() bool {
		text, _, _ := s.look()
		return strings.Contains(text, want)
	})
}

func (s *seat) press(keys string) {
	_, err := s.pty.WriteString(keys)
	s.check(err)
}

func (s *seat) resize(cols, rows int) {
	s.check(pty.Setsize(s.pty, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}))
	if s.command.Process != nil {
		s.check(s.command.Process.Signal(syscall.SIGWINCH))
	}
}

func (s *seat) state() *term.State {
	state, err := term.GetState(int(s.tty.Fd()))
	s.check(err)
	return state
}

// fullScreen turns its modes on, outgrows the tail, and draws its size in the last cells whenever that changes.
const fullScreen = `exec perl -e '$| = 1;
sub draw { ($rows, $cols) = split " ", qx(stty size); $text = "${cols}x$rows"; printf "\e[2J\e[%d;%dH$text", $rows, $cols - length $text }
print "\e[?1049h\e[?2004h\e[?1002;1006h\e[?1h", "\e[Hbusy" x 1300000;
$SIG{WINCH} = \&draw; draw; open F, ">pid"; print F $$; close F; sleep 1 while 1'`

func TestReattachingToAFullScreenProgramAtAnotherSize(t *testing.T) {
	d := newDesk(t)
	terminal := d.open(fullScreen)
	d.process("pid")
	s := d.attach(terminal.ID, 100, 30)
	s.Await("the redraw", func() bool {
		_, raw, _ := s.look()
		return strings.Contains(raw, "100x30")
	})
	text, raw, full := s.look()
	if want := strings.Repeat("\n", 29) + strings.Repeat(" ", 93) + "100x30"; text != want || !full {
		t.Errorf("the screen is %q", text)
	}
	for _, mode := range []string{"2004", "1002", "1006", "1"} {
		if !strings.Contains(raw, "\x1b[?"+mode+"h") {
			t.Errorf("mode %s was not restored", mode)
		}
	}
	s.resize(60, 20)
	s.sees("60x20")

	s.press("\x1d")
	d.check(s.command.Wait())
	s.sees("Detached")
	if _, _, full := s.look(); full || *s.state() != *s.before || d.list()[0].Exit != nil {
		t.Error("the user's terminal was not restored, or the program ended")
	}
}

func TestAnAttachmentOutlastsTheDaemon(t *testing.T) {
	d := newDesk(t)
	terminal := d.open(`echo ready; while read -r word; do echo "got $word"; done; exit 3`)
	s, other := d.attach(terminal.ID, 80, 24), d.attach(terminal.ID, 80, 24)
	s.sees("ready")
	other.sees("ready")
	s.press("one\r")
	other.sees("got one")
	d.Kill()
	d.Run("term", "send", terminal.ID, "two", "--enter")
	s.sees("got two")
	d.Run("daemon", "restart")
	d.Run("term", "send", terminal.ID, "three", "--enter")
	s.sees("got three")
	s.press("\x04")
	for _, viewer := range []*seat{s, other} {
		d.check(viewer.command.Wait())
		viewer.sees("exited with status 3")
		if _, raw, _ := viewer.look(); !strings.Contains(raw, "ready\r\none\r\ngot one\r\ntwo\r\ngot two\r\nthree\r\ngot three\r\n") {
			t.Errorf("a viewer got %q", raw)
		}
	}
}

func TestAPipedFloodIsWhole(t *testing.T) {
	d := newDesk(t)
	const lines = 1_000_000
	attach := d.Command(t.Context(), "term", "attach", d.open(`stty -echo; echo 0; read; seq -f %.0f `+strconv.Itoa(lines)+" | cat").ID)
	keys, err := attach.StdinPipe()
	d.check(err)
	output, err := attach.StdoutPipe()
	d.check(err)
	d.check(attach.Start())
	count := 0
	for scanner := bufio.NewScanner(output); scanner.Scan(); count++ {
		if scanner.Text() != strconv.Itoa(count) {
			t.Fatalf("line %d is %q", count, scanner.Text())
		}
		if count == 0 {
			_, err := io.WriteString(keys, "\r")
			d.check(errors.Join(err, keys.Close()))
		}
	}
	if err := attach.Wait(); err != nil || count != lines+1 {
		t.Errorf("got %d lines, then %v", count, err)
	}
}

func TestATerminalRefusesToShowItself(t *testing.T) {
	d := newDesk(t)
	shell := d.open("")
	d.Run("term", "send", shell.ID, "clear; osmia term attach "+shell.ID, "--enter")
	d.awaitScreen(shell.ID, "this is that terminal")
}
