package menu

import (
	"time"

	"osmia/app/tray/notify"
	"osmia/core/wire"
)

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
		lead := "Needs your approval: "
		if item.Kind == wire.InboxFailure {
			lead = "Failed: "
		}
		fresh = append(fresh, notify.Notification{
			ID:    id,
			Title: title(item.ThreadTitle),
			Body:  lead + Plain(item.Summary, 200),
			Route: threadRoute(item.Thread),
		})
	}
	return fresh, settled
}
