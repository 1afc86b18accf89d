package opencode_test

import (
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestAForkInAnotherWorktreeWorksThere(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Commit(bed.Dir, "README", "A shop")
	original := bed.NewThread("opencode", wire.ModeFull)
	original.Ask("!say Hello")
	fork := bed.Drive(testbed.Call(bed, wire.ForkTab, wire.NewFork{Target: original.Target, Worktree: true}).Thread)
	fork.Ask("!run pwd")
	if log := fork.Log(wire.KindTool, wire.KindHandoff); len(log) != 1 || strings.TrimSpace(log[0].Tool.Output) != fork.Dir || fork.Dir == bed.Dir {
		t.Fatalf("in %s: %+v", fork.Dir, log)
	}
}
