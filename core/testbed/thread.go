package testbed

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"osmia/core/client"
	"osmia/core/wire"
)

// Thread drives one thread through the API. Its calls outlast a killed daemon.
type Thread struct {
	wire.Thread
	Target wire.Target
	bed    *Bed
	// mark is the seq of the last item that Log and Until leave out.
	mark int64
}

// For is the same bed, reporting to a subtest.
func (b *Bed) For(t testing.TB) *Bed { return &Bed{Profile: b.Profile, t: t} }

// Detach runs a command in a session of its own. macOS has no setsid command.
const Detach = `perl -MPOSIX -e 'setsid; exec @ARGV'`

// Sleeping reports whether `sleep SECONDS` is running.
func (b *Bed) Sleeping(seconds string) bool {
	return slices.ContainsFunc(b.Processes(), func(p Process) bool { return slices.Equal(p.Args, []string{"sleep", seconds}) })
}

// Mark makes Log and Until leave out the items so far.
func (t *Thread) Mark() {
	t.bed.t.Helper()
	for _, item := range t.Log() {
		t.mark = item.Seq
	}
}

// Persist is Call for an operation that is safe to repeat. It restarts a daemon that was killed.
func Persist[In, Out any](b *Bed, op wire.Op[In, Out], in In) Out {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), patience)
	defer cancel()
	out, err := client.Persist(ctx, b.Client, op, in)
	if err != nil {
		b.t.Fatalf("%s: %v", op.Name, err)
	}
	return out
}

// Configure writes settings.toml.
func (b *Bed) Configure(toml string) {
	b.t.Helper()
	b.must(b.Home.Create())
	b.must(os.WriteFile(b.Home.State("settings.toml"), []byte(toml), 0o600))
}

// Running lists the bed's processes whose command line contains text.
func (b *Bed) Running(text string) []Process {
	return slices.DeleteFunc(b.Processes(), func(p Process) bool { return !strings.Contains(strings.Join(p.Args, " "), text) })
}

// NewThread starts the daemon if need be, and a thread in the bed's folder.
func (b *Bed) NewThread(harness string, mode wire.Mode) *Thread {
	b.t.Helper()
	b.must(b.Client.Start(b.t.Context(), client.StartOptions{}))
	return b.Drive(Call(b, wire.CreateThread, wire.NewThread{Title: "A thread", Dir: b.Dir, Harness: harness, Permissions: mode}))
}

// Drive takes over a thread that exists.
func (b *Bed) Drive(thread wire.Thread) *Thread {
	return &Thread{Thread: thread, Target: wire.Target{Thread: thread.ID}, bed: b}
}

// Send queues a prompt made of lines.
func (t *Thread) Send(lines ...string) wire.Prompt {
	t.bed.t.Helper()
	return Persist(t.bed, wire.SendPrompt, wire.NewPrompt{Target: t.Target, Text: strings.Join(lines, "\n"), Key: rand.Text()})
}

// Finish waits for a prompt's turn to end.
func (t *Thread) Finish(prompt wire.Prompt) wire.Prompt {
	t.bed.t.Helper()
	return Persist(t.bed, wire.AwaitPrompt, wire.ByID{ID: prompt.ID})
}

// Ask sends a prompt whose turn must complete, and returns the reply.
func (t *Thread) Ask(lines ...string) string {
	t.bed.t.Helper()
	done := t.Finish(t.Send(lines...))
	if done.Outcome != wire.TurnCompleted {
		t.bed.t.Fatalf("%q ended as %s: %s", lines, done.Outcome, done.Reason)
	}
	return done.Reply
}

// Now describes the thread as it stands.
func (t *Thread) Now() wire.Thread {
	t.bed.t.Helper()
	return Persist(t.bed, wire.GetThread, wire.ThreadRef{Thread: t.ID})
}

// Log returns the latest items, of the given kinds if any are given.
func (t *Thread) Log(kinds ...wire.Kind) []wire.Item {
	t.bed.t.Helper()
	items := Persist(t.bed, wire.ReadLog, wire.LogQuery{Target: t.Target, Limit: 1000}).Items
	return slices.DeleteFunc(items, func(item wire.Item) bool {
		return item.Seq <= t.mark || len(kinds) > 0 && !slices.Contains(kinds, item.Kind)
	})
}

// Until returns the first event that matches, counting from the daemon's first.
func (t *Thread) Until(what string, matches func(wire.Event) bool) (found wire.Event) {
	t.bed.t.Helper()
	ctx, cancel := context.WithTimeout(t.bed.t.Context(), patience)
	defer cancel()
	done := errors.New("found")
	err := t.bed.Client.Follow(ctx, wire.Follow{Conversation: t.Conversations[0].ID, After: t.mark}, func(events []wire.Event) error {
		if at := slices.IndexFunc(events, matches); at >= 0 {
			found = events[at]
			return done
		}
		return nil
	})
	if !errors.Is(err, done) {
		t.bed.t.Fatalf("waiting for %s: %v", what, err)
	}
	return found
}

// Approval waits for an open approval in the thread.
func (t *Thread) Approval() wire.InboxItem {
	t.bed.t.Helper()
	return t.Open(wire.InboxApproval)
}

// Open waits for an open inbox item of that kind in the thread.
func (t *Thread) Open(kind wire.InboxKind) wire.InboxItem {
	t.bed.t.Helper()
	return *t.Until("the inbox's "+string(kind), func(e wire.Event) bool { return e.Inbox != nil && e.Inbox.Thread == t.ID && e.Inbox.Kind == kind }).Inbox
}

// Answer answers the next approval, and returns it as it was asked.
func (t *Thread) Answer(answer wire.Answer) wire.InboxItem {
	t.bed.t.Helper()
	asked := t.Approval()
	Persist(t.bed, wire.AnswerInbox, wire.InboxAnswer{ByID: wire.ByID{ID: asked.ID}, Answer: answer})
	return asked
}

// Streaming waits until a reply is under way.
func (t *Thread) Streaming() {
	t.bed.t.Helper()
	t.Until("a reply to stream", func(e wire.Event) bool {
		return e.Topic == wire.TopicLive && e.Item != nil && e.Item.Kind == wire.KindReply
	})
}

// Parked waits until the thread has no harness process.
func (t *Thread) Parked() {
	t.bed.t.Helper()
	t.Until("parking", func(e wire.Event) bool { return e.Thread != nil && e.ID == t.ID && e.Thread.Conversations[0].Parked })
}

// Counted is the whole reply to `!count n`.
func Counted(n int) string {
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	return strings.Join(numbers, " ")
}
