package claude_test

import (
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestBackgroundWorkOutlivesParkingAndBeginsItsOwnTurn(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Configure(`park_after = "1s"`)
	bed.Model.On("the errand", "!run touch errand", "!say errand run")
	bed.Model.On("<result>errand run", "!say the subagent is back")
	bed.Model.On("Background command", "!say the command is over")
	r := start(t, bed, wire.ModeAsk)

	// While the subagent waits for its card, it has no process that would keep it from being parked.
	expect(t, "reply", r.Ask(`!tool Agent {"description":"Errand","prompt":"the errand"}`, "!say sent"), "sent")
	card := r.Approval()
	outlastParking(r)
	r.settle(card, wire.InboxAnswer{Answer: wire.AnswerAllow})
	expect(t, "the prompt of the turn that reports", r.logged(wire.KindReply, "the subagent is back").Prompt, "")
	call := r.logged(wire.KindTool, "Errand")
	expect(t, "the call's kind", call.Tool.Kind, wire.ToolAgent)
	expect(t, "the call's output", call.Tool.Output, "errand run")
	expect(t, "the command's parent", r.logged(wire.KindTool, "touch errand").Parent, call.ID)
	expect(t, "the reply's parent", r.logged(wire.KindReply, "errand run").Parent, call.ID)

	prompt := r.Send(inBackground("release"))
	r.Answer(wire.AnswerAllow)
	expect(t, "outcome", r.Finish(prompt).Outcome, wire.TurnCompleted)
	outlastParking(r)
	r.touch("release")
	r.logged(wire.KindReply, "the command is over")
	expect(t, "the last turn", r.turn(4).Outcome, wire.TurnCompleted)
	r.Parked()
}

// outlastParking uses a thread that went idle later as its clock.
func outlastParking(r *rig) {
	r.t.Helper()
	clock := r.bed.NewThread("demo", wire.ModeAsk)
	clock.Ask("!say now")
	clock.Parked()
	expect(r.t, "parked", r.tab().Parked, false)
}

func TestStopEndsItsTurnsBackgroundWorkAndSetsOffNoMore(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Model.On("the errand", "!hang")
	r := start(t, bed, wire.ModeFull)
	r.Ask(inBackground("earlier"))

	prompt := r.Send(inBackground("later"), `!tool Agent {"description":"Errand","prompt":"the errand"}`, "!say waiting", "!hang")
	r.Streaming()
	bed.Await("the command", func() bool { return len(bed.Running("-e later")) > 0 })
	r.stop()
	expect(t, "outcome", r.Finish(prompt).Outcome, wire.TurnStopped)
	expect(t, "this turn's commands", len(bed.Running("-e later")), 0)
	expect(t, "an earlier turn's command runs", len(bed.Running("-e earlier")) > 0, true)

	// Its report comes after any that the stop could have caused.
	bed.Model.On("-e earlier", "!say the earlier one is over")
	r.touch("earlier")
	r.logged(wire.KindReply, "the earlier one is over")
	r.turn(3)
	expect(t, "reports to the model", strings.Count(r.history(), "<task-notification>"), 1)
	expect(t, "turns", len(r.Log(wire.KindTurn)), 3)
}
