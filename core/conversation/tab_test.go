package conversation_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func inTab(bed *testbed.Bed, thread *testbed.Thread, id string) *testbed.Thread {
	tab := bed.Drive(thread.Thread)
	tab.Target.Tab, tab.Conversations = id, []wire.Conversation{{ID: id}}
	return tab
}

func lastRecorded(bed *testbed.Bed) string {
	received := bed.Recorded()
	return received[len(received)-1]
}

func TestTabsRunSideBySide(t *testing.T) {
	bed, first := demoThread(t, wire.ModeAsk)
	refused(t, bed, wire.CloseTab, first.Target, wire.Conflict, "only tab")
	add := wire.NewTab{ThreadRef: wire.ThreadRef{Thread: first.ID}, Setup: wire.Setup{Harness: "demo"}, Title: "Tests", Key: "k"}
	added := testbed.Call(bed, wire.AddTab, add)
	expect(t, "the same key", testbed.Call(bed, wire.AddTab, add).ID, added.ID)
	expect(t, "mode", added.Permissions, wire.ModeAsk)
	for _, ref := range []string{"2", "tests", added.ID} {
		expect(t, ref, testbed.Call(bed, wire.ReadLog, wire.LogQuery{Target: wire.Target{Thread: first.ID, Tab: ref}}).Conversation, added.ID)
	}
	refused(t, bed, wire.ReadLog, wire.LogQuery{Target: wire.Target{Thread: first.ID, Tab: "3"}}, wire.NotFound, "1 to 2")

	second := inTab(bed, first, added.ID)
	second.Send("!run sleep 7010")
	second.Approval()
	expect(t, "the first tab's reply", first.Ask("!say meanwhile"), "meanwhile")
	expect(t, "the thread's state", first.Now().State, wire.NeedsYou)
	second.Answer(wire.AnswerAllow)
	bed.Await("the command", func() bool { return bed.Sleeping("7010") })
	testbed.Call(bed, wire.CloseTab, second.Target)
	expect(t, "its command runs", bed.Sleeping("7010"), false)
	expect(t, "the thread's state", first.Now().State, wire.Idle)
}

func TestQueuedPromptsCanBeEditedAndReordered(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	running := thread.Send("!say busy", "!hang")
	thread.Streaming()
	keyed := wire.NewPrompt{Target: thread.Target, Text: "!say a", Key: "a"}
	a, _, c := testbed.Call(bed, wire.SendPrompt, keyed), thread.Send("!say b"), thread.Send("!say c")
	testbed.Call(bed, wire.EditPrompt, wire.PromptEdit{ByID: wire.ByID{ID: c.ID}, Position: 1})
	testbed.Call(bed, wire.EditPrompt, wire.PromptEdit{ByID: wire.ByID{ID: a.ID}, Text: "!say A", Position: 9})
	expect(t, "a retry after the edit", testbed.Call(bed, wire.SendPrompt, keyed).ID, a.ID)
	refused(t, bed, wire.EditPrompt, wire.PromptEdit{ByID: wire.ByID{ID: running.ID}, Text: "late"}, wire.Conflict, "left the queue")
	refused(t, bed, wire.EditPrompt, wire.PromptEdit{ByID: wire.ByID{ID: a.ID}, Steer: true}, wire.Invalid, "cannot be steered")
	testbed.Call(bed, wire.StopThread, thread.Target)
	thread.Finish(a)
	expect(t, "order", strings.Join(bed.Recorded()[1:], ","), "!say c,!say b,!say A")
}

func TestAHandoffSendsAnEditableBriefOnce(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeFull)
	thread.Ask("Build the nest", "!run echo mud", "!say walls are up")
	thread.Ask("!run " + testbed.Detach + " sleep 7011 >/dev/null 2>&1 &")
	thread.Ask("/handoff")
	thread.Parked()
	mentions(t, thread.Log(wire.KindNotice)[1].Text, "left running")
	expect(t, "briefed", thread.Now().Conversations[0].Briefed, true)
	brief := testbed.Call(bed, wire.GetBrief, thread.Target).Text
	mentions(t, brief, "> Build the nest", "echo mud", "> walls are up")
	testbed.Call(bed, wire.HandOff, wire.Handoff{Target: thread.Target, Brief: new(brief + "\nMind the roof.")})
	expect(t, "handoffs in the log", len(thread.Log(wire.KindHandoff)), 1)

	expect(t, "reply", thread.Ask("!say going on"), "going on")
	mentions(t, lastRecorded(bed), "walls are up", "Mind the roof.")
	expect(t, "the log shows only the prompt", thread.Log(wire.KindPrompt)[3].Text, "!say going on")
	thread.Ask("!say again")
	expect(t, "the next prompt", lastRecorded(bed), "!say again")

	thread.Send("!say busy", "!hang")
	thread.Streaming()
	refused(t, bed, wire.HandOff, wire.Handoff{Target: thread.Target}, wire.Conflict, "stop it")
}

func TestABriefOfALongLogIsBoundedAndKeepsItsEnds(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeFull)
	thread.Ask("The first wish", "!say ok")
	for range 20 {
		thread.Ask("!say ok", strings.Repeat("filler ", 5000))
	}
	thread.Ask("!say the last word")
	brief := testbed.Call(bed, wire.GetBrief, thread.Target).Text
	mentions(t, brief, "The first wish", "left out", "the last word")
	expect(t, "bounded", len(brief) < 64<<10, true)
}

func TestAUsageLimitEndsByItselfOrMovesToTheFallback(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Subscribe()
	thread := bed.NewThread("claude", wire.ModeEdits)
	prompt := thread.Send("!limit 2")
	thread.Until("the wait's notice", func(e wire.Event) bool { return e.Item != nil && strings.Contains(e.Item.Text, "usage limit") })
	bed.Kill()
	expect(t, "outcome", thread.Finish(prompt).Outcome, wire.TurnCompleted)

	other := bed.NewThread("claude", wire.ModeEdits)
	other.Send("!limit 3600")
	other.Until("the wait", func(e wire.Event) bool { return e.ID == other.ID && e.Thread != nil && e.Thread.State == wire.Waiting })
	other.Ask("/handoff demo")
	expect(t, "harness", other.Now().Conversations[0].Harness, "demo")
	testbed.Call(bed, wire.ArchiveThread, wire.ThreadRef{Thread: other.ID})

	testbed.Call(bed, wire.ChangeSettings, wire.SettingsEdit{Fallback: new("demo")})
	bed.Model.On("Count the cells", "!limit 3600")
	prompt = thread.Send("Count the cells", strings.Repeat("wax ", 3000)+"the middle"+strings.Repeat(" wax", 3000))
	thread.Until("the fallback", func(e wire.Event) bool { return e.Item != nil && e.Item.Kind == wire.KindHandoff })
	bed.Await("the brief", func() bool { return strings.Contains(strings.Join(bed.Recorded(), ""), "Count the cells") })
	mentions(t, lastRecorded(bed), "> Count the cells", "the middle", "Continue")
	expect(t, "harness", thread.Now().Conversations[0].Harness, "demo")
	testbed.Call(bed, wire.StopThread, thread.Target)
	thread.Finish(prompt)
	expect(t, "prompts in the log", len(thread.Log(wire.KindPrompt)), 2)
}

func TestANearlyFullContextHandsOff(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("claude", wire.ModeEdits)
	thread.Ask("a small start")
	expect(t, "briefed", thread.Now().Conversations[0].Briefed, false)
	bed.Model.Fill(thread.Now().Conversations[0].Context.Size * 91 / 100)
	thread.Ask("a great deal more")
	mentions(t, thread.Log(wire.KindHandoff)[0].Text, "91% full")
	bed.Model.Fill(testbed.InputTokens)
	thread.Ask("and on")
	requests := bed.Model.Requests()
	prompts := requests[len(requests)-1].Prompts()
	expect(t, "prompts in the new session", len(prompts), 1)
	mentions(t, prompts[0], "> a small start", "and on")
}

func TestAForkOutlivesItsOriginal(t *testing.T) {
	bed, _ := demoThread(t, wire.ModeFull)
	original := bed.Drive(testbed.Call(bed, wire.CreateThread, wire.NewThread{Harness: "demo", Permissions: wire.ModeFull}))
	file := testbed.Call(bed, wire.AddAttachment, wire.Upload{Name: "../notes.txt", Data: []byte("notes")})
	original.Finish(testbed.Call(bed, wire.SendPrompt, wire.NewPrompt{Target: original.Target, Text: "!big 50000\n!run touch kept", Attachments: []string{file.ID}}))
	second := original.Send("!say second")
	original.Finish(second)
	refused(t, bed, wire.ForkTab, wire.NewFork{Target: original.Target, Before: "nothing"}, wire.NotFound, "no prompt")

	in := wire.NewFork{Target: original.Target, Before: second.ID, NewThread: true, Key: "k"}
	made := testbed.Call(bed, wire.ForkTab, in)
	expect(t, "the same key", testbed.Call(bed, wire.ForkTab, in).Conversation, made.Conversation)
	testbed.Call(bed, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: original.ID}})
	fork := bed.Drive(made.Thread)
	expect(t, "log", kinds(fork.Log(wire.KindPrompt, wire.KindTool)), "prompt tool tool")
	expect(t, "output", len(testbed.Call(bed, wire.ReadOutput, wire.OutputQuery{Seq: fork.Log(wire.KindTool)[0].Seq}).Text), 50000)
	expect(t, "attachment", string(testbed.Call(bed, wire.ReadAttachment, wire.ByID{ID: file.ID}).Data), "notes")
	_, err := os.Stat(filepath.Join(fork.Dir, "kept"))
	expect(t, "the shared folder", err, nil)

	testbed.Call(bed, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: fork.ID}, Force: true})
	left, _ := filepath.Glob(filepath.Join(string(bed.Home), "*", "[at]*", "*"))
	expect(t, "attachments and folders left", len(left), 0)
}

func TestAnAttachmentThatCannotBeTakenIsRefusedBeforeSending(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("opencode", wire.ModeEdits)
	picture := func(size int) wire.Upload {
		return wire.Upload{Name: "shot.png", Data: append([]byte("\x89PNG\r\n\x1a\n"), make([]byte, size)...)}
	}
	refused(t, bed, wire.AddAttachment, picture(wire.MaxImageBytes), wire.TooLarge, "shot.png", "shrink")
	refused(t, bed, wire.AddAttachment, wire.Upload{Name: "big.log", Data: bytes.Repeat([]byte("x"), wire.MaxFileBytes+1)}, wire.TooLarge, "20 MiB")
	testbed.Call(bed, wire.AddAttachment, wire.Upload{Name: "big.log", Data: bytes.Repeat([]byte("x"), wire.MaxFileBytes)})

	for _, model := range testbed.Call(bed, wire.GetOffer, wire.OfferQuery{Harness: "opencode", Place: wire.Place{Thread: thread.ID}}).Models {
		if model.TextOnly {
			testbed.Call(bed, wire.EditTab, wire.TabEdit{Target: thread.Target, Model: &model.ID})
		}
	}
	send := wire.NewPrompt{Target: thread.Target, Text: "look", Attachments: []string{testbed.Call(bed, wire.AddAttachment, picture(10)).ID}}
	refused(t, bed, wire.SendPrompt, send, wire.Invalid, "does not take images")
	send.Attachments = []string{"missing"}
	refused(t, bed, wire.SendPrompt, send, wire.NotFound, "attach the file again")
	refused(t, bed, wire.SendPrompt, wire.NewPrompt{Target: thread.Target, Text: "/goal win"}, wire.Invalid, "no /goal")
	expect(t, "state", thread.Now().State, wire.Idle)
	expect(t, "prompts to the model", len(bed.Model.Requests()), 0)
}

func TestAHarnessThatIsTooOldSaysSo(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Configure("[harness.claude]\ncommand = \"" + script(t, bed, `[ "$1" = --version ] && echo 1.0.0 && exit; echo unknown option >&2; exit 2`) + "\"\n")
	thread := bed.NewThread("claude", wire.ModeEdits)
	mentions(t, thread.Finish(thread.Send("hello")).Reason, "1.0.0 is too old", "npm install")
}

func TestABriefKeepsRefusalsAndAttachments(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeAsk)
	file := testbed.Call(bed, wire.AddAttachment, wire.Upload{Name: "notes.txt", Data: []byte("notes")})
	prompt := testbed.Call(bed, wire.SendPrompt, wire.NewPrompt{Target: thread.Target, Text: "!run git push", Attachments: []string{file.ID}})
	testbed.Call(bed, wire.AnswerInbox, wire.InboxAnswer{ByID: wire.ByID{ID: thread.Approval().ID}, Answer: wire.AnswerDeny, Reason: "not now"})
	thread.Finish(prompt)
	mentions(t, testbed.Call(bed, wire.GetBrief, thread.Target).Text, "refused this call", "> not now", bed.Home.State("attachments", file.ID, "notes.txt"))
}

func TestAMistypedModelIsRefused(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeAsk)
	thread.Ask("!say hello")
	refused(t, bed, wire.EditTab, wire.TabEdit{Target: thread.Target, Model: new("nope")}, wire.Invalid, "no model", "it has")
	refused(t, bed, wire.CreateThread, wire.NewThread{Dir: bed.Dir, Harness: "demo", Model: "nope"}, wire.Invalid, "no model")
	expect(t, "a versioned name", testbed.Call(bed, wire.EditTab, wire.TabEdit{Target: thread.Target, Model: new("older-3")}).Model, "older-3")
}
