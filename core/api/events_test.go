package api_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

var errEnough = errors.New("enough")

func TestReconnectingInMidReplyDoublesAndLosesNothing(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("demo", wire.ModeEdits)
	// The hang holds the turn open, however slow this test is.
	thread.Send("!count 600 2", "!hang")
	want, shown, deltas, kills := testbed.Counted(600), "", 0, 0
	var stored []wire.Item
	err := bed.Client.Follow(t.Context(), wire.Follow{Conversation: thread.Conversations[0].ID}, func(events []wire.Event) error {
		for _, e := range events {
			switch {
			case e.Topic == wire.TopicLive && !e.Gone:
				shown = e.Item.Text
			case e.Topic == wire.TopicDelta:
				shown, deltas = shown+e.Text, deltas+1
			case e.Topic == wire.TopicItem:
				if stored = append(stored, *e.Item); e.Item.Kind == wire.KindTurn {
					return errEnough
				}
				continue
			default:
				continue
			}
			switch {
			case !strings.HasPrefix(want, shown):
				return fmt.Errorf("the client shows %q", shown)
			case kills < 3 && len(shown) > 100*kills:
				kills++
				// Events from the last daemon may still be arriving.
				testbed.Persist(bed, wire.GetStatus, wire.None{})
				bed.Kill()
			case shown == want:
				testbed.Persist(bed, wire.StopThread, thread.Target)
			}
		}
		return nil
	})
	if !errors.Is(err, errEnough) || len(stored) != 3 || stored[1].Text != want {
		t.Fatalf("%v after %d deltas: %+v", err, deltas, stored)
	}
}

func TestAClientThatDoesNotReadSlowsNoTurnAndCatchesUp(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("demo", wire.ModeFull)
	start := testbed.Call(bed, wire.GetOverview, wire.None{})
	const tools = 450
	var items, projects int
	err := bed.Client.Follow(t.Context(), wire.Follow{Cursor: start.Cursor, Conversation: thread.Conversations[0].ID}, func(events []wire.Event) error {
		for _, e := range events {
			switch {
			case e.Topic == wire.TopicReady:
				// Megabytes pile up while this handler is not reading.
				thread.Ask(strings.Repeat("!big 10000\n", tools))
				testbed.Call(bed, wire.RemoveProject, wire.ProjectRef{Project: thread.Project})
			case e.Topic == wire.TopicItem && e.Item.Kind == wire.KindTool:
				items++
			case e.Topic == wire.TopicProject && e.Gone:
				projects++
				return errEnough
			}
		}
		return nil
	})
	if !errors.Is(err, errEnough) || items != tools || projects != 1 {
		t.Fatalf("%v with %d items", err, items)
	}
}
