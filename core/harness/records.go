package harness

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
)

const (
	// MaxText is how much of one string Records keeps.
	MaxText = 4 << 20
	// Each string may take half of what its line has left of lineBudget, and always minText. Past maxLine the line is lost.
	lineBudget = 2*MaxText + 64<<10
	minText    = 1 << 10
	maxLine    = lineBudget + 1<<20

	// CutMark ends a string that was too long.
	CutMark = " [The rest is too long to import.]"
)

// ErrEnough ends Records early, without a failure.
var ErrEnough = errors.New("enough has been read")

// Records reads the first size bytes of a JSON Lines file, so what is appended meanwhile is left alone.
// It passes on each line, valid until the next, with the offset of its end. Long strings are cut as they
// stream by, so a line of any length takes bounded memory and stays valid JSON.
func Records(path string, size int64, each func(line []byte, end int64) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewReaderSize(io.LimitReader(file, size), 32<<10)
	var long clipper
	for end := int64(0); ; {
		line, err := lines.ReadSlice('\n')
		end += int64(len(line))
		if errors.Is(err, bufio.ErrBufferFull) {
			long.add(line)
			continue
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(long.line) > 0 {
			long.add(line)
			line, long = long.line, clipper{line: long.line[:0]}
		}
		if err := each(bytes.TrimPrefix(line, []byte("\ufeff")), end); errors.Is(err, ErrEnough) {
			return nil
		} else if err != nil {
			return err
		}
		if err != nil {
			return nil
		}
	}
}

// clipper gathers a line of JSON, without the ends of its long strings.
type clipper struct {
	line []byte
	// room is how many more bytes the present string may keep, and cut says that it has lost some.
	room        int
	quoted, cut bool
	// escape counts the bytes still to come of an escape, which must not be split. It is -1 just after the backslash.
	escape int
}

func (c *clipper) add(piece []byte) {
	for _, b := range piece {
		switch {
		case !c.quoted:
			c.quoted, c.room = b == '"', max(min((lineBudget-len(c.line))/2, MaxText), minText)
		case c.escape < 0 && b == 'u':
			c.escape = 4
		case c.escape != 0:
			c.escape = max(c.escape-1, 0)
		case b == '"':
			if c.cut && len(c.line) < maxLine {
				c.line = append(c.line, CutMark...)
			}
			c.quoted, c.cut = false, false
		default:
			// A cut falls between characters.
			c.cut = c.cut || c.room <= 0 && b&0xc0 != 0x80
			if b == '\\' {
				c.escape = -1
			}
		}
		if !c.cut && len(c.line) < maxLine {
			c.line = append(c.line, b)
			c.room--
		}
	}
}
