package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"osmia/core/wire"
)

// How much of a tool's output shows without --full.
const (
	previewLines   = 4
	previewColumns = 160
)

// transcript prints a log.
type transcript struct {
	a      *app
	thread string
	full   bool
	// streamed follows each unfinished reply.
	streamed map[string]*reach
	midLine  bool
}

// reach counts a reply's bytes. A daemon that has restarted streams it again from an earlier point.
type reach struct{ heard, printed int }

func (t *transcript) render(item wire.Item) {
	if item.Kind == wire.KindReply {
		t.streamUpTo(item)
		delete(t.streamed, item.ID)
		t.endLine()
		return
	}
	t.endLine()
	switch item.Kind {
	case wire.KindPrompt:
		t.line(bold, "> ", item.Text+promptRemark(item))
	case wire.KindThinking:
		if t.full {
			t.line(dim, "  ", item.Text)
		}
	case wire.KindTool:
		t.renderTool(item)
	case wire.KindApproval:
		t.line(dim, "  ", answered(item.Answer)+": "+item.Text)
	case wire.KindSchedule:
		t.line(cyan, "  ", "Schedule "+item.Schedule+": "+item.Text)
	case wire.KindTurn:
		t.renderTurn(item)
	default:
		t.line(yellow, "  ", item.Text)
	}
}

func promptRemark(item wire.Item) (remark string) {
	if item.Origin != wire.FromOwner {
		remark += "\n(sent by " + string(item.Origin) + ")"
	}
	switch item.Delivery {
	case wire.Undelivered:
		remark += "\n(not delivered)"
	case wire.DeliveryUnknown:
		remark += "\n(delivery unknown)"
	}
	return remark
}

func (t *transcript) renderTool(item wire.Item) {
	if item.Tool.Failed {
		t.line(red, "• ", item.Text+" (failed)")
	} else {
		t.line(cyan, "• ", item.Text)
	}
	if t.full && !strings.Contains(item.Text, item.Tool.Input) {
		t.line(normal, "  │ ", item.Tool.Input)
	}
	output := strings.TrimRight(plain(item.Tool.Output), "\n")
	if !t.full {
		output = preview(output, item.Tool.Bytes > 0)
	}
	if output != "" {
		t.line(dim, "    ", output)
	}
}

func preview(output string, cut bool) string {
	lines := strings.SplitN(output, "\n", previewLines+1)
	cut = cut || len(lines) > previewLines
	lines = lines[:min(len(lines), previewLines)]
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, previewColumns, "…")
		cut = cut || lines[i] != line
	}
	if cut {
		lines = append(lines, "… (--full shows the rest)")
	}
	return strings.Join(lines, "\n")
}

func (t *transcript) renderTurn(item wire.Item) {
	took := (time.Duration(item.Millis) * time.Millisecond).Round(100 * time.Millisecond)
	text := fmt.Sprintf("%s at %s after %v", item.Outcome, item.Time.Local().Format("2 Jan 15:04"), took)
	if usage := item.Usage; usage != nil {
		text += fmt.Sprintf(", %d tokens in and %d out", usage.Input, usage.Output)
	}
	if item.Text != "" {
		text += ": " + item.Text
	}
	shade := dim
	if item.Outcome != wire.TurnCompleted {
		shade = tone(item.Outcome)
	}
	t.line(shade, "— ", text)
	t.a.out.printf("\n")
}

func (t *transcript) line(c colour, prefix, text string) {
	t.a.out.printf("%s", t.a.out.paint(c, indent(plain(text), prefix)))
}

// streamUpTo prints what is new in a reply as it now stands.
func (t *transcript) streamUpTo(reply wire.Item) {
	if t.streamed[reply.ID] == nil {
		t.streamed[reply.ID] = &reach{}
	}
	t.streamed[reply.ID].heard = 0
	t.streamMore(reply.ID, reply.Text)
}

// streamMore appends to a reply that has begun. Deltas of anything else are ignored.
func (t *transcript) streamMore(id, text string) {
	r := t.streamed[id]
	if r == nil {
		return
	}
	if r.heard += len(text); r.heard > r.printed {
		text, r.printed = text[len(text)-(r.heard-r.printed):], r.heard
		t.midLine = !strings.HasSuffix(text, "\n")
		t.a.out.printf("%s", plain(text))
	}
}

func (t *transcript) endLine() {
	if t.midLine {
		t.a.out.printf("\n")
		t.midLine = false
	}
}
