package screen

import (
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"osmia/core/holder"
)

// maxScrolled is how many of a turn's lines are kept once they have left the screen.
const maxScrolled = 5000

// display is an emulator that also keeps what has scrolled off since the last mark.
type display struct {
	emulator *vt.Emulator
	scrolled []string
	overflow bool
	// brackets means that the program has asked for bracketed paste.
	brackets bool
}

// picture is a display's lines at one moment.
type picture struct {
	lines []string
	// row is the cursor's line.
	row int
	// full is set on the alternate screen, and cut if earlier lines were lost.
	full, cut bool
}

func newDisplay() *display {
	d := &display{emulator: vt.NewEmulator(80, 24)}
	pasting := func(on bool) func(ansi.Mode) {
		return func(mode ansi.Mode) {
			if mode == ansi.ModeBracketedPaste {
				d.brackets = on
			}
		}
	}
	d.emulator.SetCallbacks(vt.Callbacks{EnableMode: pasting(true), DisableMode: pasting(false)})
	// The emulator blocks on a reply until that is read. The terminal's holder gives the real ones.
	go func() { _, _ = io.Copy(io.Discard, d.emulator) }()
	return d
}

// write survives output that the emulator cannot cope with.
func (d *display) write(output []byte) {
	defer func() { _ = recover() }()
	// The emulator's own scrollback takes a hundred times the room of text, so it is emptied often.
	for piece := range slices.Chunk(output, 1<<10) {
		_, _ = d.emulator.Write(piece)
		for _, line := range d.emulator.Scrollback().Lines() {
			d.scrolled = append(d.scrolled, strings.TrimRight(line.String(), " "))
		}
		d.emulator.ClearScrollback()
		if over := len(d.scrolled) - maxScrolled; over > 0 {
			d.scrolled, d.overflow = d.scrolled[over:], true
		}
	}
}

// resize scrolls first if the cursor would fall off, as terminals do.
func (d *display) resize(size holder.Size) {
	if over := d.emulator.CursorPosition().Y + 1 - size.Rows; over > 0 && !d.emulator.IsAltScreen() {
		d.write([]byte(ansi.ScrollUp(over)))
	}
	d.emulator.Resize(size.Cols, size.Rows)
}

func (d *display) mark() picture {
	d.scrolled, d.overflow = nil, false
	return d.picture()
}

func (d *display) picture() picture {
	p := picture{lines: slices.Clone(d.scrolled), full: d.emulator.IsAltScreen(), cut: d.overflow}
	p.row = len(p.lines) + d.emulator.CursorPosition().Y
	for line := range strings.SplitSeq(d.emulator.String(), "\n") {
		p.lines = append(p.lines, strings.TrimRight(line, " "))
	}
	for len(p.lines) > 0 && p.lines[len(p.lines)-1] == "" {
		p.lines = p.lines[:len(p.lines)-1]
	}
	return p
}

func (p picture) cursorLine() string {
	if p.row < len(p.lines) {
		return p.lines[p.row]
	}
	return ""
}
