package pull

import (
	"context"
	"slices"
	"strings"
	"time"

	"osmia/core/store"
	"osmia/core/wire"
)

const newsLife = 7 * 24 * time.Hour

// News is what one look at a pull request found for a thread that links to it. Each comment and
// each failed run of a check is news once. Anyone may have written its text, the owner included.
type News struct {
	Seq    int64
	Thread string
	Pull   wire.LinkedPull
	// Threads hold only their new comments.
	Threads  []wire.PullThread
	Reviews  []wire.PullReview
	Comments []wire.PullComment
	Failed   []wire.PullCheck
}

// NewsAfter reads the next hundred, the oldest first. A reader commits the last Seq with its reaction.
func NewsAfter(ctx context.Context, q *store.Queries, cursor int64) ([]News, error) {
	rows, err := q.PullNewsAfter(ctx, cursor)
	all := make([]News, len(rows))
	for i, row := range rows {
		all[i] = store.Decode[News](row.News)
		all[i].Seq, all[i].Thread = row.Seq, row.Thread
	}
	return all, err
}

func (n News) empty() bool { return len(n.Threads)+len(n.Reviews)+len(n.Comments)+len(n.Failed) == 0 }

// marks is the set of what has been seen.
type marks map[string]bool

// repeats marks an id, and reports whether it was marked before.
func (m marks) repeats(id string) bool {
	seen := m[id]
	m[id] = true
	return seen
}

// news takes the stored marks, and returns them with those of the news.
func (s sight) news(stored []byte) (News, []byte) {
	seen := store.Decode[marks](stored)
	if seen == nil {
		seen = marks{}
	}
	old := func(c wire.PullComment) bool { return seen.repeats(c.ID.String()) }
	news := News{
		Comments: slices.DeleteFunc(s.comments, old),
		// A review with no words and no verdict only holds its comments.
		Reviews: slices.DeleteFunc(s.reviews, func(r wire.PullReview) bool {
			return old(r.PullComment) || r.Verdict == wire.PullComments && strings.TrimSpace(r.Body) == ""
		}),
		Failed: slices.DeleteFunc(s.checks, func(c wire.PullCheck) bool { return c.State != wire.CheckFailed || seen.repeats(c.ID) }),
	}
	for _, thread := range s.threads {
		if thread.Comments = slices.DeleteFunc(thread.Comments, old); len(thread.Comments) > 0 {
			news.Threads = append(news.Threads, thread)
		}
	}
	return news, store.Encode(seen)
}
