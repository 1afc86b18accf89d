package feedback_test

import (
	"fmt"
	"slices"
	"testing"

	"osmia/core/testbed"
	"osmia/core/testbed/hub"
	"osmia/core/wire"
)

const awake = "wake_on_comments = true\nwake_on_checks = true\ntrust = 'members'\n"

func (r rig) linked(p *hub.Pull) *testbed.Thread {
	thread := r.Drive(testbed.Call(r.Bed, wire.CreateThread, wire.NewThread{Dir: r.clone, Title: "Tax", Permissions: wire.ModeFull}))
	testbed.Call(r.Bed, wire.LinkPull, wire.PullLinking{ThreadRef: wire.ThreadRef{Thread: thread.ID}, Pull: p.ID.URL()})
	return thread
}

// look spares the wait for the next poll.
func (r rig) look(thread *testbed.Thread) {
	testbed.Persist(r.Bed, wire.FindPulls, wire.ThreadRef{Thread: thread.ID})
}

func wakes(thread *testbed.Thread) []wire.Item {
	return slices.DeleteFunc(thread.Log(wire.KindPrompt), func(item wire.Item) bool { return item.Origin != wire.FromGitHub })
}

// woken looks, and waits for the thread's nth prompt from GitHub.
func (r rig) woken(thread *testbed.Thread, n int) wire.Item {
	r.t.Helper()
	r.look(thread)
	r.Await("a wake", func() bool { return len(wakes(thread)) >= n })
	all := wakes(thread)
	equal(r, "wakes", len(all), n)
	return all[n-1]
}

func TestNewFeedbackWakesOneThreadOnceAndAnAgentsReplyNever(t *testing.T) {
	r := newRig(t, awake)
	p := open(r.shop, hub.Viewer, "tax")
	first := p.Remark("bob", "tax.js", 1, "From before")
	other := r.linked(p)
	p.Remark("bob", "tax.js", 1, "Handed over before the poll")
	thread, prompt := r.address(p, wire.NewFeedback{}, fmt.Sprintf(`!tool reply_to_pull {"thread": %d, "text": "My reply"}`, first))
	thread.Finish(prompt)
	r.mentions(p.Comments(wire.OnLine)[2].Body, "My reply", "Written by an agent")
	p.Reply(hub.Viewer, first, "Replied with gh")
	p.Say("bob", "Chatter")
	p.Review("carol", "APPROVE", "Lovely")
	r.look(thread)

	p.Reply("bob", first, "Not yet")
	r.look(thread)
	r.Kill()
	r.mentions(r.woken(thread, 1).Text, fmt.Sprintf("Thread %d", first), "> Not yet", "not From before", "not Handed over", "not My reply", "not with gh", "not Chatter", "not Lovely")
	r.Kill()
	p.Check("test", "failure", "NaN")
	r.mentions(r.woken(thread, 2).Text, "> NaN", "not Not yet")
	p.Remark(hub.Viewer, "tax.js", 2, "From the owner's phone")
	r.mentions(r.woken(thread, 3).Text, "owner's phone", "not NaN")
	equal(r, "the other thread's prompts", len(other.Log(wire.KindPrompt)), 0)
}

func TestAnOutsiderWakesAThreadThatMustAsk(t *testing.T) {
	r := newRig(t, awake+"[prompts]\nfeedback = '!write note.txt x'")
	p := open(r.shop, hub.Viewer, "tax")
	thread := r.linked(p)
	p.Remark("bob", "tax.js", 1, "A member")
	equal(r, "outcome", thread.Finish(wire.Prompt{ID: r.woken(thread, 1).ID}).Outcome, wire.TurnCompleted)
	p.Review("outsider", "COMMENT", "A stranger")
	r.woken(thread, 2)
	r.mentions(thread.Approval().Why, "outsider")
}

func TestOnlyWhatTheSettingsAskForWakesAndNotForEver(t *testing.T) {
	r := newRig(t, "wake_on_checks = true")
	p, theirs := open(r.shop, hub.Viewer, "tax"), open(r.shop, "bob", "theirs")
	thread, reader := r.linked(p), r.linked(theirs)
	// A review's thread is linked too, and is the latest active.
	testbed.Call(r.Bed, wire.StartReview, wire.NewReview{Pull: p.ID.URL(), Thread: thread.ID})
	theirs.Check("test", "failure", "")
	r.look(reader)
	p.Remark("bob", "tax.js", 1, "A comment")
	for n := 1; n <= 10; n++ {
		p.Check(fmt.Sprint("test ", n), "failure", "")
		r.mentions(r.woken(thread, n).Text, "not A comment")
	}
	p.Check("one too many", "failure", "")
	r.look(thread)
	r.mentions(thread.Open(wire.InboxNotice).Summary, "10 times in a row")
	thread.Ask("!say Go on")
	p.Check("afterwards", "failure", "")
	r.mentions(r.woken(thread, 11).Text, "afterwards")
	equal(r, "prompts for someone else's pull request", len(reader.Log(wire.KindPrompt)), 0)
}
