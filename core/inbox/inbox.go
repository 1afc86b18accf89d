// Package inbox holds what waits for the owner. An answer is only a row: whoever
// asked reads it from the store, so it does not matter who is running at the time.
package inbox

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"osmia/core/gate"
	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// Inbox reads and answers items.
type Inbox struct{ Store *store.Store }

// Entry is an item to post.
type Entry struct {
	ID           string
	Conversation string
	Prompt       string
	Kind         wire.InboxKind
	Summary      string
	Tool         wire.ToolKind
	Input        string
	// Always holds the patterns that the answer Always would allow.
	Always []string
}

// Post adds an item as part of a larger write.
func Post(ctx context.Context, tx *store.Tx, e Entry) error {
	always, err := json.Marshal(e.Always)
	if err != nil {
		return err
	}
	return tx.AddInboxItem(ctx, store.AddInboxItemParams{
		ID: e.ID, Conversation: e.Conversation, Kind: e.Kind, Prompt: e.Prompt, Time: time.Now().UnixMilli(),
		Summary: e.Summary, Tool: e.Tool, Always: always, Input: e.Input,
	})
}

// List returns the open items, oldest first.
func (in Inbox) List(ctx context.Context) ([]wire.InboxItem, error) {
	rows, err := in.Store.ListInbox(ctx)
	items := make([]wire.InboxItem, len(rows))
	for i, row := range rows {
		items[i] = itemOf(store.GetInboxItemRow(row))
	}
	return items, err
}

// Open returns an item that still waits. One that was answered is not found.
func (in Inbox) Open(ctx context.Context, id string) (wire.InboxItem, error) {
	row, err := in.Store.GetInboxItem(ctx, id)
	if err == nil && row.Inbox.Answer != "" {
		err = wire.Errorf(wire.NotFound, "that item has been answered")
	}
	return itemOf(row), err
}

// Answer settles an item. The first answer wins; repeating it changes nothing.
func (in Inbox) Answer(ctx context.Context, answer wire.InboxAnswer) (item wire.InboxItem, err error) {
	err = in.Store.Write(ctx, func(tx *store.Tx) error {
		id, err := tx.Resolve(ctx, store.Inboxes, answer.ID)
		if err != nil {
			return err
		}
		row, err := tx.GetInboxItem(ctx, id)
		if err != nil {
			return err
		}
		item = itemOf(row)
		if item.Answer == answer.Answer {
			return nil
		}
		if err := accepts(item, answer.Answer); err != nil {
			return err
		}
		if answer.Answer == wire.AnswerAlways {
			for _, rule := range alwaysRules(row) {
				if _, err := gate.AddRule(ctx, tx, rule); err != nil {
					return err
				}
			}
		}
		item.Answer = answer.Answer
		return tx.SettleInboxItem(ctx, store.SettleInboxItemParams{ID: id, Answer: answer.Answer, Reason: answer.Reason})
	})
	return item, err
}

func accepts(item wire.InboxItem, answer wire.Answer) error {
	switch {
	case item.Answer == wire.AnswerDismiss:
		return wire.Errorf(wire.Conflict, "that no longer waits for an answer; see `osmia inbox`")
	case item.Answer != "":
		return wire.Errorf(wire.Conflict, "that was already answered (%s), and the first answer stands", item.Answer)
	case item.Kind == wire.InboxFailure && answer != wire.AnswerDismiss:
		return wire.Errorf(wire.Invalid, "that is a failure, with nothing to approve or deny; dismiss it or resume its prompt")
	case item.Kind == wire.InboxApproval && answer == wire.AnswerDismiss:
		return wire.Errorf(wire.Invalid, "an agent is waiting for that approval; approve it, deny it or stop the thread")
	case answer == wire.AnswerAlways && item.Always == "":
		return wire.Errorf(wire.Invalid, "a rule of yours says to ask about this every time; approve it once, or remove the rule")
	}
	return nil
}

// alwaysRules hold for the thread's project, or for the thread if it has none.
func alwaysRules(row store.GetInboxItemRow) (rules []wire.NewRule) {
	var patterns []string
	_ = json.Unmarshal(row.Inbox.Always, &patterns)
	for _, pattern := range patterns {
		rule := wire.NewRule{Effect: wire.Allow, Tool: row.Inbox.Tool, Pattern: pattern, Exact: true, Project: row.Project.String}
		if rule.Project == "" {
			rule.Thread = row.Thread
		}
		rules = append(rules, rule)
	}
	return rules
}

func describe(rules []wire.NewRule) string {
	if len(rules) == 0 {
		return ""
	}
	var patterns []string
	for _, rule := range rules {
		patterns = append(patterns, "“"+harness.Headline(rule.Pattern, 120)+"”")
	}
	scope := "project"
	if rules[0].Thread != "" {
		scope = "thread"
	}
	lead := map[wire.ToolKind]string{wire.ToolEdit: "edits to ", wire.ToolFetch: "requests to "}[rules[0].Tool]
	return fmt.Sprintf("%s%s in this %s", lead, strings.Join(patterns, " and "), scope)
}

func itemOf(row store.GetInboxItemRow) wire.InboxItem {
	i := row.Inbox
	return wire.InboxItem{
		ID: i.ID, Thread: row.Thread, ThreadTitle: wire.Title(row.Title), Conversation: i.Conversation, Kind: i.Kind, Summary: i.Summary,
		Tool: i.Tool, Input: i.Input, Always: describe(alwaysRules(row)), Prompt: i.Prompt, Time: time.UnixMilli(i.Time), Answer: i.Answer,
	}
}
