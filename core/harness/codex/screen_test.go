package codex_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestTheTUIOfANewConversation(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Model.On("first session", "!ask Which bee? | Mason | Carder", "!say half", "!hang")
	bed.Model.On("second session", "!run touch made")
	thread := bed.NewThread("codex", wire.ModeAsk)
	terminal := wire.ByID{ID: testbed.Call(bed, wire.ShowView, wire.ViewChange{Target: thread.Target, View: wire.ViewTerminal}).Terminal}
	var screen wire.Screen
	defer func() { t.Logf("the screen last showed:\n%s", screen.Text) }()
	await := func(text string, shown bool) {
		bed.Await(text, func() bool {
			screen, _ = client.Call(t.Context(), bed.Client, wire.ReadScreen, terminal)
			return strings.Contains(screen.Text, text) == shown
		})
	}
	enter := func(text string) {
		testbed.Call(bed, wire.TypeInTerminal, wire.Keys{ByID: terminal, Text: "\x1b[200~" + text + "\x1b[201~"})
		await("› "+text, true)
		testbed.Call(bed, wire.TypeInTerminal, wire.Keys{ByID: terminal, Enter: true})
	}
	await("GPT-5.5", true)

	args := bed.Running("--remote ws://")[0].Args
	response := must(http.Get(strings.Replace(args[slices.Index(args, "--remote")+1], "ws", "http", 1)))
	if _ = response.Body.Close(); response.StatusCode != http.StatusUnauthorized {
		t.Errorf("the bridge answered %s to a client with no token", response.Status)
	}

	enter("first session")
	thread.Until("its question", func(e wire.Event) bool { return e.Thread != nil && e.Thread.State == wire.NeedsYou })
	await("Carder", true)
	bed.Kill()
	testbed.Persist(bed, wire.TypeInTerminal, wire.Keys{ByID: terminal, Enter: true})
	thread.Streaming()
	testbed.Call(bed, wire.StopThread, thread.Target)
	if turns := thread.Log(wire.KindTurn); len(turns) != 1 || turns[0].Outcome != wire.TurnStopped {
		t.Fatalf("got %+v", turns)
	}

	await("interrupted", true)
	thread.Mark()
	enter("/new")
	await("first session", false)
	enter("second session")
	if card := thread.Answer(wire.AnswerAllow); card.Input != "touch made" {
		t.Errorf("got %+v", card)
	}
	thread.Until("its end", func(e wire.Event) bool { return e.Item != nil && e.Item.Kind == wire.KindTurn })

	testbed.Call(bed, wire.ShowView, wire.ViewChange{Target: thread.Target, View: wire.ViewChat})
	thread.Ask("back in the chat")
	if sent := lastRequest(bed); !strings.Contains(sent, "second session") || strings.Contains(sent, "first session") {
		t.Errorf("the chat did not follow the TUI to its new session: %s", sent)
	}
}
