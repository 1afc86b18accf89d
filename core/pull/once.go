package pull

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"osmia/core/store"
)

// keyLife is how long a request's key is remembered.
const keyLife = 30 * 24 * time.Hour

// begin records a write before it is sent, and gives the marker to send it with. Someone who hears no
// answer tries again, often with a new key, so the same request shares the marker of one that
// has been unconfirmed for less than the window.
func (p *Pulls) begin(ctx context.Context, key, digest string, window time.Duration) (write store.PullWrite, err error) {
	key, now := cmp.Or(key, rand.Text()), time.Now()
	err = p.Engine.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if write, err = tx.GetPullWrite(ctx, key); !store.Missing(err) {
			return err
		}
		marker, err := tx.UnconfirmedPullWrite(ctx, digest, now.Add(-window).UnixMilli())
		if err != nil && !store.Missing(err) {
			return err
		}
		if err := tx.DropPullWritesBefore(ctx, now.Add(-keyLife).UnixMilli()); err != nil {
			return err
		}
		write = store.PullWrite{Key: key, Digest: digest, Marker: cmp.Or(marker, key)}
		return tx.AddPullWrite(ctx, store.AddPullWriteParams{Key: key, Digest: digest, Marker: write.Marker, Created: now.UnixMilli()})
	})
	return write, err
}

func digestOf(parts ...any) string { return fmt.Sprintf("%x", sha256.Sum256(store.Encode(parts))) }
