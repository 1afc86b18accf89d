package conversation

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"osmia/core/gate"
	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// showing is how a harness put a call to the gate. It may put the same call again, and
// that second decision takes the place of the first in the history.
type showing string

const (
	// previewed is followed by a request if the harness's own settings do not settle the call.
	previewed showing = "previewed"
	// confined is followed by a request to leave the sandbox.
	confined showing = "confined"
	// outright is followed by a request if the harness's own settings insist on one.
	outright showing = "outright"
	final    showing = ""
)

func showingOf(request harness.Request) showing {
	switch {
	case request.Preview:
		return previewed
	case request.Call.Sandboxed:
		return confined
	default:
		return outright
	}
}

// mark identifies a showing of a call within this turn.
func (r *runner) mark(call harness.Call, how showing) string {
	if how == final {
		return ""
	}
	turn, summary := "", harness.Headline(call.Summary, summaryLength)
	if t := r.process.Turn; t != nil {
		turn = t.ID
	}
	if call.Kind == wire.ToolShell {
		// Its input says everything, and its summary can change.
		summary = ""
	}
	sum := sha256.Sum256(store.Encode([]string{r.id, turn, string(how), string(call.Kind), summary, call.Input}))
	return hex.EncodeToString(sum[:8])
}

func (r *runner) recordDecision(call harness.Call, allowed bool, by wire.Decider, why string, how showing) {
	if call.Harmless && call.Kind == wire.ToolOther && by == wire.ByMode {
		return
	}
	if !allowed {
		how = final
	}
	mark, line := r.mark(call, how), wire.Decision{
		Time: time.Now(), Thread: r.row.Thread.ID, Tool: call.Kind, Summary: harness.Headline(call.Summary, summaryLength),
		Allowed: allowed, By: by, Why: harness.Headline(why, 2*summaryLength),
	}
	r.also(func(ctx context.Context, tx *store.Tx) error { return gate.Record(ctx, tx, line, mark) })
}

// supersede takes back the line of an earlier showing of this very call.
func (r *runner) supersede(request harness.Request) {
	if request.Preview {
		return
	}
	earlier := []string{r.mark(request.Call, previewed)}
	if !request.Call.Sandboxed || request.Insisted {
		earlier = append(earlier, r.mark(request.Call, confined))
	}
	if request.Insisted {
		earlier = append(earlier, r.mark(request.Call, outright))
	}
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.RetractDecision(ctx, earlier) })
}

// noteRefusal corrects the line of a previewed call that the harness's own settings went on to deny.
// Only the tool's result says so.
func (r *runner) noteRefusal(item wire.Item) {
	tool := item.Tool
	denied := strings.HasPrefix(tool.Output, "Permission to ") || strings.Contains(tool.Output, "denied by your permission settings")
	if !tool.Failed || !denied {
		return
	}
	mark, why := r.mark(harness.Call{Kind: tool.Kind, Summary: item.Text, Input: tool.Input}, previewed), r.kind.Label+"'s own settings deny it."
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.OverruleDecision(ctx, why, mark) })
}
