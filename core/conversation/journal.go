package conversation

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// maxLine is the longest message that is read from a harness. A longer one is skipped.
const maxLine = 256 << 20

// line is one message from a harness.
type line struct {
	// data is nil if the line was too long.
	data []byte
	size int64
}

// journal reads a harness's output, a line at a time.
type journal struct {
	// lines is closed at the end, and err is then io.EOF or what went wrong.
	lines chan line
	err   error
}

// readJournal reads until source fails. Whoever stops early must drain lines.
func readJournal(source io.Reader, limit int64) *journal {
	j := &journal{lines: make(chan line, 64)}
	go func() {
		defer close(j.lines)
		reader := bufio.NewReaderSize(source, 32<<10)
		var next line
		for {
			piece, err := reader.ReadSlice('\n')
			if next.size += int64(len(piece)); next.size > limit {
				next.data = nil
			} else {
				next.data = append(next.data, piece...)
			}
			if err == nil {
				j.lines <- next
				next = line{}
			} else if !errors.Is(err, bufio.ErrBufferFull) {
				j.err = err
				return
			}
		}
	}()
	return j
}

// failure is nil if the journal was read to its end.
func (j *journal) failure() error {
	if errors.Is(j.err, io.EOF) {
		return nil
	}
	return fmt.Errorf("reading the harness's journal: %w", j.err)
}
