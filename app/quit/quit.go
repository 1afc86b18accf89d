// Package quit is what Quit says and does, which is the same in the window and in the tray.
package quit

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"osmia/core/client"
	"osmia/core/platform"
	"osmia/core/wire"
)

// Choice is what becomes of the daemon. It is also the label of its button.
type Choice string

// The choices.
const (
	KeepRunning    Choice = "Keep Running"
	StopEverything Choice = "Stop Everything"
	// StopIfIdle is a Quit that had nothing to ask about. Work that has begun since is kept.
	StopIfIdle Choice = "Quit Osmia"
)

// The words around the choices.
const (
	Question    = "Quit Osmia?"
	Explanation = "Keep Running lets the work go on in the background. Stop Everything ends agents and terminals, and scheduled runs wait until Osmia is opened again."
	Failed      = "Osmia could not quit"
)

// Running says what the daemon is still doing. It is "" when there is nothing.
func Running(ctx context.Context, daemon *client.Client) (string, error) {
	status, err := client.Persist(ctx, daemon, wire.GetStatus, wire.None{})
	return Describe(status), err
}

// Describe puts the counts of a status in words. It is "" when all are zero.
func Describe(status wire.Status) string {
	var parts []string
	count := func(n int, noun string) {
		switch {
		case n == 1:
			parts = append(parts, "1 "+noun)
		case n > 1:
			parts = append(parts, fmt.Sprintf("%d %ss", n, noun))
		}
	}
	count(status.Working, "thread")
	count(status.Terminals, "terminal")
	count(status.Scheduled, "scheduled run")
	if parts == nil {
		return ""
	}
	return "Still running: " + strings.Join(parts, ", ")
}

// Do carries out a choice and ends the other desktop program. The caller then ends itself.
func Do(ctx context.Context, daemon *client.Client, choice Choice, other platform.Program) error {
	if choice == StopIfIdle {
		// A daemon that cannot be reached must not keep the owner from quitting.
		if running, err := Running(ctx, daemon); err == nil && running == "" {
			choice = StopEverything
		}
	}
	if choice == StopEverything {
		// Persist revives a crashed daemon, whose agents only it can end.
		if _, err := client.Persist(ctx, daemon, wire.StopDaemon, wire.None{}); err != nil && !errors.Is(err, client.ErrStopped) {
			return fmt.Errorf("stopping the daemon: %w", err)
		}
	}
	return other.Quit(daemon.Home)
}
