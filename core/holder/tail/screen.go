package tail

import (
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// screen is an emulator that has seen the output up to an offset.
type screen struct {
	emulator *vt.Emulator
	splitter *splitter
	offset   int64
	replies  []byte
	unparsed []byte
}

// Text is what the terminal shows, without trailing blanks.
func (t *Tail) Text() string {
	return strings.TrimRight(t.emulate().emulator.String(), "\n")
}

// Answer is what a terminal would reply to a query at this point, if anything.
func (t *Tail) Answer(query []byte) []byte {
	s := t.emulate()
	s.takeReplies()
	s.write(query)
	return s.takeReplies()
}

// Rest frees the emulator that Text and Answer keep for their next call. It takes megabytes.
func (t *Tail) Rest() {
	if t.screen != nil {
		_ = t.screen.emulator.InputPipe().(io.Closer).Close()
		t.screen = nil
	}
}

func (t *Tail) emulate() *screen {
	marks := append(slices.Clone(t.marks), t.now)
	marks = marks[latestSufficient(marks):]
	if t.screen == nil || t.screen.offset < marks[0].offset {
		t.Rest()
		t.screen = newScreen(marks[0])
	}
	for i, from := range marks {
		if to := marks[min(i+1, len(marks)-1)].offset; to > t.screen.offset || i == len(marks)-1 {
			t.screen.resize(from.size)
			t.screen.feed(t.Append(nil, t.screen.offset, to))
		}
	}
	return t.screen
}

// latestSufficient finds the last mark from which emulation still gives the right
// screen: one followed by enough plain lines to scroll away all that came before.
func latestSufficient(marks []mark) int {
	end, rows := marks[len(marks)-1], 0
	for i, from := range slices.Backward(marks) {
		if from.jumps != end.jumps {
			end = from
		}
		rows = max(rows, from.size.Rows)
		scrollsWhole := from.modes.screen == 0 && from.modes.top <= 1 && (from.modes.bottom == 0 || from.modes.bottom >= from.size.Rows)
		if scrollsWhole && end.lines-from.lines > 2*int64(rows) {
			return i
		}
	}
	return 0
}

func newScreen(from mark) *screen {
	s := &screen{emulator: vt.NewEmulator(from.size.Cols, from.size.Rows), offset: from.offset}
	s.emulator.SetScrollbackSize(1)
	collect := func(p []byte) { s.unparsed = append(s.unparsed, p...) }
	s.splitter = newSplitter(new(modes), collect, func(sequence []byte, does effect) {
		if does&unseen == 0 {
			collect(sequence)
		}
	})
	// The emulator blocks on a reply until that is read.
	go func() {
		buffer := make([]byte, 256)
		for {
			n, err := s.emulator.Read(buffer)
			if err != nil {
				return
			}
			if n > 0 {
				s.replies = append(s.replies, buffer[:n]...)
			}
		}
	}()
	s.write(from.modes.sequences())
	return s
}

// takeReplies first makes an empty write, which returns once the reader has dealt with all before it.
func (s *screen) takeReplies() (replies []byte) {
	_, _ = s.emulator.InputPipe().Write(nil)
	replies, s.replies = s.replies, nil
	return replies
}

func (s *screen) feed(output []byte) {
	s.offset += int64(len(output))
	s.splitter.write(output)
	s.write(s.unparsed)
	s.unparsed = s.unparsed[:0]
}

// write survives output that the emulator cannot cope with: a wrong screen is better than a dead terminal.
func (s *screen) write(p []byte) {
	defer func() { _ = recover() }()
	_, _ = s.emulator.Write(p)
}

// resize scrolls first if the cursor would fall off, as terminals do. The emulator alone would cut off the newest lines.
func (s *screen) resize(size Size) {
	if size == (Size{s.emulator.Width(), s.emulator.Height()}) {
		return
	}
	if over := s.emulator.CursorPosition().Y + 1 - size.Rows; over > 0 && !s.emulator.IsAltScreen() {
		s.write([]byte(ansi.ScrollUp(over)))
	}
	s.emulator.Resize(size.Cols, size.Rows)
}
