package conversation_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

// history gives a thread's decisions, oldest first, as +who or -who.
func history(bed *testbed.Bed, thread *testbed.Thread) string {
	var lines []string
	for _, d := range slices.Backward(testbed.Call(bed, wire.ListDecisions, wire.DecisionQuery{Thread: thread.ID})) {
		lines = append(lines, map[bool]string{true: "+", false: "-"}[d.Allowed]+string(d.By))
	}
	return strings.Join(lines, " ")
}

func TestTheHistoryHasOneLineForEachCall(t *testing.T) {
	t.Parallel()
	for _, harness := range []string{"demo", "claude"} {
		bed := testbed.New(t)
		thread := bed.NewThread(harness, wire.ModeEdits)
		rule := testbed.Call(bed, wire.AddRule, wire.NewRule{Effect: wire.Allow, Tool: wire.ToolShell, Pattern: "touch *"})
		outside := filepath.Join(bed.User, "note")
		prompt := thread.Send("!run touch a", "!run touch a", "!run ls", "!run cat ~/.osmia/state/x", "!run touch "+outside, "!run touch "+outside, "!run git push")
		mentions(t, thread.Answer(wire.AnswerAlways).Why, outside, "outside")
		mentions(t, thread.Answer(wire.AnswerDeny).Why, "pushes")
		thread.Finish(prompt)
		rule.Effect = wire.Deny
		testbed.Call(bed, wire.EditRule, rule)
		thread.Ask("!run touch a")
		expect(t, harness, history(bed, thread), "+rule +rule +mode -osmia +owner +rule -owner -rule")
	}
}

func TestTheHistoryCreditsClaudeCodesOwnSettings(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	settings := `{"permissions":{"allow":["Bash(touch allowed)"],"deny":["Bash(touch denied)"]},"sandbox":{"excludedCommands":["*"]}}`
	expect(t, "writing", os.WriteFile(filepath.Join(bed.User, ".claude", "settings.json"), []byte(settings), 0o600), nil)
	thread := bed.NewThread("claude", wire.ModeEdits)
	prompt := thread.Send("!run touch allowed", "!run touch other", "!run touch denied")
	thread.Answer(wire.AnswerAllow)
	thread.Finish(prompt)
	expect(t, "history", history(bed, thread), "+harness +owner -harness")
}

func TestTheReviewerSettlesOnlyWhatIsUndecided(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	bed.Configure(`reviewer = "claude"`)
	bed.Model.OnJob("You review a tool", "ALLOW: It only makes a file.")
	thread.Ask("!run touch fine")
	expect(t, "its reason", testbed.Call(bed, wire.ListDecisions, wire.DecisionQuery{})[0].Why, "It only makes a file.")

	reviews := len(bed.Model.Requests())
	testbed.Call(bed, wire.AddRule, wire.NewRule{Effect: wire.Ask, Tool: wire.ToolShell, Pattern: "touch ruled"})
	prompt := thread.Send("!run touch ruled", "!run touch ../outside", "!run git push", "!run touch .envrc")
	for range 4 {
		thread.Answer(wire.AnswerDeny)
	}
	thread.Finish(prompt)
	expect(t, "reviews", len(bed.Model.Requests()), reviews)

	for i, reply := range []string{"ASK: It looks odd.", "I would say ALLOW: yes", "!fail overloaded"} {
		bed.Model.OnJob("You review a tool", reply)
		prompt := thread.Send(fmt.Sprintf("!run touch doubtful%d", i))
		thread.Until("the review", func(e wire.Event) bool { return e.Inbox != nil && strings.Contains(e.Inbox.Why, "left it to you") })
		thread.Answer(wire.AnswerDeny)
		thread.Finish(prompt)
	}

	bed.Model.OnJob("You review a tool", "!hang")
	reviews, prompt = len(bed.Model.Requests()), thread.Send("!run touch late")
	bed.Await("the review to begin", func() bool { return len(bed.Model.Requests()) > reviews })
	bed.Kill()
	thread.Answer(wire.AnswerAllow)
	thread.Finish(prompt)
	expect(t, "history", history(bed, thread), "+reviewer"+strings.Repeat(" -owner", 7)+" +owner")
}
