package tail

import (
	"bytes"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

// maxSequence is the most that is held back. A longer sequence, such as an image, passes in pieces.
const maxSequence = 256 << 10

// effect is what a sequence does, as far as keeping and replaying it goes.
type effect uint8

const (
	// once asks for an answer or reaches beyond the screen, so it must not be replayed.
	once effect = 1 << iota
	// jumps moves the cursor or the text up or down, other than by a line feed.
	jumps
	// unseen changes no cell, or is too costly to emulate.
	unseen
)

// splitter cuts output into text and whole escape sequences, and follows the modes.
// Only the sequences go through the parser, so plain text costs next to nothing.
type splitter struct {
	parser   *ansi.Parser
	modes    *modes
	text     func([]byte)
	sequence func([]byte, effect)
	pending  []byte
	does     effect
}

func newSplitter(tracked *modes, text func([]byte), sequence func([]byte, effect)) *splitter {
	s := &splitter{parser: new(ansi.Parser), modes: tracked, text: text, sequence: sequence}
	s.parser.SetParamsSize(parser.MaxParamsSize)
	s.parser.SetDataSize(256)
	s.parser.SetHandler(ansi.Handler{
		HandleCsi: s.csi,
		HandleEsc: s.escape,
		HandleOsc: s.osc,
		HandleDcs: s.dcs,
		HandleApc: s.apc,
	})
	return s
}

func (s *splitter) write(p []byte) {
	for len(p) > 0 {
		if s.parser.State() == parser.GroundState {
			plain := bytes.IndexByte(p, ansi.ESC)
			if plain < 0 {
				s.text(p)
				return
			}
			s.text(p[:plain])
			p, s.does = p[plain:], 0
		}
		n := s.advance(p)
		s.pending = append(s.pending, p[:n]...)
		p = p[n:]
		if s.parser.State() == parser.GroundState || len(s.pending) > maxSequence {
			s.flush()
		}
	}
}

// advance parses up to the end of a sequence, and returns how much of p that took.
func (s *splitter) advance(p []byte) int {
	for i, b := range p {
		// In UTF-8 these are parts of characters, which the parser would take for 8-bit controls.
		if b >= 0x80 {
			b = '~'
		}
		s.parser.Advance(b)
		if s.parser.State() == parser.GroundState {
			return i + 1
		}
	}
	return len(p)
}

func (s *splitter) flush() {
	does := s.does
	if len(s.pending) > maxSequence {
		s.does, does = unseen, unseen
	}
	s.sequence(s.pending, does)
	s.pending = s.pending[:0]
}

// note adds to the effect, unless the sequence is passing in pieces, which must all go one way.
func (s *splitter) note(does effect) {
	if s.does&unseen == 0 {
		s.does |= does
	}
}

func (s *splitter) csi(cmd ansi.Cmd, params ansi.Params) {
	if cmd == 'm' {
		return
	}
	first, _, _ := params.Param(0, 0)
	s.modes.csi(cmd, params)
	switch {
	case isQuery(cmd, first):
		s.note(once)
	case bytes.IndexByte([]byte("AFHfdrSTLMuJ"), cmd.Final()) >= 0 || s.modes.screen != 0:
		s.note(jumps)
	}
	// The emulator would repeat a character or a tab that many times.
	if first > 9999 || first < 0 {
		s.note(unseen)
	}
}

func isQuery(cmd ansi.Cmd, first int) bool {
	switch cmd.Final() {
	case 'c', 'n': // device attributes, status and cursor position
		return cmd.Intermediate() == 0 && (cmd.Final() == 'c' || cmd.Prefix() != '>')
	case 'p': // a mode's state
		return cmd.Intermediate() == '$'
	case 'q': // the terminal's name and version
		return cmd.Prefix() == '>'
	case 'u', 'm', 'S': // keyboard protocols and graphics limits
		return cmd.Prefix() == '?'
	case 't': // the window's state; 22 and 23 only stack its title
		return cmd == 't' && first != 22 && first != 23
	case 'x': // terminal parameters
		return cmd == 'x'
	}
	return false
}

func (s *splitter) escape(cmd ansi.Cmd) {
	s.modes.escape(cmd)
	switch cmd {
	case 'Z': // the old form of device attributes
		s.note(once)
	case 'M', '8', 'c':
		s.note(jumps)
	}
}

func (s *splitter) osc(cmd int, data []byte) {
	switch cmd {
	case 0, 1, 2, 7, 8: // titles, the folder and links, any of which may end in a question mark
		s.note(unseen)
	case 9, 52, 99, 777: // notifications and the clipboard
		s.note(once)
	default:
		if bytes.Contains(data, []byte(";?")) {
			s.note(once)
		}
	}
}

func (s *splitter) dcs(cmd ansi.Cmd, _ ansi.Params, _ []byte) {
	// A setting's value, or a terminfo capability.
	if cmd.Final() == 'q' && cmd.Intermediate() != 0 {
		s.note(once)
	}
}

// apc keeps kitty's graphics commands out of a replay, since it answers each one.
func (s *splitter) apc([]byte) { s.note(once) }
