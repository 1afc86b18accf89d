package contract

import (
	"os"
	"slices"
	"strings"
	"syscall"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func turnIsLogged(r *rig) {
	r.equal("reply", r.Ask("!think pondering", "!write "+r.path("note.txt")+" héllo", "!run cat note.txt", "!say all done"), "all done")
	r.equal("log", r.shape(), "prompt thinking tool tool reply turn")
	log := r.items()
	r.equal("delivery", log[0].Delivery, wire.Delivered)
	r.equal("thinking", log[1].Text, "pondering")
	r.equal("edit", log[2].Tool.Kind, wire.ToolEdit)
	r.mentions(log[2].Tool.Input, "+héllo")
	r.equal("command", log[3].Text, "cat note.txt")
	r.mentions(log[3].Tool.Output, "héllo")
	usage, tab := log[5].Usage, r.tab()
	r.equal("tokens", usage != nil && usage.Input > 0 && usage.Output > 0, true)
	r.equal("a price", usage.USD > 0, r.kind.Can.Cost)
	r.equal("a context meter", tab.Context != nil && tab.Context.Used > 0 && tab.Context.Size > 0, r.kind.Can.Context)
	r.equal("state", tab.State, wire.Idle)
}

func failureSaysWhy(r *rig) {
	failed := r.Finish(r.Send("!fail the model is on strike"))
	r.equal("outcome", failed.Outcome, wire.TurnFailed)
	r.mentions(failed.Reason, "the model is on strike")
	r.equal("state", r.Now().State, wire.Failed)
	r.mentions(testbed.Call(r.bed, wire.ListInbox, wire.None{})[0].Summary, "on strike")
	r.Send("!fail again")
	r.equal("reply", r.Ask("!say back"), "back")
	r.equal("state", r.Now().State, wire.Idle)
	r.Ask("!say and the failure is seen")
}

func stopKeepsWhatWasSaid(r *rig) {
	prompt := r.Send("!say half", "!hang")
	r.Streaming()
	r.equal("state", testbed.Call(r.bed, wire.StopThread, r.Target).State, wire.Idle)
	r.equal("log", r.shape(), "prompt reply turn")
	r.equal("reply", r.items()[1].Text, "half")
	r.equal("partial", r.items()[1].Partial, true)
	r.equal("the harness had to be ended", r.tab().Parked, false)
	again := testbed.Call(r.bed, wire.ResumePrompt, wire.ByID{ID: prompt.ID})
	r.equal("a second click", testbed.Call(r.bed, wire.ResumePrompt, wire.ByID{ID: prompt.ID}).ID, again.ID)
	r.equal("outcome", r.Finish(again).Outcome, wire.TurnCompleted)
}

func stopEndsCommands(r *rig) {
	r.mode(wire.ModeFull)
	running := r.Send("!run (" + testbed.Detach + " sleep 7002 >/dev/null 2>&1 &); sh -c 'exec sleep 7003'")
	queued := r.Send("!say next")
	r.bed.Await("the commands", func() bool { return r.bed.Sleeping("7002") && r.bed.Sleeping("7003") })
	testbed.Call(r.bed, wire.StopThread, r.Target)
	r.equal("the turn's commands run", r.bed.Sleeping("7002") || r.bed.Sleeping("7003"), false)
	r.equal("outcome", r.Finish(running).Outcome, wire.TurnStopped)
	r.equal("next reply", r.Finish(queued).Reply, "next")
}

func approveDenyAndAlways(r *rig) {
	r.mode(wire.ModeAsk)
	const command = "tee -a ran < /dev/null && perl -e 'open F, q(>>ran); print F 1'"
	prompt := r.Send("!run "+command, "!say after")
	r.equal("input", r.Approval().Input, command)
	r.equal("state", r.Now().State, wire.NeedsYou)
	r.Answer(wire.AnswerDeny)
	r.equal("the turn goes on", r.Finish(prompt).Reply, "after")
	r.equal("ran after a denial", r.contents("ran"), "")
	for _, answer := range []wire.Answer{wire.AnswerAllow, wire.AnswerAlways} {
		prompt = r.Send("!run " + command)
		r.mentions(r.Answer(answer).Always, "perl")
		r.Finish(prompt)
	}
	r.Ask("!run " + command)
	r.equal("runs", r.contents("ran"), "111")
	r.equal("answers in the log", len(r.items(wire.KindApproval)), 3)
}

func stopWithdrawsAnApproval(r *rig) {
	r.mode(wire.ModeAsk)
	r.Send("!run touch withdrawn")
	r.Approval()
	r.equal("state", testbed.Call(r.bed, wire.StopThread, r.Target).State, wire.Idle)
	r.equal("inbox", len(testbed.Call(r.bed, wire.ListInbox, wire.None{})), 0)
	r.Ask("!say fine")
	r.equal("ran", exists(r.path("withdrawn")), false)
}

// gateSeesEverything tries the calls that a harness would run without asking.
func gateSeesEverything(r *rig) {
	r.mode(wire.ModeAsk)
	prompt := r.Send("!write "+r.path("a.txt")+" text", "!run ls")
	r.equal("first", r.Answer(wire.AnswerAllow).Tool, wire.ToolEdit)
	r.equal("second", r.Answer(wire.AnswerAllow).Summary, "ls")
	r.Finish(prompt)

	r.Mark()
	r.mode(wire.ModeFull)
	rule := testbed.Call(r.bed, wire.AddRule, wire.NewRule{Effect: wire.Deny, Tool: wire.ToolShell, Pattern: "pwd"})
	defer testbed.Call(r.bed, wire.RemoveRule, wire.ByID{ID: rule.ID})
	r.Ask("!run touch made", "!run pwd", "!run head -c 6 ~/.osmia/state/osmia.db")
	r.equal("calls", r.shape(wire.KindTool), "tool tool tool")
	for i, item := range r.items(wire.KindTool) {
		r.equal(item.Text+" was refused", item.Tool.Failed, i > 0)
	}
	r.equal("ran", exists(r.path("made")), true)
}

func survivesTheDaemon(r *rig) {
	r.mode(wire.ModeAsk)
	prompt := r.Send("!run perl -e 'open F, q(>>once); print F 1'", "!count 200 5")
	r.Approval()
	r.bed.Kill()
	r.Answer(wire.AnswerAllow)
	r.Until("the reply", func(e wire.Event) bool { return e.Item != nil && e.Item.Kind == wire.KindReply })
	r.bed.Kill()
	r.equal("reply", r.Finish(prompt).Reply, testbed.Counted(200))
	r.equal("runs", r.contents("once"), "1")
	r.equal("log", r.shape(), "prompt approval tool reply turn")
}

func resumes(r *rig) {
	r.Ask("the word is heron")
	for _, holder := range r.bed.Running(" holder ") {
		holder.Signal(syscall.SIGKILL)
	}
	r.Parked()
	r.Ask("what was the word")
	r.equal("handoffs", len(r.items(wire.KindHandoff)), 0)
	r.equal("the model's history has it", slices.Contains(r.latest().Prompts(), "the word is heron"), true)
	if r.kind.Can.Tools {
		schedulesACallback(r)
	}
}

func forks(r *rig) {
	r.Ask("before the fork")
	last := r.Send("after the fork")
	r.Finish(last)
	fork := testbed.Call(r.bed, wire.ForkTab, wire.NewFork{Target: r.Target, Before: last.ID, NewThread: true})
	defer testbed.Call(r.bed, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: fork.Thread.ID}})
	r.equal("the draft", fork.Text, "after the fork")
	r.bed.Drive(fork.Thread).Ask("in the fork")
	r.mentions(r.history(), "before the fork", "in the fork")
	r.equal("the fork knows what came after", strings.Contains(r.history(), "after the fork"), false)
	// ACP copies a session only from its end, which its driver's own test does.
	r.equal("the harness's own history", slices.Contains(r.latest().Prompts(), "before the fork"), r.kind.Can.Fork && r.kind.Name != overACP)
	r.Ask("in the original")
	r.mentions(r.history(), "after the fork")
	r.equal("the original knows the fork", strings.Contains(r.history(), "in the fork"), false)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
