// Package inbox holds what waits for the owner. An answer is only a row: whoever
// asked reads it from the store, so it does not matter who is running at the time.
package inbox

import (
	"context"
	"slices"
	"strings"
	"time"

	"osmia/core/gate"
	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// Inbox reads the items.
type Inbox struct{ Store *store.Store }

// Entry is an item to post.
type Entry struct {
	ID string
	// Conversation may be empty. Heading then says what the item is about, in place of a thread's title.
	Conversation string
	Heading      string
	// Schedule is the id of the schedule that it is about, if any.
	Schedule string
	Review   string
	Prompt   string
	Kind     wire.InboxKind
	Summary  string
	Tool     wire.ToolKind
	Input    string
	// Always holds the rules that the answer Always would add.
	Always []wire.NewRule
	// Why says why the gate asks.
	Why       string
	Questions []wire.Question
	// Budget is the account that it offers to raise.
	Budget *wire.Account
	// Standing marks an item that no harness waits on. The owner's next prompt there dismisses it.
	Standing bool
}

// Post adds an item as part of a larger write.
func Post(ctx context.Context, tx *store.Tx, e Entry) error {
	return tx.AddInboxItem(ctx, store.AddInboxItemParams{
		ID: e.ID, Conversation: store.Optional(e.Conversation), Heading: e.Heading, Schedule: e.Schedule, Kind: e.Kind, Prompt: e.Prompt, Time: time.Now().UnixMilli(),
		Summary: e.Summary, Tool: e.Tool, Always: store.Encode(e.Always), Input: e.Input,
		Why: e.Why, Questions: store.Encode(e.Questions), Standing: e.Standing, Budget: store.Encode(e.Budget), Review: e.Review,
	})
}

// List returns the open items, oldest first.
func (in Inbox) List(ctx context.Context) ([]wire.InboxItem, error) {
	rows, err := in.Store.ListInbox(ctx)
	items := make([]wire.InboxItem, len(rows))
	for i, row := range rows {
		items[i] = Describe(store.GetInboxItemRow(row))
	}
	return items, err
}

// Open returns an item that still waits. One that was answered is not found.
func (in Inbox) Open(ctx context.Context, id string) (wire.InboxItem, error) {
	row, err := in.Store.GetInboxItem(ctx, id)
	if err == nil && row.Inbox.Answer != "" {
		err = wire.Errorf(wire.NotFound, "that item has been answered")
	}
	return Describe(row), err
}

// Settle answers an item, as part of a larger write. The first answer wins, and repeating it is not fresh.
func Settle(ctx context.Context, tx *store.Tx, answer wire.InboxAnswer) (row store.GetInboxItemRow, fresh bool, err error) {
	id, err := tx.Resolve(ctx, store.Inboxes, answer.ID)
	if err != nil {
		return row, false, err
	}
	replies := store.Encode(answer.Replies)
	if row, err = tx.GetInboxItem(ctx, id); err != nil || row.Inbox.Answer == answer.Answer && (answer.Replies == nil || slices.Equal(row.Inbox.Replies, replies)) {
		return row, false, err
	}
	if err := accepts(Describe(row), answer); err != nil {
		return row, false, err
	}
	if answer.Answer == wire.AnswerAlways {
		for _, rule := range alwaysRules(row, answer.ThreadOnly) {
			if _, err := gate.AddRule(ctx, tx, rule); err != nil {
				return row, false, err
			}
		}
	}
	row.Inbox.Answer = answer.Answer
	return row, true, tx.SettleInboxItem(ctx, store.SettleInboxItemParams{ID: id, Answer: answer.Answer, Reason: answer.Reason, Decider: wire.ByOwner, Replies: replies})
}

// fitting gives the answers that each kind of item takes, and says so in words.
var fitting = map[wire.InboxKind]struct {
	answers []wire.Answer
	words   string
}{
	wire.InboxApproval: {[]wire.Answer{wire.AnswerAllow, wire.AnswerAlways, wire.AnswerDeny}, "an agent is waiting for that approval; approve it, deny it or stop the thread"},
	wire.InboxQuestion: {[]wire.Answer{wire.AnswerReply, wire.AnswerDeny}, "that is a question; answer it, or deny it to decline"},
	wire.InboxPlan:     {[]wire.Answer{wire.AnswerAllow, wire.AnswerDeny}, "that is a plan; approve it, or deny it with what should change"},
	wire.InboxBudget:   {[]wire.Answer{wire.AnswerAllow, wire.AnswerDeny}, "that offers to raise a limit; approve it, or deny it to leave the work waiting"},
	wire.InboxProposal: {[]wire.Answer{wire.AnswerAllow, wire.AnswerDeny, wire.AnswerDismiss}, "that is a proposal; approve it once, or deny it"},
	wire.InboxNotice:   {[]wire.Answer{wire.AnswerDismiss}, "that is a message, with nothing to approve or deny; dismiss it"},
	wire.InboxReview:   {[]wire.Answer{wire.AnswerDismiss}, "that is a review; act on it with `osmia review`, or dismiss it"},
	wire.InboxFailure:  {[]wire.Answer{wire.AnswerDismiss}, "that is a failure, with nothing to approve or deny; dismiss it or resume its prompt"},
}

func accepts(item wire.InboxItem, answer wire.InboxAnswer) error {
	questions := 0
	if answer.Answer == wire.AnswerReply {
		questions = len(item.Questions)
	}
	switch {
	case item.Answer == wire.AnswerDismiss:
		return wire.Errorf(wire.Conflict, "that no longer waits for an answer; see `osmia inbox`")
	case item.Answer != "":
		return wire.Errorf(wire.Conflict, "that was already answered (%s), and the first answer stands", item.Answer)
	case !slices.Contains(fitting[item.Kind].answers, answer.Answer):
		return wire.Errorf(wire.Invalid, "%s", fitting[item.Kind].words)
	case answer.Answer == wire.AnswerAlways && item.Always == "":
		return wire.Errorf(wire.Invalid, "no rule can allow this, as its card explains; approve it once")
	case len(answer.Replies) != questions || slices.ContainsFunc(answer.Replies, func(reply []string) bool { return strings.TrimSpace(strings.Join(reply, "")) == "" }):
		return wire.Errorf(wire.Invalid, "that takes %d replies, none of them empty; give one for each question", questions)
	}
	return nil
}

// alwaysRules hold for the thread's project, or else for the thread.
func alwaysRules(row store.GetInboxItemRow, threadOnly bool) (rules []wire.NewRule) {
	for _, rule := range store.Decode[[]wire.NewRule](row.Inbox.Always) {
		if rule.Project = row.Project.String; threadOnly || rule.Project == "" {
			rule.Project, rule.Thread = "", row.Thread
		}
		rules = append(rules, rule)
	}
	return rules
}

func describe(rules []wire.NewRule) string {
	leads := map[wire.ToolKind]string{wire.ToolEdit: "edits to ", wire.ToolFetch: "requests to "}
	var phrases []string
	for _, rule := range rules {
		phrases = append(phrases, leads[rule.Tool]+"“"+harness.Headline(rule.Pattern, 120)+"”")
	}
	return strings.Join(phrases, " and ")
}

// Describe is an item as clients see it.
func Describe(row store.GetInboxItemRow) wire.InboxItem {
	i := row.Inbox
	return wire.InboxItem{
		ID: i.ID, Thread: row.Thread, ThreadTitle: wire.Title(row.Title), Conversation: i.Conversation.String, Schedule: i.Schedule, Kind: i.Kind, Summary: i.Summary,
		Tool: i.Tool, Input: i.Input, Always: describe(alwaysRules(row, false)), Project: row.Project.String, Why: i.Why,
		Questions: store.Decode[[]wire.Question](i.Questions), Prompt: i.Prompt, Time: time.UnixMilli(i.Time), Answer: i.Answer,
		Budget: store.Decode[*wire.Account](i.Budget), Review: i.Review,
	}
}
