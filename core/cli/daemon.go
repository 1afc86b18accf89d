package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/client"
	"osmia/core/platform"
	"osmia/core/wire"
)

const (
	restartLimit = time.Minute
	restartPause = 10 * time.Millisecond
)

// DaemonOptions are what `osmia daemon run` was asked for.
type DaemonOptions struct {
	Home       platform.Home
	Executable string
	Port       int
	InheritEnv bool
	Detached   bool
}

func (a *app) daemonCommand() *cobra.Command {
	return group("daemon", "Start, inspect and stop the background process",
		a.daemonStartCommand(),
		&cobra.Command{
			Use: "status", Short: "Say whether the daemon runs, without starting it",
			Example: "  osmia daemon status --json",
			RunE:    run(func(ctx context.Context, _ []string) error { return a.showStatus(ctx) }),
		},
		&cobra.Command{
			Use: "restart", Short: "Replace the daemon with this binary; agents and terminals keep running",
			Example: "  osmia daemon restart", RunE: run(a.restartDaemon),
		},
		&cobra.Command{
			Use: "stop", Short: "End every agent and terminal, then the daemon",
			Example: "  osmia daemon stop", RunE: run(a.stopDaemon),
		},
		a.daemonRunCommand())
}

func (a *app) daemonStartCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "start", Short: "Start the daemon unless it runs already",
		Example: "  osmia daemon start\n  ANTHROPIC_API_KEY=... osmia daemon start --inherit-env",
	}
	port := portFlag(command)
	inherit := command.Flags().Bool("inherit-env", false, "give agents this shell's environment instead of the login shell's")
	command.RunE = run(func(ctx context.Context, _ []string) error {
		if *inherit && a.client.Running(ctx) {
			a.note("The daemon was already running and keeps its environment. To change that, run `osmia daemon stop` first.")
		}
		if err := a.client.Start(ctx, client.StartOptions{Port: int(*port), InheritEnv: *inherit}); err != nil {
			return err
		}
		status, err := persist(ctx, a, wire.GetStatus, wire.None{})
		if err != nil {
			return err
		}
		if *port != 0 && !strings.HasSuffix(strings.TrimSuffix(status.URL, "/"), ":"+strconv.Itoa(int(*port))) {
			return fmt.Errorf("the daemon already runs at %s; run `osmia daemon stop` before choosing another port", status.URL)
		}
		return a.printStatus(status)
	})
	return command
}

func (a *app) daemonRunCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "run", Short: "Run the daemon in the foreground, with this shell's environment",
		Example: "  osmia daemon run --port 4780",
	}
	port := portFlag(command)
	inherit := command.Flags().Bool("inherit-env", true, "give agents this process's environment instead of the login shell's")
	detached := command.Flags().Bool("detached", false, "report readiness on descriptor 3")
	command.Flags().Lookup("detached").Hidden = true
	command.RunE = run(func(ctx context.Context, _ []string) error {
		return a.wiring.RunDaemon(ctx, DaemonOptions{
			Home: a.client.Home, Executable: a.client.Executable, Port: int(*port), InheritEnv: *inherit, Detached: *detached,
		})
	})
	return command
}

func portFlag(command *cobra.Command) *uint16 {
	return command.Flags().Uint16("port", 0, "the loopback `port` for browsers (default: the last one used, or a free one)")
}

func (a *app) showStatus(ctx context.Context) error {
	status, err := client.Call(ctx, a.client, wire.GetStatus, wire.None{})
	if client.Disconnected(err) {
		return a.printStatus(wire.Status{Version: wire.Version, Home: string(a.client.Home), Warnings: []string{}})
	}
	if err != nil {
		return err
	}
	return a.printStatus(status)
}

func (a *app) printStatus(s wire.Status) error {
	if !s.Running {
		return a.show(s, "The daemon is not running.")
	}
	lines := []string{
		fmt.Sprintf("Osmia %s is running at %s (pid %d).", s.Version, s.URL, s.PID),
		fmt.Sprintf("%s working, %s open, %s pending.", counted(s.Working, "thread"), counted(s.Terminals, "terminal"), counted(s.Scheduled, "schedule")),
	}
	if s.Version != wire.Version {
		lines = append(lines, fmt.Sprintf("Warning: this command is version %s; run `osmia daemon restart` to update the daemon.", wire.Version))
	}
	for _, warning := range s.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	return a.show(s, "%s", strings.Join(lines, "\n"))
}

func (a *app) restartDaemon(ctx context.Context, _ []string) error {
	running := a.client.Running(ctx)
	old, err := persist(ctx, a, wire.GetStatus, wire.None{})
	if err != nil {
		return err
	}
	if !running {
		return a.printStatus(old)
	}
	if _, err := client.Call(ctx, a.client, wire.RestartDaemon, wire.Restart{Executable: a.client.Executable}); err != nil && !client.Disconnected(err) {
		return err
	}
	// The old daemon answers for a moment longer, and nothing announces the new one.
	ctx, cancel := context.WithTimeout(ctx, restartLimit)
	defer cancel()
	for pause := time.Tick(restartPause); ; <-pause {
		status, err := client.Persist(ctx, a.client, wire.GetStatus, wire.None{})
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			return fmt.Errorf("no new daemon took over within a minute; see %s", a.client.Home.Log())
		case err != nil:
			return err
		case status.PID != old.PID:
			return a.printStatus(status)
		}
	}
}

func (a *app) stopDaemon(ctx context.Context, _ []string) error {
	if !a.client.Running(ctx) && !a.crashed() {
		return a.showStatus(ctx)
	}
	// Agents outlive a crash, and only a daemon can end them, so this may start one in order to stop it.
	if _, err := persist(ctx, a, wire.StopDaemon, wire.None{}); err != nil && !errors.Is(err, client.ErrStopped) {
		return err
	}
	if err := a.client.AwaitExit(ctx); err != nil {
		return err
	}
	return a.showStatus(ctx)
}

// crashed reports whether a daemon has run here and was not stopped.
func (a *app) crashed() bool {
	_, neverRan := os.Stat(client.DaemonLock(a.client.Home))
	_, notStopped := os.Stat(a.client.Home.StopMarker())
	return neverRan == nil && notStopped != nil
}
