package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sync/errgroup"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

const (
	crowdSize = 500
	idleTime  = 10 * time.Second
	// cpuTick is the smallest amount of processor time that Linux reports, in milliseconds.
	cpuTick = 10
)

func coldStart(ctx context.Context) ([]row, error) {
	return inCrowd(ctx, func(p *testbed.Profile, node string) ([]row, error) {
		medians, err := interleave(20, func() (float64, error) {
			took, err := timed(osmia(ctx, p, "daemon", "start"))()
			if err != nil {
				return 0, err
			}
			return took, osmia(ctx, p, "daemon", "stop")()
		}, emptyNode(ctx, p, node))
		if err != nil {
			return nil, err
		}
		return []row{{
			what: "daemon start from cold, 500 threads", ours: medians[0], baseline: medians[1], unit: "ms", against: "node -e 0",
			target: "within 2x", met: medians[0] <= 2*medians[1],
		}}, nil
	})
}

func simpleCall(ctx context.Context) ([]row, error) {
	node, err := findNode(ctx)
	if err != nil {
		return nil, err
	}
	return inProfile(func(p *testbed.Profile) ([]row, error) {
		if _, err := p.Output(ctx, "thread", "new", "--harness", "demo"); err != nil {
			return nil, err
		}
		medians, err := interleave(50, timed(osmia(ctx, p, "thread", "list")), emptyNode(ctx, p, node))
		if err != nil {
			return nil, err
		}
		return []row{{
			what: "A simple call: thread list", ours: medians[0], baseline: medians[1], unit: "ms", against: "node -e 0",
			target: "faster", met: medians[0] < medians[1],
		}}, nil
	})
}

// idleDaemon watches a daemon that has listed its threads once, beside a node that waits on a timer.
func idleDaemon(ctx context.Context) ([]row, error) {
	return inCrowd(ctx, func(p *testbed.Profile, node string) ([]row, error) {
		if _, err := p.Output(ctx, "thread", "list"); err != nil {
			return nil, err
		}
		status, err := client.Call(ctx, p.Client, wire.GetStatus, wire.None{})
		if err != nil {
			return nil, err
		}
		waiting := exec.CommandContext(ctx, node, "-e", "setInterval(() => {}, 1e9)")
		waiting.Env = p.Env
		if err := waiting.Start(); err != nil {
			return nil, err
		}
		defer func() { _, _ = waiting.Process.Kill(), waiting.Wait() }()

		before, err := usageAfter(ctx, 2*time.Second, status.PID, waiting.Process.Pid)
		if err != nil {
			return nil, err
		}
		after, err := usageAfter(ctx, idleTime, status.PID, waiting.Process.Pid)
		if err != nil {
			return nil, err
		}
		ours, theirs := after[0].millis-before[0].millis, after[1].millis-before[1].millis
		return []row{{
			what: "Idle with 500 threads: resident memory", ours: after[0].mib, baseline: after[1].mib, unit: "MiB", against: "idle node",
			target: "less", met: after[0].mib < after[1].mib,
		}, {
			what: fmt.Sprintf("Idle with 500 threads: CPU in %v", idleTime), ours: ours, baseline: theirs, unit: "ms", against: "idle node",
			target: fmt.Sprintf("not measurable: under two ticks of %d ms", cpuTick), met: ours < 1.5*cpuTick,
		}}, nil
	})
}

// usage is a process's resident memory, and its processor time so far.
type usage struct{ mib, millis float64 }

func usageAfter(ctx context.Context, wait time.Duration, pids ...int) ([]usage, error) {
	if err := pause(ctx, wait); err != nil {
		return nil, err
	}
	var usages []usage
	for _, pid := range pids {
		watched := &process.Process{Pid: int32(pid)}
		memory, err := watched.MemoryInfoWithContext(ctx)
		if err != nil {
			return nil, err
		}
		times, err := watched.TimesWithContext(ctx)
		if err != nil {
			return nil, err
		}
		usages = append(usages, usage{float64(memory.RSS) / (1 << 20), (times.User + times.System) * 1000})
	}
	return usages, nil
}

// inCrowd runs a benchmark in a profile whose daemon is stopped, and whose threads have each had a turn.
func inCrowd(ctx context.Context, run func(p *testbed.Profile, node string) ([]row, error)) ([]row, error) {
	node, err := findNode(ctx)
	if err != nil {
		return nil, err
	}
	return inProfile(func(p *testbed.Profile) ([]row, error) {
		if err := p.Home.Create(); err != nil {
			return nil, err
		}
		// Parking at once keeps 500 agents from running together.
		if err := os.WriteFile(p.Home.State("settings.toml"), []byte(`park_after = "100ms"`), 0o600); err != nil {
			return nil, err
		}
		if err := p.Client.Start(ctx, client.StartOptions{}); err != nil {
			return nil, err
		}
		var filling errgroup.Group
		filling.SetLimit(4)
		for range crowdSize {
			filling.Go(func() error { return addThread(ctx, p) })
		}
		if err := filling.Wait(); err != nil {
			return nil, err
		}
		if _, err := p.Output(ctx, "daemon", "stop"); err != nil {
			return nil, err
		}
		return run(p, node)
	})
}

func addThread(ctx context.Context, p *testbed.Profile) error {
	thread, err := client.Call(ctx, p.Client, wire.CreateThread, wire.NewThread{Dir: p.Dir, Harness: "demo"})
	if err != nil {
		return err
	}
	prompt, err := client.Call(ctx, p.Client, wire.SendPrompt, wire.NewPrompt{Target: wire.Target{Thread: thread.ID}, Text: "!count 100"})
	if err != nil {
		return err
	}
	prompt, err = client.Call(ctx, p.Client, wire.AwaitPrompt, wire.ByID{ID: prompt.ID})
	if err == nil && prompt.Outcome != wire.TurnCompleted {
		return fmt.Errorf("a turn ended as %s: %s", prompt.Outcome, prompt.Reason)
	}
	return err
}

// findNode asks node where it is, so that a version manager's shim is not timed with it.
func findNode(ctx context.Context) (string, error) {
	path, err := exec.CommandContext(ctx, "node", "-p", "process.execPath").Output()
	if err != nil {
		return "", fmt.Errorf("the baseline needs Node.js (%w); install it", err)
	}
	return strings.TrimSpace(string(path)), nil
}

func emptyNode(ctx context.Context, p *testbed.Profile, node string) sampler {
	return timed(func() error {
		command := exec.CommandContext(ctx, node, "-e", "0")
		command.Env = p.Env
		return command.Run()
	})
}
