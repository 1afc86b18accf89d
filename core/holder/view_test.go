package holder

import (
	"encoding/binary"
	"errors"
	"strings"
	"testing"

	"osmia/core/holder/tail"
)

var standard = Size{Cols: 80, Rows: 24}

// watcher is a viewer that keeps all that it is sent.
type watcher struct {
	*View
	t       *testing.T
	output  strings.Builder
	offset  int64
	replays int
	exit    *Exit
}

func (s script) view(options ViewOptions) *watcher {
	s.t.Helper()
	view, err := OpenView(s.t.Context(), s.dir, options)
	check(s.t, err)
	s.t.Cleanup(func() { _ = view.Close() })
	w := &watcher{View: view, t: s.t}
	if options.From < 0 {
		w.step()
	}
	return w
}

func (w *watcher) step() {
	w.t.Helper()
	update, err := w.Next()
	check(w.t, errors.Join(err, update.Refused))
	if w.exit = update.Exit; w.exit != nil || update.Size != nil {
		return
	}
	if update.Replay {
		w.replays++
		w.output.Reset()
	}
	w.offset = int64(binary.BigEndian.Uint64(update.Output))
	w.output.Write(update.Output[8:])
	check(w.t, w.Shown(w.offset))
}

// until reads until text has come, or for "", until the exit.
func (w *watcher) until(text string) string {
	w.t.Helper()
	for w.exit == nil && (text == "" || !strings.Contains(w.output.String(), text)) {
		w.step()
	}
	if !strings.Contains(w.output.String(), text) {
		w.t.Fatalf("no %q in %q", text, w.output.String())
	}
	return w.output.String()
}

func (s script) screen() string {
	s.t.Helper()
	text, err := Screen(s.t.Context(), s.dir)
	check(s.t, err)
	return text
}

func (s script) enter() { check(s.t, Type(s.t.Context(), s.dir, []byte("\r"))) }

func TestAFloodArrivesWholeThroughAReconnection(t *testing.T) {
	s := run(t, `read; seq -f %.0f 400000 | cat; exit 4`, &standard)
	first := s.view(ViewOptions{From: -1})
	s.enter()
	got := first.until("\r\n350000\r\n")
	check(t, first.Close())
	second := s.view(ViewOptions{From: first.offset})
	got += second.until("")
	if got != "\r\n"+numbers(400000, "\r\n") || first.replays != 1 || second.replays != 0 || second.exit.Code != 4 {
		t.Errorf("got %d bytes, %d and %d replays, exit %+v", len(got), first.replays, second.replays, second.exit)
	}
	if screen := s.screen(); !strings.HasPrefix(screen, "399978\n") || !strings.HasSuffix(screen, "\n400000") {
		t.Errorf("the screen after the exit is %q", screen)
	}
}

func TestAStalledViewerIsLeftBehindAndThenGetsAReplay(t *testing.T) {
	t.Parallel()
	s := run(t, `read; seq -f %.0f 400000 | cat`, &standard)
	stalled, quick := s.view(ViewOptions{From: -1}), s.view(ViewOptions{From: -1})
	s.enter()
	want := "\r\n" + numbers(400000, "\r\n")
	if got := quick.until(""); got != want {
		t.Errorf("the quick viewer got %d of %d bytes", len(got), len(want))
	}
	got := stalled.until("")
	if stalled.replays != 2 || !strings.HasSuffix(want, got) || strings.Count(got, "\n") < tail.Lines {
		t.Errorf("the stalled viewer got %d lines after %d replays", strings.Count(got, "\n"), stalled.replays)
	}
}

// ask queries the cursor's position, then shows all that it is sent up to a full stop.
const ask = `stty -echo -icanon; read; printf '\033[5;7H\033[6n'; echo asked; IFS= read -r -d . reply; printf '%q.\n' "$reply" >reply; exec sleep 600`

func TestAQueryIsAnsweredOnceWithNoTerminalViewing(t *testing.T) {
	s := run(t, ask, &standard)
	piped := s.view(ViewOptions{From: -1, Passive: true})
	s.enter()
	live := piped.until("asked")
	later := s.view(ViewOptions{From: -1})
	if replayed := later.until("asked"); strings.Contains(live+replayed, "\x1b[6n") {
		t.Errorf("the query is in %q or %q", live, replayed)
	}
	check(t, later.Type([]byte(".")))
	if got := s.file("reply"); got != `$'\E[5;7R'.` {
		t.Errorf("the program read %s", got)
	}
}

func TestAQueryGoesOnlyToTheViewerThatTypedLast(t *testing.T) {
	s := run(t, ask, &standard)
	typist, other := s.view(ViewOptions{From: -1}), s.view(ViewOptions{From: -1})
	check(t, typist.Type([]byte("\r")))
	if !strings.Contains(typist.until("asked"), "\x1b[5;7H\x1b[6nasked") || strings.Contains(other.until("asked"), "\x1b[6n") {
		t.Errorf("the viewers got %q and %q", typist.output.String(), other.output.String())
	}
	check(t, typist.Type([]byte("mine.")))
	if got := s.file("reply"); got != "mine." {
		t.Errorf("the program read %s", got)
	}
}

// editor turns its modes on, outgrows the tail, and draws its size whenever that changes.
const editor = `exec perl -e '$| = 1;
sub draw { print "\e[H\e[2Jsize ", ` + "`stty size`" + ` }
print "\e[?1049h\e[?2004h\e[?1002;1006h\e[?1h\e=", ("x" x 60 . "\n") x 20000;
$SIG{WINCH} = \&draw; print "ready"; sleep 1 while 1'`

func TestReattachingRestoresTheModesAndTheScreenAtANewSize(t *testing.T) {
	s := run(t, editor, &standard)
	s.view(ViewOptions{From: -1, Passive: true}).until("ready")
	w := s.view(ViewOptions{From: -1, Size: Size{Cols: 100, Rows: 30}})
	preamble := w.output.String()
	for _, mode := range []string{"[?1049h", "[?2004h", "[?1002h", "[?1006h", "[?1h", "="} {
		if !strings.Contains(preamble, "\x1b"+mode) {
			t.Errorf("no %s in %q", mode, preamble)
		}
	}
	w.until("size 30 100")
	if got := s.screen(); got != "size 30 100" {
		t.Errorf("the screen is %q", got)
	}
}

func TestReattachingAtTheSameSizeStillRedraws(t *testing.T) {
	s := run(t, editor, &standard)
	s.view(ViewOptions{From: -1, Passive: true}).until("ready")
	s.view(ViewOptions{From: -1, Size: standard}).until("size 24 80")
}

func TestTheSizeFollowsTheLastViewerToAct(t *testing.T) {
	s := run(t, `while read name; do echo "$name is $(stty size)"; done`, &standard)
	first := s.view(ViewOptions{From: -1, Size: Size{Cols: 90, Rows: 20}})
	second := s.view(ViewOptions{From: -1, Size: Size{Cols: 120, Rows: 40}})
	check(t, first.Type([]byte("first\r")))
	second.until("first is 20 90")
	check(t, errors.Join(second.Resize(Size{Cols: 110, Rows: 35}), second.Type([]byte("second\r"))))
	first.until("second is 35 110")
}

func TestALongPasteArrivesWhole(t *testing.T) {
	s := run(t, `stty raw -echo; echo ready; head -c 3000000 | wc -c`, &standard)
	w := s.view(ViewOptions{From: -1})
	w.until("ready")
	for range 60 {
		check(t, w.Type([]byte(strings.Repeat("paste", 10000))))
	}
	w.until("3000000")
}
