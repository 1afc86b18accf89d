package conversation_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestPromptsSentAsTurnsEndOrFailArriveOnceInOrder(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	var sent []string
	var last wire.Prompt
	for i := range 60 {
		sent = append(sent, fmt.Sprintf([]string{"!say %d", "!fail %d", "!count %d"}[i%3], i))
		last = thread.Send(sent[i])
		if i%7 == 0 {
			thread.Finish(last)
		}
	}
	thread.Finish(last)
	if got := bed.Recorded(); !slices.Equal(got, sent) {
		t.Fatalf("the agent got %q", got)
	}
}

func TestTheSameKeyIsOnePrompt(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	in := wire.NewPrompt{Target: thread.Target, Text: "!say once", Key: "k"}
	first := thread.Finish(testbed.Call(bed, wire.SendPrompt, in))
	expect(t, "id", testbed.Call(bed, wire.SendPrompt, in).ID, first.ID)
	expect(t, "prompts received", len(bed.Recorded()), 1)
	in.Text = "something else"
	refused(t, bed, wire.SendPrompt, in, wire.Conflict, "key")
}

func TestAPromptThatIsNeverReadIsNotShownAsDelivered(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	thread.Ask("!deaf")
	prompt := thread.Send("!say anyone there")
	thread.Until("the write", func(e wire.Event) bool { return len(e.Queue) == 1 && e.Queue[0].Stage == wire.Sending })
	expect(t, "prompts in the log", len(thread.Log(wire.KindPrompt)), 1)
	refused(t, bed, wire.CancelPrompt, wire.ByID{ID: prompt.ID}, wire.Conflict)

	testbed.Call(bed, wire.StopThread, thread.Target)
	expect(t, "delivery", thread.Log(wire.KindPrompt)[1].Delivery, wire.DeliveryUnknown)
	resent := testbed.Call(bed, wire.ResumePrompt, wire.ByID{ID: prompt.ID})
	expect(t, "reply", thread.Finish(resent).Reply, "anyone there")
}

func TestAQueuedPromptCanBeCancelled(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	thread.Send("!say busy", "!hang")
	thread.Streaming()
	unwanted := thread.Send("!say unwanted")
	testbed.Call(bed, wire.CancelPrompt, wire.ByID{ID: unwanted.ID})
	testbed.Call(bed, wire.StopThread, thread.Target)
	thread.Ask("!say wanted")
	expect(t, "received", strings.Join(bed.Recorded()[1:], ","), "!say wanted")
	expect(t, "outcome", thread.Finish(unwanted).Outcome, wire.TurnStopped)
}

func TestBadPromptsAreRefused(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	refused(t, bed, wire.SendPrompt, wire.NewPrompt{Target: thread.Target, Text: " \n"}, wire.Invalid, "empty")
	refused(t, bed, wire.SendPrompt, wire.NewPrompt{Target: thread.Target, Text: strings.Repeat("x", wire.MaxPromptBytes+1)}, wire.TooLarge, "limit")
	refused(t, bed, wire.SendPrompt, wire.NewPrompt{Target: wire.Target{Thread: "nothing here"}, Text: "hi"}, wire.NotFound, "thread list")
	expect(t, "the largest prompt", thread.Ask("!say big", strings.Repeat("<", wire.MaxPromptBytes-9)), "big")
}

func TestAFailureShowsEvenIfALaterPromptWasCancelled(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeAsk)
	failing := thread.Send("!run true", "!fail no")
	thread.Approval()
	testbed.Call(bed, wire.CancelPrompt, wire.ByID{ID: thread.Send("!say later").ID})
	thread.Answer(wire.AnswerAllow)
	thread.Finish(failing)
	expect(t, "state", thread.Now().State, wire.Failed)
}
