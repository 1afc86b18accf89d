package conversation_test

import (
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestAnAgentCannotUseTheOwnersCommands(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeFull)
	thread.Ask("!callback in 1 second | /plan", "!run osmia send "+thread.ID+" /handoff")
	for _, item := range thread.Log(wire.KindTool) {
		mentions(t, item.Tool.Output, "an agent may not use")
	}
	expect(t, "schedules", len(testbed.Call(bed, wire.ListSchedules, wire.ScheduleQuery{}).Schedules), 0)
}

func TestAnAgentThatMustAskCannotPromptWhatTheGateCannotSee(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Configure("[harness.shell]\nterminal = 'sh'\nquiet = '200ms'")
	agent, shell := bed.NewThread("demo", wire.ModeAsk), bed.NewThread("shell", wire.ModeFull)
	agent.Send("!run osmia send " + shell.ID + " 'echo x > made'")
	agent.Answer(wire.AnswerAllow)
	mentions(t, shell.Open(wire.InboxFailure).Summary, "The gate sees nothing")
	expect(t, "made", contents(bed, "made"), "")
}

func TestTheOwnersPromptDoesNotRaiseBackgroundWork(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	agent, trusted := bed.NewThread("demo", wire.ModeAsk), bed.NewThread("claude", wire.ModeFull)
	bed.Model.On("work behind", "!run touch raised")
	bed.Model.On("start a helper", `!tool Agent {"description":"Helper","prompt":"work behind","run_in_background":true}`)
	agent.Send("!run osmia send " + trusted.ID + " 'start a helper'")
	agent.Answer(wire.AnswerAllow)
	asked := trusted.Approval()
	trusted.Ask("!say hello")
	expect(t, "still asked", trusted.Approval().ID, asked.ID)
}
