package delegate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"osmia/core/conversation"
	"osmia/core/inbox"
	"osmia/core/store"
	"osmia/core/wire"
)

// How many notices there may be in an hour. The second limit holds an agent that starts others.
const (
	noticesFromOne = 5
	noticesInAll   = 30
)

// Notify leaves the owner a message in the inbox, which the tray announces.
func (d *Delegates) Notify(ctx context.Context, caller conversation.Caller, in wire.NewNotice) (wire.None, error) {
	entry := inbox.Entry{
		ID: noticeID(caller.Agent, in.Key), Conversation: caller.Agent, Heading: caller.Heading(),
		Kind: wire.InboxNotice, Summary: strings.TrimSpace(in.Text), Standing: true,
	}
	if entry.Summary == "" {
		return wire.None{}, wire.Errorf(wire.Invalid, "the message is empty; say what the owner should know")
	}
	return wire.None{}, d.Engine.Store.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.GetAnswer(ctx, entry.ID); !store.Missing(err) {
			return err
		}
		if err := checkRate(ctx, tx, caller.Agent); err != nil {
			return err
		}
		return inbox.Post(ctx, tx, entry)
	})
}

// noticeID follows from the key, so that a repeat finds the first.
func noticeID(agent, key string) string {
	sum := sha256.Sum256([]byte(agent + " " + cmp.Or(key, store.NewID())))
	return hex.EncodeToString(sum[:6])
}

func checkRate(ctx context.Context, tx *store.Tx, agent string) error {
	senders, err := tx.RecentNotices(ctx, time.Now().Add(-time.Hour).UnixMilli())
	own := 0
	for _, sender := range senders {
		if sender.String == agent {
			own++
		}
	}
	switch {
	case own >= noticesFromOne:
		return wire.Errorf(wire.TooLarge, "you have notified the owner %d times in an hour, which is the limit; put this in your reply instead", own)
	case len(senders) >= noticesInAll:
		return wire.Errorf(wire.TooLarge, "agents have notified the owner %d times in an hour, which is the limit; put this in your reply instead", len(senders))
	}
	return err
}
