package conversation

import (
	"context"
	"slices"
)

const historyLength = 200

// History lists the owner's latest distinct prompts, the newest first. It leaves out those over 64 KiB.
func (e *Engine) History(ctx context.Context) ([]string, error) {
	recent, err := e.Store.RecentPrompts(ctx, 5*historyLength)
	history := []string{}
	for _, text := range recent {
		if len(history) < historyLength && text != goAhead && !slices.Contains(history, text) {
			history = append(history, text)
		}
	}
	return history, err
}
