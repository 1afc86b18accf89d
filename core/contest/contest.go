// Package contest gives one prompt to several harnesses or models, each a thread in
// its own worktree of one commit, and lets the owner keep one. It calls the engine.
package contest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"osmia/core/conversation"
	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

const titleLength = 60

// Contests runs the contests of one data folder. All of its state is in the store.
type Contests struct {
	Engine *conversation.Engine
}

// List describes every contest, the newest first, without the entrants' results.
func (c Contests) List(ctx context.Context) ([]wire.Contest, error) {
	rows, err := c.Engine.Store.StartedContests(ctx)
	if err != nil {
		return nil, err
	}
	contests := make([]wire.Contest, len(rows))
	for i, row := range rows {
		if contests[i], err = c.describe(ctx, row); err != nil {
			return nil, err
		}
	}
	return contests, nil
}

// Get describes a contest, with each entrant's result so far.
func (c Contests) Get(ctx context.Context, ref string) (wire.Contest, error) {
	row, err := c.find(ctx, ref)
	if err != nil {
		return wire.Contest{}, err
	}
	contest, err := c.describe(ctx, row)
	for i := 0; err == nil && i < len(contest.Entrants); i++ {
		contest.Entrants[i].Result, err = c.result(ctx, contest.Entrants[i].Thread)
	}
	return contest, err
}

func (c Contests) find(ctx context.Context, ref string) (store.Contest, error) {
	id, err := c.Engine.Store.Resolve(ctx, store.Contests, ref)
	if err != nil {
		return store.Contest{}, err
	}
	return c.Engine.Store.GetContest(ctx, id)
}

func (c Contests) describe(ctx context.Context, row store.Contest) (wire.Contest, error) {
	request := store.Decode[wire.NewContest](row.Request)
	contest := wire.Contest{
		ID: row.ID, Title: harness.Headline(request.Text, titleLength), Prompt: request.Text, Base: row.Base, Commit: row.Start,
		Kept: row.Kept.String, Created: time.UnixMilli(row.Created), Entrants: []wire.Entrant{},
	}
	for place, label := range c.labels(request.Entrants) {
		id, err := c.Engine.Store.ThreadByKey(ctx, entrantKey(row.ID, place))
		if store.Missing(err) {
			continue
		}
		if err != nil {
			return contest, err
		}
		thread, err := c.Engine.Thread(ctx, id)
		if err != nil {
			return contest, err
		}
		// The prompt has gone if the owner has closed its tab.
		prompt, err := c.Engine.Store.PromptByKey(ctx, thread.Conversations[0].ID, entrantKey(row.ID, place))
		if err != nil && !store.Missing(err) {
			return contest, err
		}
		contest.Entrants = append(contest.Entrants, wire.Entrant{Thread: id, Label: label, Prompt: prompt.ID, State: thread.State, Archived: thread.Archived})
	}
	return contest, nil
}

// entrantKey is the key of a contest's thread, and of that thread's first prompt.
func entrantKey(contest string, place int) string {
	return fmt.Sprintf("contest:%s:%d", contest, place)
}

// labels names entrants by harness, model and effort, and numbers those that are alike.
func (c Contests) labels(entrants []wire.Setup) []string {
	catalog := c.Engine.Harnesses()
	names, total, seen := make([]string, len(entrants)), map[string]int{}, map[string]int{}
	for i, setup := range entrants {
		// A harness that has since left the settings goes by its name.
		kind, _ := catalog.Find(setup.Harness)
		words := []string{cmp.Or(kind.Label, setup.Harness), setup.Model, setup.Effort}
		names[i] = strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
		total[names[i]]++
	}
	for i, name := range names {
		if seen[name]++; total[name] > 1 {
			names[i] = fmt.Sprintf("%s #%d", name, seen[name])
		}
	}
	return names
}

func (c Contests) result(ctx context.Context, thread string) (result wire.Result, err error) {
	turns, err := c.Engine.Store.ThreadTurns(ctx, thread)
	if err != nil {
		return result, err
	}
	for _, turn := range turns {
		detail := store.Decode[wire.Detail](turn.Detail)
		result.Millis += detail.Millis
		result.Outcome, result.Reason = detail.Outcome, turn.Text
		if usage := detail.Usage; usage != nil {
			result.Tokens += usage.Input + usage.Output
			result.USD += usage.USD
		}
	}
	if result.Reply, err = c.Engine.Store.ThreadReply(ctx, thread); store.Missing(err) {
		return result, nil
	}
	return result, err
}
