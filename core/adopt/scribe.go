package adopt

import (
	"slices"
	"strconv"
	"time"

	"osmia/core/conversation"
	"osmia/core/harness"
	"osmia/core/wire"
)

// maxOpen bounds the calls that wait for a result.
const maxOpen = 200

// scribe turns a saved session's events into items with their original times. Unlike a runner it has no
// process to answer, so nothing here reaches the inbox.
type scribe struct {
	// prefix begins the ids of the items, and count is how many have one.
	prefix string
	count  int
	// items wait to be stored, and bytes is their size.
	items []wire.Item
	bytes int

	now time.Time
	// began and active are the start of the open turn, if there is one, and its latest step.
	began, active time.Time
	open          []openCall

	anchor   string
	progress wire.Progress
}

type openCall struct {
	key  string
	item wire.Item
}

func (s *scribe) hear(at time.Time, events []harness.Event) {
	if at.Unix() > 0 && len(events) > 0 {
		s.now = at
	}
	for _, event := range events {
		switch event := event.(type) {
		case harness.Typed:
			item := s.newItem(wire.KindPrompt, event.Text, "")
			item.Origin, item.Delivery, item.Steered = wire.FromOwner, wire.Delivered, !s.began.IsZero()
			s.step()
			s.add(item)
		case harness.TextEnded:
			if event.Text != "" {
				item := s.newItem(event.Kind, event.Text, event.Parent)
				item.Partial = event.Partial
				s.step()
				s.add(item)
			}
		case harness.ToolBegan:
			s.beginCall(event)
		case harness.ToolEnded:
			s.endCall(event)
		case harness.Notice:
			s.note(event.Text)
		case harness.Ended:
			s.endTurn(event)
		case harness.Anchor:
			s.anchor = event.ID
		case harness.Filled:
			// Without the size there is no share to show.
			if event.Context.Size > 0 {
				s.progress.Context = &event.Context
			}
		case harness.Todos:
			s.progress.Todos = event.List
		}
	}
}

func (s *scribe) newItem(kind wire.Kind, text, parent string) wire.Item {
	s.count++
	item := wire.Item{ID: s.prefix + "-" + strconv.Itoa(s.count), Kind: kind, Text: text, Time: s.now}
	if at := s.find(parent); parent != "" && at >= 0 {
		item.Parent = s.open[at].item.ID
	}
	return item
}

func (s *scribe) add(item wire.Item) {
	s.items, s.bytes = append(s.items, item), s.bytes+len(item.Text)
	if item.Tool != nil {
		s.bytes += len(item.Tool.Input) + len(item.Tool.Output)
	}
}

func (s *scribe) note(text string) { s.add(s.newItem(wire.KindNotice, text, "")) }

// step notes work in the turn, and opens one if need be.
func (s *scribe) step() {
	if s.began.IsZero() {
		s.began, s.active = s.now, s.now
	}
	if s.now.After(s.active) {
		s.active = s.now
	}
}

func (s *scribe) find(key string) int {
	return slices.IndexFunc(s.open, func(c openCall) bool { return c.key == key })
}

func (s *scribe) beginCall(event harness.ToolBegan) {
	s.step()
	if len(s.open) == maxOpen {
		s.abandon(func(c openCall) bool { return c.key != event.Key && c.key != event.Parent })
	}
	at := s.find(event.Key)
	if at < 0 {
		at, s.open = len(s.open), append(s.open, openCall{event.Key, s.newItem(wire.KindTool, "", event.Parent)})
	}
	item, call := &s.open[at].item, event.Call
	item.Text, item.Tool = conversation.ToolSummary(call), &wire.Tool{Kind: call.Kind, Name: call.Name, Input: call.Input}
}

func (s *scribe) endCall(event harness.ToolEnded) {
	at := s.find(event.Key)
	if at < 0 {
		return
	}
	item := s.open[at].item
	item.Tool.Output, item.Tool.Failed = event.Output, event.Failed
	s.open = slices.Delete(s.open, at, at+1)
	s.add(item)
}

// abandon stores calls whose results never came.
func (s *scribe) abandon(which func(openCall) bool) {
	s.open = slices.DeleteFunc(s.open, func(c openCall) bool {
		if !which(c) {
			return false
		}
		c.item.Partial = true
		s.add(c.item)
		return true
	})
}

func (s *scribe) endTurn(end harness.Ended) {
	if s.began.IsZero() {
		return
	}
	// A subagent can go on in the background, and report in a later turn.
	s.abandon(func(c openCall) bool { return c.item.Tool.Kind != wire.ToolAgent || end.Outcome != wire.TurnCompleted })
	item := s.newItem(wire.KindTurn, end.Reason, "")
	// The end of a turn often shows only with the next prompt, which may be days later.
	item.Time, item.Millis = s.active, s.active.Sub(s.began).Milliseconds()
	item.Outcome, item.Usage, item.Delivery = end.Outcome, end.Usage, wire.Delivered
	s.began = time.Time{}
	s.add(item)
}

// close stores what is still open at the end of the session.
func (s *scribe) close() {
	s.endTurn(harness.Ended{Outcome: wire.TurnInterrupted, Reason: "This turn had not ended when the session was imported."})
	s.abandon(func(openCall) bool { return true })
}
