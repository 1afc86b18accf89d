package screen

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// stage runs a watcher on a clock of its own.
type stage struct {
	*watcher
	t     *testing.T
	clock time.Time
	did   []string
}

func newStage(t *testing.T) *stage {
	s := &stage{t: t}
	s.watcher = newWatcher(usualQuiet,
		func(seen sighting) { s.did = append(s.did, strings.TrimSpace(string(seen.Saw)+" "+seen.Text)) },
		func(keys string) { s.did = append(s.did, "press "+keys) })
	s.clock = s.changed
	return s
}

// step shows some output, lets time pass, and checks what the watcher did.
func (s *stage) step(output string, wait time.Duration, want ...string) {
	s.t.Helper()
	s.write([]byte(strings.ReplaceAll(output, "\n", "\r\n")), false)
	for end := s.clock.Add(wait); s.clock.Before(end); s.clock = s.clock.Add(glance) {
		if !s.idle() {
			s.look(s.clock)
		}
	}
	if !slices.Equal(s.did, want) {
		s.t.Fatalf("after %q it did %q, want %q", output, s.did, want)
	}
	s.did = nil
}

func TestSilentWorkIsNotTheEnd(t *testing.T) {
	s := newStage(t)
	s.step("", 5*time.Second)
	s.step("bot> ", 3*time.Second, "ready")
	s.obey(order{Prompt: "think"}, s.clock)
	s.step("", glance, "press think")
	s.step("think", time.Second, "echo", "press \r")
	s.step("\n", 30*time.Second)
	s.step("I think\nbot> ", time.Second, "more I think", "rest I think")
}

func TestAPromptNeverAnswersAQuestion(t *testing.T) {
	s := newStage(t)
	s.step("Trust this folder? (Y)es/(N)o [Yes]: ", time.Minute, "question")
	s.step("\n", time.Second, "answer")
	s.step("> ", 3*time.Second, "ready")
	s.step("/reset\nSure? [y/n] ", time.Second, "question")
	s.obey(order{Prompt: "yes"}, s.clock)
	s.step("", time.Minute)
	s.obey(order{Interrupt: true}, s.clock)
	s.step("", time.Second, "rest")
}

func TestOnlyAnOpenQuestionAsks(t *testing.T) {
	for line, want := range map[string]bool{
		"Overwrite? [y/N]": true, "Continue (yes/no/[fingerprint])?": true, "Delete it? (y or n)": true, "│ Apply? y/n: │": true,
		"Overwrite? [y/N] y": false, "It prints (y/n) and waits.": false, "f(y, n)": false, ">>>": false,
	} {
		if got := (picture{lines: []string{line}}).asks(); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func FuzzAPasteHoldsNoKeys(f *testing.F) {
	f.Add("a\x1b[201~\r\x03\u009b\x9b\x7f\r\n\tb")
	f.Fuzz(func(t *testing.T, prompt string) {
		inner := strings.TrimSuffix(strings.TrimPrefix(paste(prompt, true), ansi.BracketedPasteStart), ansi.BracketedPasteEnd)
		if keys := paste(prompt, false) + strings.NewReplacer("\r", "", "\t", "").Replace(inner); strings.ContainsFunc(keys, unicode.IsControl) {
			t.Errorf("%q gave %q", prompt, keys)
		}
		// Whatever comes back must be readable too.
		withoutEcho(strings.Split(prompt, "\n"), inner, ">")
	})
}
