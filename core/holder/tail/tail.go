// Package tail keeps the end of a terminal's output as raw bytes, with just enough
// beside it to replay them: the modes and the size at intervals. No emulator is on the
// path of the output; one runs on demand. It knows nothing else of Osmia.
package tail

import "bytes"

const (
	// Lines is how many lines a tail keeps, as long as they fit in maxBytes.
	Lines    = 10_000
	maxBytes = 8 << 20
	// minBytes are kept however many lines they hold, so that a viewer a little behind loses nothing.
	minBytes = 512 << 10

	chunkSize = 32 << 10
	markBytes = 16 << 10
	// maxMarks bounds what endless resizing can pile up.
	maxMarks = 4096
)

// Size is a terminal's size in cells.
type Size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// mark is a place between two sequences, where a replay can begin.
type mark struct {
	offset int64
	// lines and jumps count the line feeds, and the other vertical moves, so far.
	lines, jumps int64
	modes        modes
	size         Size
}

// Tail is the end of an output, addressed by offsets from its very beginning.
// It is not safe for concurrent use.
type Tail struct {
	splitter *splitter
	now      mark
	marks    []mark
	// chunks begin at offset base. The last one is filling.
	chunks [][]byte
	base   int64
	spare  []byte
	screen *screen
}

// New makes an empty tail. A sequence that must take effect only once, such as a
// query or a clipboard write, is not kept: it goes to live, during Write.
func New(size Size, live func(sequence []byte)) *Tail {
	t := &Tail{now: mark{size: size}}
	t.marks = []mark{t.now}
	t.splitter = newSplitter(&t.now.modes, t.keep, func(sequence []byte, does effect) {
		if does&jumps != 0 {
			t.now.jumps++
		}
		if does&once != 0 {
			live(sequence)
		} else {
			t.keep(sequence)
		}
	})
	return t
}

// Write adds output. It holds back a sequence until that is whole.
func (t *Tail) Write(p []byte) {
	t.splitter.write(p)
	t.now.lines += int64(bytes.Count(p, []byte{'\n'}))
	if t.End()-t.marks[len(t.marks)-1].offset >= markBytes {
		t.mark()
	}
}

// Flush keeps what Write held back, when no more will come.
func (t *Tail) Flush() { t.splitter.flush() }

// Resize notes that what follows was written for another size.
func (t *Tail) Resize(size Size) {
	t.now.size = size
	if last := &t.marks[len(t.marks)-1]; last.offset == t.End() {
		last.size = size
	} else {
		t.mark()
	}
}

// Size is the present size.
func (t *Tail) Size() Size { return t.now.size }

// SizeAt is the size that the output at an offset was written for, and how far that holds.
func (t *Tail) SizeAt(offset int64) (size Size, until int64) {
	size, until = t.now.size, t.End()
	for i := len(t.marks) - 1; i > 0 && t.marks[i].offset > offset; i-- {
		if t.marks[i-1].size != size {
			size, until = t.marks[i-1].size, t.marks[i].offset
		}
	}
	return size, until
}

// Start is the offset of the oldest byte kept.
func (t *Tail) Start() int64 { return t.marks[0].offset }

// End is the offset after the newest.
func (t *Tail) End() int64 { return t.now.offset }

// Preamble brings a fresh terminal to the modes that held at Start.
func (t *Tail) Preamble() []byte { return t.marks[0].modes.sequences() }

// FullScreen reports whether the alternate screen is showing.
func (t *Tail) FullScreen() bool { return t.now.modes.screen != 0 }

// Append appends the output between two offsets to buffer.
func (t *Tail) Append(buffer []byte, from, to int64) []byte {
	for from < to {
		rest := t.chunks[(from-t.base)/chunkSize][(from-t.base)%chunkSize:]
		rest = rest[:min(int64(len(rest)), to-from)]
		buffer = append(buffer, rest...)
		from += int64(len(rest))
	}
	return buffer
}

func (t *Tail) keep(p []byte) {
	for len(p) > 0 {
		if t.now.offset%chunkSize == 0 {
			if t.spare == nil {
				t.spare = make([]byte, 0, chunkSize)
			}
			t.chunks, t.spare = append(t.chunks, t.spare[:0]), nil
		}
		last := &t.chunks[len(t.chunks)-1]
		n := min(len(p), chunkSize-len(*last))
		*last = append(*last, p[:n]...)
		t.now.offset += int64(n)
		p = p[n:]
	}
}

func (t *Tail) mark() {
	t.marks = append(t.marks, t.now)
	for len(t.marks) > 1 && t.canDropOldest() {
		t.marks = t.marks[1:]
	}
	for t.base+chunkSize <= t.Start() {
		t.spare, t.chunks[0] = t.chunks[0], nil
		t.chunks = t.chunks[1:]
		t.base += chunkSize
	}
}

func (t *Tail) canDropOldest() bool {
	next := t.marks[1]
	enough := t.now.lines-next.lines > Lines && t.End()-next.offset >= minBytes
	return enough || t.End()-t.Start() > maxBytes || len(t.marks) > maxMarks
}
