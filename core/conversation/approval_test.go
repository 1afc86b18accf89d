package conversation_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestClaudeCodesOwnSettingsCount(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	settings := `{"permissions":{"allow":["Bash(touch allowed)"],"ask":["Bash(touch asked)"],"deny":["Bash(touch denied)"]}}`
	if err := os.WriteFile(filepath.Join(bed.User, ".claude", "settings.json"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	thread := bed.NewThread("claude", wire.ModeEdits)
	thread.Ask("!run touch allowed")

	testbed.Call(bed, wire.EditThread, wire.ThreadEdit{Target: thread.Target, Permissions: wire.ModeFull})
	prompt := thread.Send("!run touch denied", "!read "+bed.Home.Log(), "!run touch asked")
	expect(t, "Always on offer", thread.Answer(wire.AnswerAllow).Always, "")
	thread.Finish(prompt)
	for i, item := range thread.Log(wire.KindTool) {
		expect(t, item.Text+" was refused", item.Tool.Failed, i == 1 || i == 2)
	}

	testbed.Call(bed, wire.EditThread, wire.ThreadEdit{Target: thread.Target, Permissions: wire.ModeAsk})
	thread.Send("!run touch allowed")
	expect(t, "asked", thread.Approval().Summary, "touch allowed")
}

func TestTheFirstAnswerWins(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	prompt := thread.Send("!run echo x >> ran")
	asked := thread.Approval()
	answers, results := []wire.Answer{wire.AnswerAllow, wire.AnswerDeny}, make([]error, 2)
	var racers sync.WaitGroup
	for i, answer := range answers {
		racers.Go(func() {
			_, results[i] = client.Call(t.Context(), bed.Client, wire.AnswerInbox, wire.InboxAnswer{ByID: wire.ByID{ID: asked.ID}, Answer: answer})
		})
	}
	racers.Wait()
	thread.Finish(prompt)
	allowed := results[0] == nil
	expect(t, "one conflict", wire.Is(results[0], wire.Conflict) != wire.Is(results[1], wire.Conflict), true)
	expect(t, "ran", contents(bed, "ran") == "x", allowed)
}

func TestAWiderModeSettlesAnOpenApproval(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeAsk)
	prompt := thread.Send("!run echo x >> ran")
	thread.Approval()
	testbed.Call(bed, wire.EditThread, wire.ThreadEdit{Target: thread.Target, Permissions: wire.ModeFull})
	thread.Finish(prompt)
	expect(t, "ran", contents(bed, "ran"), "x")
}

func TestAnAgentCannotLendMorePermissionThanItHas(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	trusted := bed.NewThread("demo", wire.ModeFull)
	testbed.Call(bed, wire.AddRule, wire.NewRule{Effect: wire.Allow, Tool: wire.ToolShell, Pattern: "osmia *"})
	thread.Ask("!run osmia send "+trusted.ID+" '!run touch escalated'", "!run osmia thread new --title child --harness demo --permissions full")
	expect(t, "asked in the other thread", trusted.Approval().Summary, "touch escalated")
	expect(t, "origin", trusted.Log()[0].Origin, wire.FromAgent)
	expect(t, "the child's mode", testbed.Call(bed, wire.GetThread, wire.ThreadRef{Thread: "child"}).Conversations[0].Permissions, wire.ModeEdits)
}

func TestAnAgentHasAnAgentsRightsEvenWithoutItsToken(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeFull)
	other := bed.NewThread("demo", wire.ModeAsk)
	other.Send("!run true")
	approve := "osmia approve " + other.Approval().ID
	thread.Ask("!run "+approve, "!run env -u OSMIA_TOKEN -u OSMIA_HOLDER "+approve, "!run osmia project add /", "!run osmia thread new --dir /")
	tools := thread.Log(wire.KindTool)
	expect(t, "calls", len(tools), 4)
	for _, item := range tools {
		mentions(t, item.Tool.Output, "an agent")
	}
	expect(t, "state", other.Now().State, wire.NeedsYou)
}
