package menu

import (
	"time"

	"osmia/app/tray/notify"
	"osmia/core/wire"
)

// leads begin a notification's body. A plan's summary says by itself that it is one.
var leads = map[wire.InboxKind]string{
	wire.InboxApproval: "Needs your approval: ",
	wire.InboxQuestion: "Has a question: ",
	wire.InboxPlan:     "Ready for your review. ",
	wire.InboxProposal: "Asks you to confirm. ",
	wire.InboxFailure:  "Failed: ",
}

// News picks the inbox items to announce, each of them once.
type News struct {
	since     time.Time
	announced map[string]bool
}

// NewNews passes over items from before since, so that opening Osmia does not announce them again.
func NewNews(since time.Time) *News {
	// The daemon may keep times less finely than this process does.
	return &News{since: since.Truncate(time.Second), announced: map[string]bool{}}
}

// Update returns the notifications to show, and the ids of those that have been answered.
func (n *News) Update(board *Board) (fresh []notify.Notification, settled []string) {
	for id := range n.announced {
		if _, waits := board.inbox[id]; !waits {
			delete(n.announced, id)
			settled = append(settled, id)
		}
	}
	for id, item := range board.inbox {
		if n.announced[id] || item.Time.Before(n.since) {
			continue
		}
		n.announced[id] = true
		fresh = append(fresh, notify.Notification{
			ID:    id,
			Title: title(item.ThreadTitle),
			Body:  leads[item.Kind] + Plain(item.Summary, 200),
			Route: itemRoute(item),
		})
	}
	return fresh, settled
}

// itemRoute leads to where an item is best understood. A schedule's page has the run, its check and a link to its turn.
func itemRoute(item wire.InboxItem) string {
	switch {
	case item.Schedule != "" && item.Kind == wire.InboxFailure:
		return scheduleRoute(item.Schedule)
	case item.Thread == "":
		return "/inbox"
	default:
		return threadRoute(item.Thread)
	}
}
