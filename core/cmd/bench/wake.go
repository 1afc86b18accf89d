package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

const (
	wakeRounds = 5
	// typingTime is how long the owner takes over a short prompt.
	typingTime = 5 * time.Second
)

// chat is a thread that a benchmark talks to.
type chat struct {
	*testbed.Profile
	target wire.Target
}

func newChat(ctx context.Context, p *testbed.Profile, harness string) (chat, error) {
	if err := p.Client.Start(ctx, client.StartOptions{}); err != nil {
		return chat{}, err
	}
	// A title keeps a second model call out of the figures.
	thread, err := client.Call(ctx, p.Client, wire.CreateThread, wire.NewThread{Dir: p.Dir, Harness: harness, Title: "Bench"})
	return chat{p, wire.Target{Thread: thread.ID}}, err
}

var errTurnOver = errors.New("the turn is over")

// turn sends a prompt, and passes on each piece of the reply as it reaches a client, with when the prompt was sent.
func (c chat) turn(ctx context.Context, text string, hear func(piece string, sent time.Time)) error {
	page, err := client.Call(ctx, c.Client, wire.ReadLog, wire.LogQuery{Target: c.target, Limit: 1})
	if err != nil {
		return err
	}
	from := wire.Follow{Cursor: -1, Conversation: page.Conversation, After: append(page.Items, wire.Item{})[0].Seq}
	var sent time.Time
	err = c.Client.Follow(ctx, from, func(events []wire.Event) (err error) {
		for _, event := range events {
			switch item := event.Item; {
			case event.Topic == wire.TopicReady:
				sent = time.Now()
				_, err = client.Call(ctx, c.Client, wire.SendPrompt, wire.NewPrompt{Target: c.target, Text: text})
			case event.Topic == wire.TopicDelta:
				hear(event.Text, sent)
			case item == nil:
			case item.Kind == wire.KindReply && item.Text != "":
				hear(item.Text, sent)
			case item.Outcome == wire.TurnCompleted:
				return errTurnOver
			case item.Kind == wire.KindTurn:
				return fmt.Errorf("a turn ended as %s: %s", item.Outcome, item.Text)
			}
		}
		return err
	})
	if errors.Is(err, errTurnOver) {
		return nil
	}
	return err
}

// park ends the harness's process and keeps its session, without waiting for the idle time to pass.
func (c chat) park(ctx context.Context) error {
	ref := wire.ThreadRef{Thread: c.target.Thread}
	if _, err := client.Call(ctx, c.Client, wire.ArchiveThread, ref); err != nil {
		return err
	}
	thread, err := client.Call(ctx, c.Client, wire.RestoreThread, ref)
	if err == nil && !thread.Conversations[0].Parked {
		return errors.New("the harness is still running")
	}
	return err
}

// firstToken times a parked conversation from the prompt to the first piece of its reply.
func (c chat) firstToken(ctx context.Context, woken bool) sampler {
	return func() (float64, error) {
		err := c.park(ctx)
		if woken && err == nil {
			_, err = client.Call(ctx, c.Client, wire.WakeThread, c.target)
			err = errors.Join(err, pause(ctx, typingTime))
		}
		if err != nil {
			return 0, err
		}
		var delays []float64
		err = c.turn(ctx, turnPrompt, func(_ string, sent time.Time) { delays = append(delays, millisSince(sent)) })
		if len(delays) == 0 {
			return 0, errors.Join(err, errors.New("no reply came"))
		}
		return slices.Min(delays), err
	}
}

func wakeAhead(harness string) func(context.Context) ([]row, error) {
	return func(ctx context.Context) ([]row, error) {
		return inProfile(func(p *testbed.Profile) ([]row, error) {
			c, err := newChat(ctx, p, harness)
			if err != nil {
				return nil, err
			}
			medians, err := interleave(wakeRounds, c.firstToken(ctx, true), c.firstToken(ctx, false))
			if err != nil {
				return nil, err
			}
			return []row{{
				what: fmt.Sprintf("First token, woken %v ahead", typingTime), ours: medians[0], baseline: medians[1], unit: "ms", against: "resumed cold",
				target: "at least 2x sooner", met: 2*medians[0] <= medians[1],
			}}, nil
		})
	}
}
