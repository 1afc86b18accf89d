package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/client"
	"osmia/core/platform"
	"osmia/core/wire"
)

// errReached ends the following of events once the awaited state has come.
var errReached = errors.New("the state was reached")

func (a *app) waitCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "wait THREAD", Short: "Wait until a thread is idle, working or needs you",
		Long: "Wait until a thread reaches a state, and print it. Idle means that the queue is empty too.\n" +
			"A wait for idle also ends, with status 1, if the last turn failed.",
		Example:           "  osmia wait fix\n  osmia wait fix --until needs-you --timeout 30s",
		ValidArgsFunction: positions(a.threads()),
	}
	until := wire.Idle
	choice[wire.State]{&until, []wire.State{wire.Idle, wire.Working, wire.NeedsYou}}.addFlag(command, "until", "the state to wait for")
	timeout := command.Flags().Duration("timeout", 0, "give up after this long, such as 30s or 10m (default: never)")
	target := tabFlag(command)
	command.RunE = run(func(ctx context.Context, args []string) error {
		if *timeout < 0 {
			return usagef("--timeout is negative")
		}
		if *timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, *timeout)
			defer cancel()
		}
		return a.wait(ctx, target(args[0]), until)
	})
	return command
}

func (a *app) wait(ctx context.Context, target wire.Target, until wire.State) error {
	thread, tab, err := a.findTab(ctx, target)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the wait timed out before the daemon answered; give it a longer --timeout")
	} else if err != nil {
		return err
	}
	target = wire.Target{Thread: thread.ID, Tab: tab.ID}
	wanted, stop := []wire.State{until}, func() {}
	if until == wire.Idle {
		wanted, stop = append(wanted, wire.Failed), a.watch(ctx, target)
	}
	if err = a.waitAsAgent(ctx, target, until); err == nil {
		thread, err = a.awaitState(ctx, thread, tab.ID, wanted...)
	}
	stop()
	late := errors.Is(err, context.DeadlineExceeded)
	if err != nil && !late {
		return err
	}
	if err := a.show(thread, "%s", thread.State); err != nil {
		return err
	}
	switch tab, _ = tabOf(thread, tab.ID); {
	case late && tab.Wait != nil:
		return fmt.Errorf("the wait for %s timed out while the thread waited for %s", until, describeWait(tab.Wait))
	case late:
		return fmt.Errorf("the wait for %s timed out while the thread's state was %s; wait again, or give a longer --timeout", until, thread.State)
	case thread.State == wire.Failed && tab.Wait != nil && tab.Wait.For == wire.ForSetup:
		return fmt.Errorf("the worktree's setup failed; see why with `osmia thread show %s`", thread.ID)
	case thread.State == wire.Failed:
		return fmt.Errorf("the thread's last turn did not complete; see why with `osmia log %s --last 3`", thread.ID)
	}
	return nil
}

// waitAsAgent has the daemon do an agent's waiting, since only it can refuse a wait that would never end.
func (a *app) waitAsAgent(ctx context.Context, target wire.Target, until wire.State) error {
	if until != wire.Idle || os.Getenv(platform.EnvToken) == "" {
		return nil
	}
	_, err := persist(ctx, a, wire.AwaitThread, wire.ThreadWait{Target: target, Until: time.Now().AddDate(1, 0, 0)})
	return err
}

// awaitState returns the thread once a tab is in a wanted state, and with an error, as it was last seen.
// The thread's State is that of the tab.
func (a *app) awaitState(ctx context.Context, last wire.Thread, id string, wanted ...wire.State) (wire.Thread, error) {
	see := func(thread wire.Thread, err error) error {
		if err != nil {
			return err
		}
		tab, err := tabOf(thread, id)
		if err != nil {
			return err
		}
		last = thread
		if last.State = tab.State; slices.Contains(wanted, last.State) {
			return errReached
		}
		return nil
	}
	err := see(persist(ctx, a, wire.GetThread, wire.ThreadRef{Thread: last.ID}))
	if err == nil {
		err = a.follow(ctx, wire.Follow{Cursor: -1}, func(event wire.Event) error {
			switch {
			case event.Topic == wire.TopicReady:
				// The stream begins now, so a change just before it shows only in a second look.
				return see(client.Persist(ctx, a.client, wire.GetThread, wire.ThreadRef{Thread: last.ID}))
			case event.Topic != wire.TopicThread || event.ID != last.ID:
				return nil
			case event.Gone:
				return errDeleted
			default:
				return see(*event.Thread, nil)
			}
		})
	}
	if errors.Is(err, errReached) {
		err = nil
	}
	return last, err
}
