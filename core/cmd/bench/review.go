package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/testbed/hub"
	"osmia/core/wire"
)

// onHub runs a daemon that is signed in to a fake GitHub.
func onHub(ctx context.Context, run func(*testbed.Profile, *hub.Hub) ([]row, error)) ([]row, error) {
	return inProfile(func(p *testbed.Profile) (_ []row, err error) {
		h, err := hub.Start(false)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, h.Close()) }()
		if err := errors.Join(h.Furnish(p.User), osmia(ctx, p, "daemon", "start")()); err != nil {
			return nil, err
		}
		return run(p, h)
	})
}

func reviewWith(ctx context.Context, p *testbed.Profile, id wire.PullID, models ...string) (wire.Review, error) {
	order := wire.NewReview{Pull: id.URL()}
	for _, model := range models {
		order.With = append(order.With, wire.Setup{Harness: "demo", Model: model})
	}
	review, err := client.Call(ctx, p.Client, wire.StartReview, order)
	if err == nil {
		review, err = client.Call(ctx, p.Client, wire.AwaitReview, wire.ByID{ID: review.ID})
	}
	if err == nil && review.State != wire.ReviewReady {
		err = fmt.Errorf("the review is %s: %s", review.State, review.Reason)
	}
	return review, err
}

// teamReview has five reviewers that each think for two seconds at every stage. The lead, who also merges, has the longest path.
func teamReview(ctx context.Context) ([]row, error) {
	return onHub(ctx, func(p *testbed.Profile, h *hub.Hub) ([]row, error) {
		for phrase, answer := range map[string]string{
			"Review a change.":          `{"findings":[{"path":"src/discount.js","line":4,"priority":"P1","title":"NaN","body":"Unknown codes.","evidence":"rates[code]"}]}`,
			"Merge duplicate findings.": `{"duplicates":[[1,2,3,4,5]]}`,
			"Vote on findings.":         `{"votes":[{"finding":1,"agree":true,"reason":"It is so."}]}`,
		} {
			if err := p.CueDemo("", phrase, "!count 20 100", "!say "+answer); err != nil {
				return nil, err
			}
		}
		id, began := h.Sample().ID, time.Now()
		review, err := reviewWith(ctx, p, id, "scripted", "scripted-2", "scripted-3", "scripted-4", "scripted-5")
		if err != nil {
			return nil, err
		}
		ours, paths := millisSince(began), make([]float64, len(review.Team))
		for _, attempt := range review.Attempts {
			paths[attempt.Reviewer-1] += attempt.Ended.Sub(attempt.Started).Seconds() * 1000
		}
		slowest := slices.Max(paths)
		return []row{{what: "a team of five, start to proposal", ours: ours, baseline: slowest, unit: "ms", against: "slowest member", target: "within 1.2x", met: ours <= 1.2*slowest}}, nil
	})
}

// hugeReview times all that comes between a review's start and its first attempt: the feedback, the diff's pages and the whole tree.
func hugeReview(ctx context.Context) ([]row, error) {
	return onHub(ctx, func(p *testbed.Profile, h *hub.Hub) ([]row, error) {
		id := openHugePull(h)
		medians, err := interleave(3, func() (float64, error) {
			review, err := reviewWith(ctx, p, id, "scripted")
			if err != nil {
				return 0, err
			}
			// The thread is made once the reviewers have passed their check.
			thread, err := client.Call(ctx, p.Client, wire.GetThread, wire.ThreadRef{Thread: review.Thread})
			return review.Attempts[0].Started.Sub(thread.Created).Seconds() * 1000, err
		}, timed(func() error {
			dir, err := os.MkdirTemp(h.Home(), "round")
			if err != nil {
				return err
			}
			return fetchAndDiff(ctx, h, id, dir)
		}))
		if err != nil {
			return nil, err
		}
		ours, bare := medians[0], medians[1]
		return []row{{what: "a 5,000-file review's input and tree", ours: ours, baseline: bare, unit: "ms", against: "git fetch, diff", target: "within 1.5x", met: ours <= 1.5*bare}}, nil
	})
}
