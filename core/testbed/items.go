package testbed

import (
	"context"
	"iter"
	"strconv"
	"time"

	"osmia/core/store"
	"osmia/core/wire"
)

// AddReplies writes straight to a conversation's log, for a history too long to make by talking.
func AddReplies(ctx context.Context, s *store.Store, conversation string, texts iter.Seq[string]) error {
	return s.Write(ctx, func(tx *store.Tx) error {
		prefix, n := store.NewID(), 0
		for text := range texts {
			n++
			err := tx.AddItem(ctx, store.AddItemParams{
				Conversation: conversation, ID: prefix + strconv.Itoa(n), Kind: wire.KindReply, Time: time.Now().UnixMilli(), Detail: []byte("{}"), Text: text,
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
