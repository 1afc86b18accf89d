package conversation

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

const summaryLength = 200

func (r *runner) nextItemID() string {
	r.process.LastItem++
	return strings.TrimPrefix(r.process.Holder, r.id+"-") + "-" + strconv.Itoa(r.process.LastItem)
}

func (r *runner) newItem(kind wire.Kind, text string) wire.Item {
	item := wire.Item{ID: r.nextItemID(), Kind: kind, Text: text, Time: time.Now()}
	if t := r.process.Turn; t != nil {
		item.Prompt = t.Prompt
	}
	return item
}

func (r *runner) record(item wire.Item) {
	r.also(func(ctx context.Context, tx *store.Tx) error { return Append(ctx, tx, r.id, item) })
}

func (r *runner) note(text string) { r.record(r.newItem(wire.KindNotice, text)) }

// open finds the streaming item with that key, or begins one.
func (r *runner) open(key string, kind wire.Kind, parent string) *openItem {
	p := r.process
	if at := slices.IndexFunc(p.Open, func(o *openItem) bool { return o.Key == key }); at >= 0 {
		return p.Open[at]
	}
	opened := &openItem{Key: key, Item: r.newItem(kind, "")}
	opened.Item.Parent = p.Agents[parent]
	p.Open = append(p.Open, opened)
	return opened
}

// take removes a streaming item and returns it as it stands.
func (r *runner) take(key string) (wire.Item, bool) {
	p := r.process
	at := slices.IndexFunc(p.Open, func(o *openItem) bool { return o.Key == key })
	if at < 0 {
		return wire.Item{}, false
	}
	item := p.Open[at].current()
	p.Open = slices.Delete(p.Open, at, at+1)
	return item, true
}

func (r *runner) endText(event harness.TextEnded) {
	if event.Text != "" {
		r.open(event.Key, event.Kind, event.Parent)
	}
	item, _ := r.take(event.Key)
	if event.Text != "" {
		item.Text = event.Text
	}
	if item.Text != "" {
		item.Partial = event.Partial
		r.record(item)
	}
}

func (r *runner) beginTool(event harness.ToolBegan) {
	call, item := event.Call, &r.open(event.Key, wire.KindTool, event.Parent).Item
	if p := r.process; call.Kind == wire.ToolAgent {
		if p.Agents == nil {
			p.Agents = map[string]string{}
		}
		p.Agents[event.Key] = item.ID
	}
	item.Text = ToolSummary(call)
	if tool := (wire.Tool{Kind: call.Kind, Name: call.Name, Input: call.Input}); item.Tool == nil || *item.Tool != tool {
		item.Tool = &tool
	}
	if t := r.process.Turn; t != nil {
		t.UsedTools = true
	}
}

func (r *runner) endTool(event harness.ToolEnded) error {
	item, found := r.take(event.Key)
	if !found || item.Tool == nil {
		return nil
	}
	// Viewers still hold the streaming item's Tool.
	tool := *item.Tool
	tool.Output, tool.Failed = event.Output, event.Failed
	if err := r.SetAside(r.id, item.ID, &tool); err != nil {
		return err
	}
	item.Tool, item.Millis = &tool, time.Since(item.Time).Milliseconds()
	r.noteRefusal(item)
	r.record(item)
	return nil
}

// SetAside moves a tool's output to a file if it is long, and leaves a preview.
func (e *Engine) SetAside(conversation, item string, tool *wire.Tool) error {
	whole := tool.Output
	if len(whole) <= previewBytes {
		return nil
	}
	tool.Output, tool.Bytes = ends(whole, previewBytes/4), int64(len(whole))
	return store.WriteFile(e.outputPath(conversation, item), whole)
}

// ToolSummary is the text of a call's item.
func ToolSummary(call harness.Call) string { return harness.Headline(call.Summary, summaryLength) }

// closeOpen stores what is still streaming and withdraws the open questions.
// Tools and questions outlive a completed turn while it has tasks in the background.
func (r *runner) closeOpen(completed bool) {
	p := r.process
	goesOn := completed && p.Background > 0
	p.Open = slices.DeleteFunc(p.Open, func(open *openItem) bool {
		item := open.current()
		if goesOn && item.Tool != nil {
			return false
		}
		if item.Text != "" || item.Tool != nil {
			item.Partial = !completed || item.Tool != nil
			r.record(item)
		}
		return true
	})
	if !goesOn {
		p.Agents = nil
		r.withdraw(func(question) bool { return true })
	}
}
