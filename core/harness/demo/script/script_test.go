package script

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestParse(t *testing.T) {
	got, err := Parse("ignored\r\n!say a\\nb\r\n  !count 3 20\n!run printf 'a\\n' | wc\n!write a.txt one two\n" +
		"!callback in 2 seconds | !run a | b\\n!say c\n!exit 3 out of cheese\n!hang")
	want := []Step{
		{Verb: Say, Text: "a\nb"},
		{Verb: Count, N: 3, Pause: 20 * time.Millisecond, Continues: true},
		{Verb: Run, Text: `printf 'a\n' | wc`},
		{Verb: Write, Path: "a.txt", Text: "one two"},
		{Verb: Callback, When: "in 2 seconds", Text: "!run a | b\n!say c"},
		{Verb: Exit, N: 3, Text: "out of cheese"},
		{Verb: Hang},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := Parse("Hello! No directive here."); got != nil || err != nil {
		t.Errorf("an ordinary prompt gave %+v, %v", got, err)
	}
}

func TestABadDirectiveIsQuoted(t *testing.T) {
	for _, line := range []string{"!", "!sing", "!say", "!count x", "!count 1 -1", "!callback soon", "!callback | x", "!write", "!exit 256"} {
		if _, err := Parse("!say fine\n" + line); err == nil || !strings.Contains(err.Error(), `"`+line+`"`) {
			t.Errorf("%s gave %v", line, err)
		}
	}
}

func TestStreamKeepsItsPaceUntilCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		var deltas []string
		err := Step{Verb: Count, N: 9, Pause: time.Second}.Stream(ctx, func(delta string) error {
			deltas = append(deltas, delta)
			return nil
		})
		if !slices.Equal(deltas, []string{"1", " 2", " 3"}) || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %q, %v", deltas, err)
		}
	})
}

func FuzzSpeechIsStreamedWhole(f *testing.F) {
	f.Add("!say one  two\\nthree\n!think a b\n!count 2 1\n!callback a|b")
	f.Fuzz(func(t *testing.T, prompt string) {
		steps, _ := Parse(prompt)
		for _, step := range steps {
			if step.Verb != Say && step.Verb != Think {
				continue
			}
			step.Continues = false
			var said strings.Builder
			err := step.Stream(t.Context(), func(delta string) error {
				said.WriteString(delta)
				return nil
			})
			if err != nil || step.Text == "" || said.String() != step.Text {
				t.Errorf("%+v streamed %q, %v", step, said.String(), err)
			}
		}
	})
}
