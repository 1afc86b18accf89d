package notify

import (
	"context"
	"os/exec"
)

// Notifier posts through osascript, which reports no click and cannot take a notification back.
type Notifier struct{}

// New makes a notifier.
func New(func(route string)) (*Notifier, error) { return &Notifier{}, nil }

// Show posts a notification. The text travels as arguments, never as part of the script.
func (*Notifier) Show(ctx context.Context, n Notification) error {
	return exec.CommandContext(ctx, "/usr/bin/osascript",
		"-e", "on run argv",
		"-e", `display notification (item 2 of argv) with title "Osmia" subtitle (item 1 of argv)`,
		"-e", "end run",
		"--", n.Title, n.Body).Run()
}

// Withdraw leaves the notification for the owner to dismiss.
func (*Notifier) Withdraw(context.Context, string) {}
