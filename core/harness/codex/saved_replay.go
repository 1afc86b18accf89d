package codex

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"osmia/core/harness"
	"osmia/core/wire"
)

func replay(ctx context.Context, session harness.Saved, tell harness.Listener) error {
	h, stretches, whole, err := historyOf(session.Path)
	if err == nil && !whole {
		err = tell(time.Time{}, 0, events{harness.Notice{Text: "Codex no longer has the session that this one began from, so its first messages are missing."}})
	}
	if err != nil {
		return err
	}
	t, before, total := newTranslator(h), 0.0, 1.0
	for _, s := range stretches {
		total += float64(s.size)
	}
	for _, s := range stretches {
		err := harness.Records(s.path, s.size, func(line []byte, end int64) error {
			at, out := t.read(line)
			return cmp.Or(ctx.Err(), tell(at, (before+float64(end))/total, out))
		})
		if err != nil {
			return err
		}
		before += float64(s.size)
	}
	return tell(time.Time{}, 1, t.settle())
}

// payload has the fields that Osmia reads from any record of a rollout.
type payload struct {
	Type, Message, Text string
	Turn                string `json:"turn_id"`
	Turns               int    `json:"num_turns"`
	Error               failure
	Item                savedItem
	Images              []any
	LocalImages         []any `json:"local_images"`
	Info                struct {
		Total  savedTokens `json:"total_token_usage"`
		Last   savedTokens `json:"last_token_usage"`
		Window int64       `json:"model_context_window"`
	}
	modelCall
}

type savedTokens struct {
	Input  int64 `json:"input_tokens"`
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
}

// translator turns a rollout's records into events. A paginated rollout has the items that the
// server sends, spelled differently. A legacy one has only the text, and the model's own calls.
type translator struct {
	driver
	paginated bool
	// marked is set once a turn's start has been seen. The oldest rollouts mark neither end.
	marked, answered bool
	// finished lists the turns that a fork can end at.
	finished []string
	usage    wire.Usage
	total    savedTokens
}

func newTranslator(h header) *translator {
	return &translator{paginated: h.Mode == "paginated", driver: driver{Launch: harness.Launch{Folders: []string{h.Cwd}}, Calls: map[string]*call{}}}
}

func (t *translator) read(line []byte) (at time.Time, out events) {
	var record struct {
		Timestamp, Type string
		Payload         payload
	}
	if !decodeInto(line, &record) {
		return at, nil
	}
	switch record.Type {
	case "event_msg":
		out = t.event(&record.Payload)
	case "response_item":
		out = t.response(record.Payload.Type, &record.Payload.modelCall)
	}
	at, _ = time.Parse(time.RFC3339, record.Timestamp)
	return at, out
}

func (t *translator) event(p *payload) events {
	switch p.Type {
	case "task_started":
		t.marked = true
		return t.close("", harness.Ended{Outcome: wire.TurnInterrupted, Reason: "Codex ended in the middle of this turn."})
	case "task_complete":
		if p.Error.Message != "" {
			return t.close(p.Turn, harness.Ended{Outcome: wire.TurnFailed, Reason: apiMessage(p.Error.Message)})
		}
		return t.close(p.Turn, harness.Ended{Outcome: wire.TurnCompleted})
	case "turn_aborted":
		return t.close(p.Turn, harness.Ended{Outcome: wire.TurnStopped})
	case "thread_rolled_back":
		t.finished = t.finished[:len(t.finished)-min(max(p.Turns, 0), len(t.finished))]
		return events{harness.Notice{Text: fmt.Sprintf("The last %d of the turns above were taken back, and Codex no longer sees them.", p.Turns)}, t.anchor()}
	case "token_count":
		return t.count(p)
	case "item_completed":
		if t.paginated || p.Item.Type == "Plan" {
			return t.item(&p.Item)
		}
	default:
		if !t.paginated {
			return t.legacy(p)
		}
	}
	return nil
}

func (t *translator) legacy(p *payload) events {
	switch p.Type {
	case "user_message":
		return append(t.settle(), harness.Typed{Text: p.Message + strings.Repeat("\n[image]", len(p.Images)+len(p.LocalImages))})
	case "agent_message":
		t.answered = true
		return t.itemCompleted("", &item{Type: "agentMessage", Text: p.Message})
	case "agent_reasoning":
		return t.itemCompleted("", &item{Type: "reasoning", Summary: []string{p.Text}})
	case "context_compacted":
		return t.itemCompleted("", &item{Type: "contextCompaction"})
	}
	return nil
}

// settle ends a turn whose end the rollout does not mark.
func (t *translator) settle() events {
	if t.marked || !t.answered {
		return nil
	}
	return t.close("", harness.Ended{Outcome: wire.TurnCompleted})
}

func (t *translator) close(turn string, end harness.Ended) events {
	if turn != "" {
		t.finished = append(t.finished, turn)
	}
	end.Usage, t.usage, t.answered = new(t.usage), wire.Usage{}, false
	clear(t.Calls)
	return events{t.anchor(), end}
}

func (t *translator) anchor() harness.Anchor {
	if len(t.finished) == 0 {
		return harness.Anchor{}
	}
	return harness.Anchor{ID: t.finished[len(t.finished)-1]}
}

// count adds a request's tokens. Codex repeats the record when only its rate limits have changed.
func (t *translator) count(p *payload) events {
	last := p.Info.Last
	if p.Info.Total == t.total || last.Input == 0 {
		return nil
	}
	t.total = p.Info.Total
	t.usage.Input += last.Input
	t.usage.Cached += last.Cached
	t.usage.Output += last.Output
	return events{harness.Filled{Context: wire.Context{Used: last.Input + last.Output, Size: p.Info.Window}}}
}
