package conversation

import (
	"bytes"
	"testing"
	"testing/iotest"
)

func FuzzJournalAccountsForEveryWholeLine(f *testing.F) {
	f.Add([]byte("a\n\nlonger than the limit\nb\nunfinished"))
	f.Add(append(bytes.Repeat([]byte("x"), 100<<10), "\nc\n"...))
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 8
		j, offset := readJournal(iotest.HalfReader(bytes.NewReader(data)), limit), int64(0)
		for next := range j.lines {
			want := data[offset : offset+next.size]
			if bytes.IndexByte(want, '\n') != len(want)-1 {
				t.Errorf("%q is not one line", want)
			}
			if offset += next.size; next.size > limit {
				want = nil
			}
			if !bytes.Equal(next.data, want) {
				t.Errorf("got %q, want %q", next.data, want)
			}
		}
		if j.failure() != nil || offset != int64(bytes.LastIndexByte(data, '\n')+1) {
			t.Errorf("stopped at %d: %v", offset, j.err)
		}
	})
}
