package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"osmia/core/platform"
	"osmia/core/wire"
)

// opened says where Osmia was shown: in the "window", in a "browser", or "nowhere" yet.
type opened struct {
	In  string `json:"in"`
	URL string `json:"url"`
}

func (a *app) openCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "open", Short: "Open the window, or sign a browser in",
		Long: "Open Osmia's window. Where there is none, open a browser; with no display, print a sign-in URL.\n" +
			"A sign-in URL works once, within five minutes.",
		Example: "  osmia open\n  osmia open --print",
	}
	browser := command.Flags().Bool("browser", false, "use the browser instead of the window")
	printOnly := command.Flags().Bool("print", false, "print a sign-in URL and open nothing")
	command.RunE = run(func(ctx context.Context, _ []string) error {
		// Starting the daemon from here puts any failure in front of the user.
		status, err := persist(ctx, a, wire.GetStatus, wire.None{})
		if err != nil {
			return err
		}
		if !*browser && !*printOnly {
			if err := platform.OpenWindow(""); err == nil {
				return a.show(opened{"window", status.URL}, "Osmia is open.")
			} else if !errors.Is(err, platform.ErrNoWindow) {
				return err
			}
		}
		return a.signIn(ctx, *printOnly)
	})
	return command
}

func (a *app) signIn(ctx context.Context, printOnly bool) error {
	ticket, err := persist(ctx, a, wire.IssueTicket, wire.None{})
	if err != nil {
		return err
	}
	if !printOnly {
		if platform.HasDisplay() && platform.OpenURL(ticket.URL) == nil {
			return a.show(opened{"browser", ticket.URL}, "Osmia is open in your browser.")
		}
		a.note("No window or browser can be opened here. Open this address within five minutes:")
	}
	return a.show(opened{"nowhere", ticket.URL}, "%s", ticket.URL)
}
