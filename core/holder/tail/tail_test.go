package tail

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var standard = Size{Cols: 40, Rows: 6}

// written feeds output to a new tail in pieces, and returns what went live.
func written(output string, piece int) (t *Tail, live *[]string) {
	live = new([]string)
	t = New(standard, func(sequence []byte) { *live = append(*live, string(sequence)) })
	for part := range slices.Chunk([]byte(output), piece) {
		t.Write(part)
	}
	return t, live
}

func kept(t *Tail) string { return string(t.Append(nil, t.Start(), t.End())) }

func TestWhatMustHappenOnceIsNotKept(t *testing.T) {
	once := []string{
		"\x1b[c", "\x1b[>c", "\x1b[6n", "\x1b[?6n", "\x1b[?2026$p", "\x1b[>q", "\x1b[?u", "\x1b[?4m", "\x1b[18t", "\x1bZ",
		"\x1b]11;?\x07", "\x1b]4;1;?\x1b\\", "\x1bP$qm\x1b\\", "\x1bP+q544e\x1b\\", "\x1b]52;c;aGk=\x07", "\x1b]9;done\x07",
	}
	replayable := []string{
		"\x1b[31m", "\x1b[2 q", "\x1b[!p", "\x1b[22;0t", "\x1b[u", "\x1b[>4;2m", "\x1b]0;✳ why;?\x07", "\x1b]11;#000\x07", "\x1bPq#0\x1b\\", "ě✳",
	}
	for _, piece := range []int{1, 3, 100} {
		for _, sequence := range once {
			if tail, live := written("a"+sequence+"b", piece); kept(tail) != "ab" || !slices.Equal(*live, []string{sequence}) {
				t.Errorf("%q: kept %q, live %q", sequence, kept(tail), *live)
			}
		}
		for _, sequence := range replayable {
			if tail, live := written("a"+sequence+"b", piece); kept(tail) != "a"+sequence+"b" {
				t.Errorf("%q: kept %q, live %q", sequence, kept(tail), *live)
			}
		}
	}
}

func TestTheTailIsBounded(t *testing.T) {
	for _, width := range []int{5, 200, 800} {
		all := strings.Repeat(strings.Repeat("x", width)+"\r\n", 12<<20/width)
		tail, _ := written(all, 4000)
		got := kept(tail)
		if !strings.HasSuffix(all, got) || strings.Count(got, "\n") < Lines || len(got) > max(minBytes, Lines*(width+2))+2*chunkSize {
			t.Errorf("width %d: kept %d lines in %d bytes", width, strings.Count(got, "\n"), len(got))
		}
	}
	tail, _ := written("\x1b]1337;"+strings.Repeat("x", 20<<20), 4000)
	if held := len(tail.chunks)*chunkSize + len(tail.splitter.pending); held > maxBytes+2*maxSequence {
		t.Errorf("an endless sequence holds %d bytes", held)
	}
}

func TestTheScreen(t *testing.T) {
	for output, want := range map[string]string{
		"one\r\ntwo\rT":                                    "one\nTwo",
		"日本\x1b[5G語":                                       "日本語",
		"\x1b]0;✳ title\x07text":                           "text",
		"shell\x1b[?1049h\x1b[Heditor":                     "editor",
		"shell\x1b[?1049heditor\x1b[?1049l!":               "shell!",
		"x\x1b[2000000000by":                               "xy",
		"head\r\n" + strings.Repeat("50%\r\n\x1b[A", 9000): "head\n50%",
	} {
		tail, _ := written(output, 1000)
		if got := tail.Text(); got != want {
			t.Errorf("%.40q shows %q, want %q", output, got, want)
		}
		tail.Rest()
	}
}

func TestShrinkingKeepsTheNewestLines(t *testing.T) {
	tail, _ := written("1\r\n2\r\n3\r\n4\r\n5\r\n$", 100)
	defer tail.Rest()
	tail.Resize(Size{Cols: 40, Rows: 3})
	if got, at := tail.Text(), tail.Answer([]byte("\x1b[6n")); got != "4\n5\n$" || string(at) != "\x1b[3;2R" {
		t.Errorf("got %q with the cursor at %q", got, at)
	}
}

func TestEachStretchKnowsItsSize(t *testing.T) {
	wide := Size{Cols: 99, Rows: 6}
	tail, _ := written(strings.Repeat("x", 50_000), 1000)
	tail.Resize(wide)
	tail.Write([]byte("wide"))
	tail.Resize(standard)
	for _, want := range []struct {
		from, until int64
		size        Size
	}{{0, 50_000, standard}, {49_999, 50_000, standard}, {50_000, 50_004, wide}, {50_004, 50_004, standard}} {
		if size, until := tail.SizeAt(want.from); size != want.size || until != want.until {
			t.Errorf("got %v until %d, want %+v", size, until, want)
		}
	}
}

func TestReportsPassOnlyWhileWanted(t *testing.T) {
	tail, _ := written("\x1b[?1004h", 100)
	input := []byte("\x1b[I\x1b[48;24;80;0;0t\x1b[A")
	wanted := string(tail.WithoutStaleReports(input))
	tail.Write([]byte("\x1b[?1004l"))
	if stale := string(tail.WithoutStaleReports(input)); wanted != "\x1b[I\x1b[A" || stale != "\x1b[A" {
		t.Errorf("got %q, then %q", wanted, stale)
	}
}

// Emulating from a late mark, or bit by bit, must show what emulating everything does.
func TestShortcutsGiveTheSameScreen(t *testing.T) {
	moves := []string{"\x1b[2;4r", "\x1b[r", "\x1b[H", "\x1b[2A", "\x1bM", "\x1b[?1049h", "\x1b[?1049l", "\x1b[2J", "\x1b[?7l", "\x1b[?7h"}
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		tail, _ := written("", 1)
		for step := range 12 {
			tail.Write([]byte(moves[random.IntN(len(moves))]))
			for line := range []int{0, 2, 900}[random.IntN(3)] {
				tail.Write(fmt.Appendf(nil, "step %d, line %d%s\r\n", step, line, strings.Repeat(".", random.IntN(40))))
			}
			if random.IntN(4) == 0 {
				tail.Text()
			}
		}
		got := tail.Text()
		tail.Rest()
		tail.screen = newScreen(tail.marks[0])
		tail.screen.feed([]byte(kept(tail)))
		if want := tail.Text(); got != want {
			t.Errorf("seed %d: got %q, want %q", seed, got, want)
		}
		tail.Rest()
	}
}

// However output is cut, no byte is lost, the result is the same, and the modes can be restored.
func FuzzWrite(f *testing.F) {
	f.Add("a\x1b[?1049;2004h\x1b[>1u\x1b[6n\x1b]11;?\x1b\\é\x1b[2;5r\x1b=\x1b[?25l\x1b[4 q\x1b[", uint8(2))
	f.Add("\x1bP\x1b\x1b[4h\x1b[>4;2m\x1b[?1003h\x1b[?1006h\x1b[3r\x18\x9b", uint8(0))
	f.Fuzz(func(t *testing.T, output string, piece uint8) {
		output = output[:min(len(output), 4096)]
		whole, wholeLive := written(output, len(output)+1)
		cut, cutLive := written(output, int(piece)+1)
		whole.Flush()
		cut.Flush()
		if kept(whole) != kept(cut) || !slices.Equal(*wholeLive, *cutLive) || whole.now.modes != cut.now.modes {
			t.Fatal("cutting made a difference")
		}
		if len(kept(cut))+len(strings.Join(*cutLive, "")) != len(output) {
			t.Fatal("bytes were lost")
		}
		restored, _ := written(string(cut.now.modes.sequences()), 100)
		if got, want := restored.now.modes.sequences(), cut.now.modes.sequences(); !slices.Equal(got, want) {
			t.Fatalf("restored %q as %q", want, got)
		}
		cut.Text()
		cut.Rest()
	})
}

func BenchmarkWrite(b *testing.B) {
	output := []byte(strings.Repeat("\x1b[32m[ 42%]\x1b[0m Building object src/module/CMakeFiles/module.dir/some_source_file.cpp.o\r\n", 45))
	tail, _ := written("", 1)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		tail.Write(output)
	}
}
