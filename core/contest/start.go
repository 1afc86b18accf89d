package contest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"time"

	"osmia/core/conversation"
	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// A contest is recorded first, then its threads are made, and then one write starts it and queues
// every prompt. Each step has a key, so any number of callers can carry it on from any point.
const (
	started   = "started"
	abandoned = "abandoned"
)

// Start makes a contest's threads and gives each the prompt. If one cannot be made, none is left.
func (c Contests) Start(ctx context.Context, in wire.NewContest) (wire.Contest, error) {
	if err := c.check(in); err != nil {
		return wire.Contest{}, err
	}
	id, request := store.NewID(), store.Encode(in)
	var row store.Contest
	err := c.Engine.Store.Write(ctx, func(tx *store.Tx) (err error) {
		row, err = tx.AddContest(ctx, store.AddContestParams{ID: id, Key: cmp.Or(in.Key, id), Created: time.Now().UnixMilli(), Request: request})
		if err == nil && !sameRequest(store.Decode[wire.NewContest](row.Request), in) {
			err = wire.Errorf(wire.Conflict, "that key was already used for a different contest; use a new key")
		}
		return err
	})
	if err == nil {
		// A caller that goes away must not leave half a contest.
		err = c.settle(context.WithoutCancel(ctx), row)
	}
	if err != nil {
		return wire.Contest{}, err
	}
	return c.Get(ctx, row.ID)
}

// sameRequest overlooks attachments, which get new ids each time that they are uploaded.
func sameRequest(a, b wire.NewContest) bool {
	a.Attachments, b.Attachments = nil, nil
	return reflect.DeepEqual(a, b)
}

// check refuses what it can before any worktree is made.
func (c Contests) check(in wire.NewContest) error {
	if n := len(in.Entrants); n < 2 || n > wire.MaxEntrants {
		return wire.Errorf(wire.Invalid, "a contest takes from 2 to %d entrants, and this one has %d; name each by its harness", wire.MaxEntrants, n)
	}
	if in.Project == "" && in.Dir == "" {
		return wire.Errorf(wire.Invalid, "a contest needs a git repository; give a project or a folder")
	}
	for _, setup := range in.Entrants {
		if _, err := c.Engine.Harnesses().Usable(setup.Harness); err != nil {
			return err
		}
	}
	return conversation.Caller{}.CheckText(in.Text)
}

// Recover finishes or undoes the contests that a crash cut short.
func (c Contests) Recover(ctx context.Context) {
	rows, err := c.Engine.Store.UnsettledContests(ctx)
	for _, row := range rows {
		err = errors.Join(err, c.settle(ctx, row))
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("finishing a contest's start", "error", err)
	}
}

func (c Contests) settle(ctx context.Context, row store.Contest) error {
	request := store.Decode[wire.NewContest](row.Request)
	switch row.Phase {
	case started:
		return nil
	case abandoned:
		return c.abandon(ctx, row.ID, request)
	}
	err := c.launch(ctx, row.ID, request)
	if err != nil && ctx.Err() == nil {
		err = errors.Join(err, c.abandon(ctx, row.ID, request))
	}
	return err
}

func (c Contests) launch(ctx context.Context, id string, in wire.NewContest) error {
	threads, start, err := c.makeThreads(ctx, id, in)
	if err != nil {
		return err
	}
	return c.Engine.Store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.StartContest(ctx, store.StartContestParams{ID: id, Base: threads[0].Worktree.Base, Start: start}); err != nil {
			return err
		}
		if row, err := tx.GetContest(ctx, id); err != nil || row.Phase != started {
			return wire.Errorf(wire.Conflict, "another attempt to start this contest failed; start it again")
		}
		for place, thread := range threads {
			_, err := c.Engine.Enqueue(ctx, tx, conversation.Submission{
				Conversation: thread.Conversations[0].ID, Key: entrantKey(id, place),
				Text: in.Text, Attachments: in.Attachments, Origin: wire.FromOwner, Ceiling: wire.ModeFull,
			})
			if err := cmp.Or(err, tx.EnterContest(ctx, store.Optional(id), thread.ID)); err != nil {
				return err
			}
		}
		return nil
	})
}

// makeThreads starts the others from the first one's commit, since the base can move meanwhile.
func (c Contests) makeThreads(ctx context.Context, id string, in wire.NewContest) (threads []wire.Thread, start string, err error) {
	for place, label := range c.labels(in.Entrants) {
		setup := in.Entrants[place]
		thread, err := c.Engine.CreateThread(ctx, conversation.Caller{}, wire.NewThread{
			Project: in.Project, Dir: in.Dir, Worktree: true, Base: in.Base, Commit: start, Section: in.Section,
			Harness: setup.Harness, Model: setup.Model, Effort: setup.Effort, Plan: setup.Plan, Permissions: setup.Permissions,
			Title: fmt.Sprintf("%s: %s", label, harness.Headline(in.Text, titleLength)), Key: entrantKey(id, place),
		})
		if err != nil {
			return nil, "", err
		}
		if threads = append(threads, thread); place > 0 {
			continue
		}
		repo, err := c.Engine.Workspaces.Git.At(ctx, thread.Dir)
		if err == nil {
			start, err = repo.Run(ctx, "rev-parse", "HEAD")
		}
		if err != nil {
			return nil, "", err
		}
		in.Base = thread.Worktree.Base
	}
	return threads, start, nil
}

// abandon frees the contest's key and removes its threads, unless another attempt has started it.
func (c Contests) abandon(ctx context.Context, id string, in wire.NewContest) error {
	db := c.Engine.Store
	if err := db.Write(ctx, func(tx *store.Tx) error { return tx.AbandonContest(ctx, id) }); err != nil {
		return err
	}
	if row, err := db.GetContest(ctx, id); !store.Missing(err) && (err != nil || row.Phase == started) {
		return err
	}
	for place := range in.Entrants {
		if err := c.discard(ctx, entrantKey(id, place)); err != nil {
			return err
		}
	}
	return db.Write(ctx, func(tx *store.Tx) error { return tx.DeleteContest(ctx, id) })
}

// discard deletes the thread with that key, unless the owner has begun to use it.
func (c Contests) discard(ctx context.Context, key string) error {
	id, err := c.Engine.Store.ThreadByKey(ctx, key)
	if store.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	thread, err := c.Engine.Thread(ctx, id)
	if err != nil || thread.Conversations[0].Title != "" {
		return err
	}
	return c.Engine.Delete(ctx, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: id}, Force: true})
}
