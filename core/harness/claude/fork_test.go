package claude_test

import (
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func (r *rig) fork(before string) *rig {
	fork := testbed.Call(r.bed, wire.ForkTab, wire.NewFork{Target: r.Target, Before: before, NewThread: true})
	return &rig{Thread: r.bed.Drive(fork.Thread), t: r.t, bed: r.bed}
}

func TestAForkStartsAfterACommandOrACompactionAndInTheTUI(t *testing.T) {
	t.Parallel()
	r := start(t, testbed.New(t), wire.ModeEdits)
	r.Ask("heron")
	r.Ask("/goal")
	egret := r.Finish(r.Send("egret"))

	shown := r.fork(egret.ID)
	shown.view(wire.ViewTerminal)
	shown.enter("stork")
	shown.logged(wire.KindPrompt, "stork")
	shown.turn(3)
	mentions(t, r.history(), "heron")
	expect(t, "the fork hears of the egret", strings.Contains(r.history(), "egret"), false)
	shown.view(wire.ViewChat)

	r.Ask("/compact")
	expect(t, "replies, with none repeated by the compaction", len(r.Log(wire.KindReply)), 3)
	compacted := r.fork("")
	compacted.Ask("crane")
	mentions(t, r.history(), "This session is being continued")
	expect(t, "the original hears of the stork", strings.Contains(r.history(), "stork"), false)
	expect(t, "briefs", len(compacted.Log(wire.KindHandoff)), 0)

	// The compaction dropped the point to fork at, so this one goes by a brief.
	r.fork(egret.ID).Ask("ibis")
	mentions(t, r.history(), "heron")
}
