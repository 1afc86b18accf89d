package claude_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func (r *rig) view(view wire.View) {
	r.t.Helper()
	testbed.Call(r.bed, wire.ShowView, wire.ViewChange{Target: r.Target, View: view})
	if view == wire.ViewTerminal {
		r.shows("❯")
	}
}

func (r *rig) shows(text string) {
	r.t.Helper()
	terminal, screen := wire.ByID{ID: r.tab().Terminal}, ""
	defer func() {
		if r.t.Failed() {
			r.t.Log(screen)
		}
	}()
	r.bed.Await("the screen to show "+text, func() bool {
		screen = testbed.Call(r.bed, wire.ReadScreen, terminal).Text
		return strings.Contains(strings.ReplaceAll(screen, "\u00a0", " "), text)
	})
}

func (r *rig) press(keys string) {
	testbed.Call(r.bed, wire.TypeInTerminal, wire.Keys{ByID: wire.ByID{ID: r.tab().Terminal}, Text: keys})
}

// enter waits between the text and Enter, which the TUI would otherwise take for one paste.
func (r *rig) enter(text string) {
	r.t.Helper()
	r.press(text)
	r.shows("❯ " + text)
	r.press("\r")
}

// confirm presses Enter until it has had its effect. A dialog ignores keys that come too soon, or too close together.
func (r *rig) confirm(done func() bool) {
	r.t.Helper()
	var pressed time.Time
	r.bed.Await("the dialog to take Enter", func() bool {
		if time.Since(pressed) > time.Second {
			pressed = time.Now()
			r.press("\r")
		}
		return done()
	})
}

func TestTheTUIsCallsGoToTheGate(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	ownSettings(t, bed, `{"permissions":{"allow":["Bash"]},"disableAllHooks":true}`)
	bed.Model.On("by card", "!run touch forbidden", "!run touch carded", "!say card done")
	bed.Model.On("by dialog", "!run touch keyed; until [ -e release ]; do sleep 0.1; done", "!run touch forbidden", "!say dialog done")
	bed.Model.On("by question", "!ask Which bird? | heron | egret")
	r := start(t, bed, wire.ModeAsk)
	r.deny("touch forbidden")
	r.view(wire.ViewTerminal)

	r.enter("by card")
	card := r.Answer(wire.AnswerAllow)
	mentions(t, card.Input, "touch carded")
	expect(t, "Always is on offer", card.Always != "", true)
	expect(t, "outcome", r.turn(1).Outcome, wire.TurnCompleted)
	expect(t, "the allowed command ran", r.has("carded"), true)
	expect(t, "the denied call failed", r.logged(wire.KindTool, "touch forbidden").Tool.Failed, true)

	r.enter("by dialog")
	r.Approval()
	r.shows("Do you want to proceed?")
	r.confirm(func() bool { return r.has("keyed") })
	bed.Await("the card to go", func() bool { return len(r.inbox()) == 0 })
	bed.Kill()
	r.touch("release")
	bed.Await("the next call's hook", func() bool { return len(bed.Running("bridge claude hook")) > 0 && r.lastRequest().Calls() == 1 })
	r.logged(wire.KindReply, "dialog done")
	expect(t, "the denied command ran", r.has("forbidden"), false)

	r.turn(2)
	r.enter("by question")
	bed.Await("the question", func() bool { return r.tab().State == wire.NeedsYou })
	r.stop()
	expect(t, "outcome", r.turn(3).Outcome, wire.TurnStopped)
	expect(t, "state", r.tab().State != wire.NeedsYou, true)
}

func TestTheTUIsBackgroundWorkAndSessionsAreFollowed(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Model.On("delegate", `!tool Agent {"description":"Errand","prompt":"the errand"}`, "!say sent")
	bed.Model.On("the errand", "!run until [ -e back ]; do sleep 0.1; done", "!say errand run")
	bed.Model.On("<result>errand run", "!say the subagent is back")
	bed.Model.On("serve", inBackground("never"), "!say serving", "!hang")
	bed.Model.On("stall", "!hang")
	r := start(t, bed, wire.ModeFull)
	r.Ask("heron")
	r.view(wire.ViewTerminal)

	r.enter("delegate")
	r.turn(2)
	r.touch("back")
	r.logged(wire.KindReply, "the subagent is back")
	expect(t, "the subagent's parent", r.logged(wire.KindReply, "errand run").Parent, r.logged(wire.KindTool, "Errand").ID)
	expect(t, "replies, with none from the past", len(r.Log(wire.KindReply)), 4)

	r.turn(3)
	r.enter("serve")
	r.logged(wire.KindTool, "-e never")
	r.stop()
	expect(t, "outcome", r.turn(4).Outcome, wire.TurnStopped)
	expect(t, "commands", len(bed.Running("-e never")), 0)

	r.enter("/clear")
	r.logged(wire.KindNotice, "cleared its context")
	r.enter("egret")
	r.turn(5)
	// Esc before the first word leaves no mark in the transcript.
	r.enter("stall")
	r.logged(wire.KindPrompt, "stall")
	r.press("\x1b")
	expect(t, "outcome", r.turn(6).Outcome, wire.TurnStopped)

	r.view(wire.ViewChat)
	r.Ask("which bird")
	mentions(t, r.history(), "egret")
	expect(t, "the model still hears of the heron", strings.Contains(r.history(), "heron"), false)
	expect(t, "turns", len(r.Log(wire.KindTurn)), 7)
}

func TestTheTUIKeepsTheUsersAskRulesAndReportsItsProgress(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	ownSettings(t, bed, `{"permissions":{"ask":["Bash(touch asked)"]}}`)
	bed.Model.On("work", "!todo a | b", "!callback in 1h | later", "!run touch free", "!run touch asked")
	bed.Model.On("propose", "!tool EnterPlanMode {}", "!plan Do it.")
	bed.Model.On("break", "!fail out of order")
	r := start(t, bed, wire.ModeFull)
	r.view(wire.ViewTerminal)

	r.enter("work")
	mentions(t, r.Answer(wire.AnswerDeny).Input, "touch asked")
	expect(t, "tokens", r.turn(1).Usage.Input, 5*testbed.InputTokens)
	expect(t, "what ran", fmt.Sprint(r.has("free"), r.has("asked")), "true false")
	expect(t, "to-dos", fmt.Sprint(r.tab().Todos), "[{a done} {b active}]")
	r.logged(wire.KindSchedule, "later")

	r.enter("propose")
	r.shows("Exit plan mode?")
	bed.Await("plan mode", func() bool { return r.tab().Plan })
	r.confirm(func() bool { return !r.tab().Plan })
	r.turn(2)

	r.enter("break")
	mentions(t, r.turn(3).Text, "out of order")
	r.enter("/exit")
	bed.Await("the chat", func() bool { return r.tab().View == wire.ViewChat })
}

func TestTheTUIRunsNothingOnceItsBridgeIsGone(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	ownSettings(t, bed, `{"permissions":{"allow":["Bash"]}}`)
	bed.Model.On("work", "!run until [ -e release ]; do sleep 0.1; done", "!run touch unwatched")
	r := start(t, bed, wire.ModeFull)
	r.view(wire.ViewTerminal)
	r.enter("work")
	bed.Await("the first command", func() bool { return len(bed.Running("-e release")) > 0 })

	// A live daemon would close the terminal.
	bed.Kill()
	for _, bridge := range bed.Running("bridge claude follow") {
		bridge.Signal(syscall.SIGKILL)
	}
	bed.Await("the bridge to go", func() bool { return len(bed.Running("bridge claude follow")) == 0 })
	r.touch("release")
	bed.Await("the second call's result", func() bool { return r.lastRequest().Calls() == 2 })
	mentions(t, fmt.Sprint(r.lastRequest().Messages), "cannot reach Osmia's gate")
	expect(t, "the command ran", r.has("unwatched"), false)
	bed.Await("the chat", func() bool { return r.tab().View == wire.ViewChat })
}
