package cli

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// plainModes undoes what a program may have left on. Leaving the alternate screen moves the
// cursor to where it was last entered, so it is entered first. Lifting the margins moves it too.
const plainModes = "\x18\x1b[<99u\x1b[?1049h\x1b[?1049l\x1b7\x1b[r\x1b[?6l\x1b8\x1b[<99u\x1b[>4m" +
	"\x1b[?1;5;9;1000;1002;1003;1004;1005;1006;1015;1016;2004;2026;2031;2048l\x1b[?7;25h" +
	"\x1b[4l\x1b>\x1b[0 q\x1b(B\x0f\x1b[m"

// console is the user's own terminal, lent to an attachment. Either end of it may be a pipe instead.
type console struct {
	out *screen
	// interactive means that both ends are a terminal.
	interactive bool
	saved       *term.State
}

func newConsole(out *screen) *console {
	return &console{out: out, interactive: term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(out.file.Fd()))}
}

func (c *console) size() (cols, rows int) {
	cols, rows, _ = term.GetSize(int(c.out.file.Fd()))
	return cols, rows
}

func (c *console) take() (err error) {
	if c.interactive {
		c.saved, err = term.MakeRaw(int(os.Stdin.Fd()))
	}
	return err
}

// clear makes a fresh screen, and keeps what was on it in the scrollback.
func (c *console) clear() {
	if _, rows := c.size(); c.out.terminal {
		c.out.printf("%s\r%s\x1b[H\x1b[J", plainModes, strings.Repeat("\n", rows))
	}
}

func (c *console) restore() {
	if c.out.terminal {
		c.out.printf("%s\r\n", plainModes)
	}
	if c.saved != nil {
		_ = term.Restore(int(os.Stdin.Fd()), c.saved)
	}
}

// detachKey is the character that, with Control, detaches.
type detachKey byte

func parseDetachKey(name string) (detachKey, error) {
	key, ok := strings.CutPrefix(strings.ToLower(name), "ctrl-")
	// H, I, J and M with Control are Backspace, Tab and Enter.
	const usable = `abcdefgklnopqrstuvwxyz\]^_`
	if !ok || len(key) != 1 || strings.IndexByte(usable, key[0]) < 0 {
		return 0, usagef("%q cannot be the detach key; name one such as ctrl-q", name)
	}
	return detachKey(key[0]), nil
}

func (k detachKey) String() string { return "Ctrl-" + strings.ToUpper(string(rune(k))) }

// index finds the key in some input, also as kitty's and xterm's keyboard protocols spell it.
func (k detachKey) index(input []byte) int {
	if at := bytes.IndexByte(input, byte(k)&0x1f); at >= 0 || bytes.IndexByte(input, 0x1b) < 0 {
		return at
	}
	// 133 is Control with Num Lock on.
	for _, form := range []string{"\x1b[%d;5u", "\x1b[%d;133u", "\x1b[27;5;%d~"} {
		if at := bytes.Index(input, fmt.Appendf(nil, form, byte(k))); at >= 0 {
			return at
		}
	}
	return -1
}
