package acp_test

import (
	"slices"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestOpenCodeForksItsOwnHistory(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Configure(testbed.OpenCodeOverACP)
	thread := bed.NewThread("acp-opencode", wire.ModeEdits)
	offer := testbed.Call(bed, wire.GetOffer, wire.OfferQuery{Harness: "acp-opencode", Place: wire.Place{Thread: thread.ID}})
	if len(offer.Models) != 2 || !slices.ContainsFunc(offer.Commands, func(c wire.Command) bool { return c.Name == "init" }) {
		t.Errorf("before any prompt, it offers %d models and %+v", len(offer.Models), offer.Commands)
	}
	thread.Ask("the word is heron")
	fork := bed.Drive(testbed.Call(bed, wire.ForkTab, wire.NewFork{Target: thread.Target, NewThread: true}).Thread)
	fork.Ask("what was the word")
	if !slices.ContainsFunc(bed.Model.Requests(), func(r testbed.Request) bool {
		return slices.Contains(r.Prompts(), "the word is heron") && slices.Contains(r.Prompts(), "what was the word")
	}) {
		t.Error("the fork did not get the session's own history")
	}
	if replies := fork.Log(wire.KindReply, wire.KindHandoff); len(replies) != 2 {
		t.Errorf("the fork's log holds %+v", replies)
	}
}

func TestTheDemoAgentHasImagesAndCompaction(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("demo", wire.ModeEdits)
	shot := testbed.Call(bed, wire.AddAttachment, wire.Upload{Name: "dot.gif", Data: []byte("GIF89a\x01\x00\x01\x00\x00\x00\x00;")})
	seen := thread.Finish(testbed.Call(bed, wire.SendPrompt, wire.NewPrompt{Target: thread.Target, Text: "look", Attachments: []string{shot.ID}}))
	if !strings.Contains(seen.Reply, "Your image arrived") {
		t.Errorf("%+v", seen)
	}
	for _, step := range []struct {
		prompt  string
		percent int64
	}{{"!fill 80", 80}, {"/compact", 8}} {
		thread.Ask(step.prompt)
		if context := thread.Now().Conversations[0].Context; context.Used*100/context.Size != step.percent {
			t.Errorf("after %s the context is %+v", step.prompt, context)
		}
	}
}
