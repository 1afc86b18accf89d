package acp

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"osmia/core/harness"
	"osmia/core/wire"
)

// settingOrder has the model first, as that decides which efforts there are.
var settingOrder = []category{model, effort, mode}

func (d *driver) Prompt(in harness.Input) events {
	d.Compacting = strings.HasPrefix(strings.TrimSpace(in.Text)+" ", "/compact ")
	switch {
	case len(in.Images) > 0 && !d.Able.Images:
		return d.refuse(d.label + " takes no images; send the prompt without them.")
	case d.Compacting && !slices.ContainsFunc(d.Commands, func(c wire.Command) bool { return c.Name == "compact" }):
		return d.refuse(d.label + " lists no /compact; send `/handoff` to go on in a fresh session.")
	}
	d.Waiting = &in
	return d.prepare(settingOrder)
}

func (d *driver) refuse(reason string) events {
	d.Waiting = nil
	return events{harness.Ended{Outcome: wire.TurnFailed, Reason: reason}}
}

// prepare sets the next of these options that differs and, once none does, sends the prompt.
func (d *driver) prepare(kinds []category) events {
	in := d.Waiting
	for _, kind := range kinds {
		switch want, lack := d.wanted(kind, in.Options); {
		case lack != "":
			return d.refuse(d.label + " has " + lack + ".")
		case want != "" && want != d.Choices[kind].Current:
			return d.set(setting{kind, want})
		}
	}
	blocks := []sdk.ContentBlock{sdk.TextBlock(in.Text)}
	for _, image := range in.Images {
		blocks = append(blocks, sdk.ImageBlock(base64.StdEncoding.EncodeToString(image.Data), image.MediaType))
	}
	d.Waiting, d.Unconfirmed, d.Message, d.Charged = nil, true, "", d.Spent
	return d.call(sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: d.Session, Prompt: blocks})
}

func (d *driver) optionSet(m message) events {
	s := *d.Setting
	if d.Setting = nil; m.Error == nil {
		d.note(s)
		d.learn(m.Result)
	}
	switch {
	case !d.Ready:
		return d.ready()
	case d.Waiting == nil:
		return events{harness.Ended{Outcome: wire.TurnStopped}}
	case m.Error != nil:
		what := map[category]string{model: "model", effort: "effort", mode: "mode"}[s.Category]
		return d.refuse(fmt.Sprintf("%s refused the %s %.100q (%s); choose another.", d.label, what, s.Value, d.explain(m.Error)))
	default:
		return append(d.offer(), d.prepare(settingOrder[slices.Index(settingOrder, s.Category)+1:])...)
	}
}

func (d *driver) ended(m message) events {
	var done sdk.PromptResponse
	end := harness.Ended{Outcome: wire.TurnFailed}
	switch {
	case m.Error != nil:
		// Only a new process would notice that the owner has signed in.
		end.Reason, end.Retire = d.explain(m.Error), signedOut(m.Error)
		// ACP has no word for a usage limit. This one is the demo agent's.
		var limit struct{ OsmiaResetsAt int64 }
		if _ = json.Unmarshal(m.Error.Data, &limit); limit.OsmiaResetsAt > 0 {
			end.Limited, end.Reset = true, time.Unix(limit.OsmiaResetsAt, 0)
		}
	case json.Unmarshal(m.Result, &done) != nil:
		end.Reason = d.label + " ended its turn with an answer that cannot be read."
	case done.StopReason == sdk.StopReasonEndTurn:
		end.Outcome = wire.TurnCompleted
	case done.StopReason == sdk.StopReasonCancelled:
		end.Outcome = wire.TurnStopped
	default:
		end.Reason = d.label + " gave up: " + strings.ReplaceAll(string(done.StopReason), "_", " ") + "."
	}
	end.Usage = d.usage(done.Usage)
	out := d.confirm()
	if d.Compacting && end.Outcome == wire.TurnCompleted {
		out = append(out, harness.Notice{Text: "The context was compacted."})
	}
	if d.Able.Fork {
		out = append(out, harness.Anchor{ID: d.Message})
	}
	clear(d.Tools)
	clear(d.Asked)
	// The runner closes what is still open, and knows whether it was cut short.
	d.Streaming = ""
	return append(out, end)
}

func (d *driver) usage(used *sdk.Usage) *wire.Usage {
	var total wire.Usage
	if used != nil {
		// Agents differ on whether cached tokens count as input, and thoughts as output. Their total settles it.
		total.Input = max(used.InputTokens, used.TotalTokens-used.OutputTokens-orZero(used.ThoughtTokens))
		total.Output, total.Cached = max(used.OutputTokens, used.TotalTokens-total.Input), orZero(used.CachedReadTokens)
	}
	if d.Charged != nil {
		total.USD = max(0, orZero(d.Spent)-*d.Charged)
	}
	if total == (wire.Usage{}) {
		return nil
	}
	return &total
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}
