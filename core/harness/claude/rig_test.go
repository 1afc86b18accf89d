package claude_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

// rig is one thread with the real Claude Code.
type rig struct {
	*testbed.Thread
	t   *testing.T
	bed *testbed.Bed
}

func start(t *testing.T, bed *testbed.Bed, mode wire.Mode) *rig {
	return &rig{Thread: bed.NewThread("claude", mode), t: t, bed: bed}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func mentions(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q does not mention %q", text, part)
	}
}

func ownSettings(t *testing.T, bed *testbed.Bed, settings string) {
	t.Helper()
	expect(t, "writing the user's settings", os.WriteFile(filepath.Join(bed.User, ".claude", "settings.json"), []byte(settings), 0o600), nil)
}

// inBackground is the directive for a background command that runs until its file is made.
func inBackground(file string) string {
	return fmt.Sprintf(`!tool Bash {"command":"until [ -e %s ]; do sleep 0.1; done","run_in_background":true}`, file)
}

func (r *rig) tab() wire.Conversation { return r.Now().Conversations[0] }

func (r *rig) touch(file string) {
	r.t.Helper()
	expect(r.t, "making "+file, os.WriteFile(filepath.Join(r.bed.Dir, file), nil, 0o600), nil)
}

func (r *rig) has(file string) bool {
	_, err := os.Stat(filepath.Join(r.bed.Dir, file))
	return err == nil
}

// lastRequest is the latest that was not for a title or the like.
func (r *rig) lastRequest() testbed.Request {
	requests := slices.DeleteFunc(r.bed.Model.Requests(), func(request testbed.Request) bool { return len(request.Tools) == 0 })
	return requests[len(requests)-1]
}

func (r *rig) history() string { return strings.Join(r.lastRequest().Prompts(), "|") }

// logged waits for an item of that kind with that text.
func (r *rig) logged(kind wire.Kind, text string) (item wire.Item) {
	r.t.Helper()
	r.bed.Await(fmt.Sprintf("the %s %q", kind, text), func() bool {
		items := r.Log(kind)
		at := slices.IndexFunc(items, func(item wire.Item) bool { return strings.Contains(item.Text, text) })
		if at >= 0 {
			item = items[at]
		}
		return at >= 0
	})
	return item
}

// turn waits for the end of the nth turn.
func (r *rig) turn(n int) wire.Item {
	r.t.Helper()
	r.bed.Await(fmt.Sprint("turn ", n), func() bool { return len(r.Log(wire.KindTurn)) >= n })
	return r.Log(wire.KindTurn)[n-1]
}

func (r *rig) stop() { testbed.Call(r.bed, wire.StopThread, r.Target) }

func (r *rig) inbox() []wire.InboxItem { return testbed.Call(r.bed, wire.ListInbox, wire.None{}) }

func (r *rig) card(kind wire.InboxKind) wire.InboxItem {
	r.t.Helper()
	return *r.Until("a card", func(e wire.Event) bool { return e.Inbox != nil && e.Inbox.Kind == kind }).Inbox
}

func (r *rig) settle(card wire.InboxItem, answer wire.InboxAnswer) {
	answer.ID = card.ID
	testbed.Call(r.bed, wire.AnswerInbox, answer)
}

func (r *rig) deny(pattern string) {
	testbed.Call(r.bed, wire.AddRule, wire.NewRule{Effect: wire.Deny, Tool: wire.ToolShell, Pattern: pattern})
}
