package tail

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

const (
	modeWrap        = 7
	modeCursor      = 25
	modeFocus       = 1004
	modeSizeReports = 2048
)

// switches are the private modes that are simply on or off: cursor keys, reverse video,
// origin, wrap, cursor, focus reports, wheel as arrows, paste, theme and size reports.
var switches = [...]int{1, 5, 6, modeWrap, modeCursor, modeFocus, 1007, 2004, 2031, modeSizeReports}

// modes is how a terminal differs from a fresh one, its cells and cursor aside.
type modes struct {
	flipped [len(switches)]bool
	// Each of these is the one private mode of its family that is on, or 0.
	screen, mouse, mouseEncoding int

	keypad, insert bool
	top, bottom    int
	cursorStyle    int
	// otherKeys is xterm's modifyOtherKeys.
	otherKeys int
	// keyboard holds kitty's keyboard flags for the main and the alternate screen.
	keyboard [2]int
}

func onByDefault(mode int) bool { return mode == modeWrap || mode == modeCursor }

func (m *modes) on(mode int) bool {
	return m.flipped[slices.Index(switches[:], mode)] != onByDefault(mode)
}

func (m *modes) setPrivate(mode int, on bool) {
	chosen := 0
	if on {
		chosen = mode
	}
	switch mode {
	case 47, 1047, 1049:
		m.screen = chosen
	case 9, 1000, 1002, 1003:
		m.mouse = chosen
	case 1005, 1006, 1015, 1016:
		m.mouseEncoding = chosen
	case 66:
		m.keypad = on
	default:
		if i := slices.Index(switches[:], mode); i >= 0 {
			m.flipped[i] = on != onByDefault(mode)
		}
	}
}

func (m *modes) csi(cmd ansi.Cmd, params ansi.Params) {
	first, _, _ := params.Param(0, 0)
	second, _, _ := params.Param(1, 0)
	type form struct{ prefix, intermediate, final byte }
	switch (form{cmd.Prefix(), cmd.Intermediate(), cmd.Final()}) {
	case form{'?', 0, 'h'}, form{'?', 0, 'l'}:
		params.ForEach(0, func(_, mode int, _ bool) { m.setPrivate(mode, cmd.Final() == 'h') })
	case form{0, 0, 'h'}, form{0, 0, 'l'}:
		if first == 4 {
			m.insert = cmd.Final() == 'h'
		}
	case form{0, 0, 'r'}:
		m.top, m.bottom = first, second
	case form{0, ' ', 'q'}:
		m.cursorStyle = first
	case form{'>', 0, 'm'}:
		if first == 4 {
			m.otherKeys = second
		}
	case form{'>', 0, 'u'}, form{'=', 0, 'u'}:
		m.keyboard[min(m.screen, 1)] = first
	case form{'<', 0, 'u'}:
		m.keyboard[min(m.screen, 1)] = 0
	case form{0, '!', 'p'}: // a soft reset
		*m = modes{screen: m.screen, mouse: m.mouse, mouseEncoding: m.mouseEncoding}
	}
}

func (m *modes) escape(cmd ansi.Cmd) {
	switch cmd {
	case '=', '>':
		m.keypad = cmd == '='
	case 'c':
		*m = modes{}
	}
}

// sequences brings a fresh terminal to these modes.
func (m *modes) sequences() (out []byte) {
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			out = fmt.Appendf(out, format, args...)
		}
	}
	add(m.keyboard[0] != 0, "\x1b[>%du", m.keyboard[0])
	for _, mode := range []int{m.screen, m.mouse, m.mouseEncoding} {
		add(mode != 0, "\x1b[?%dh", mode)
	}
	add(m.screen != 0 && m.keyboard[1] != 0, "\x1b[>%du", m.keyboard[1])
	for i, mode := range switches {
		add(m.flipped[i] && m.on(mode), "\x1b[?%dh", mode)
		add(m.flipped[i] && !m.on(mode), "\x1b[?%dl", mode)
	}
	add(m.keypad, "\x1b=")
	add(m.insert, "\x1b[4h")
	add(m.top != 0 && m.bottom == 0, "\x1b[%dr", m.top)
	add(m.bottom != 0, "\x1b[%d;%dr", m.top, m.bottom)
	add(m.cursorStyle != 0, "\x1b[%d q", m.cursorStyle)
	add(m.otherKeys != 0, "\x1b[>4;%dm", m.otherKeys)
	return out
}

var reports = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[(?:[IO]|48(?:;\d+){4}t)`) })

// WithoutStaleReports removes from a viewer's input the focus and size reports that
// the program does not want. A terminal sends one when a replay turns such a mode on.
func (t *Tail) WithoutStaleReports(input []byte) []byte {
	if !bytes.HasPrefix(input, []byte("\x1b[")) || bytes.HasPrefix(input, []byte(ansi.BracketedPasteStart)) {
		return input
	}
	return reports().ReplaceAllFunc(input, func(report []byte) []byte {
		mode := modeFocus
		if bytes.HasSuffix(report, []byte("t")) {
			mode = modeSizeReports
		}
		if t.now.modes.on(mode) {
			return report
		}
		return nil
	})
}
