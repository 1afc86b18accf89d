package testbed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"osmia/core/client"
	"osmia/core/platform"
	"osmia/core/wire"
)

const (
	stopLimit = 30 * time.Second
	// exitLimit is how long a process that was told to end may take to go.
	exitLimit = 5 * time.Second
)

// Process is one of a profile's processes.
type Process struct {
	platform.Process
	Args []string
}

// Processes lists what runs for the profile: the daemon, holders, agents and their commands.
func (p *Profile) Processes() []Process {
	pids, _ := platform.PIDs()
	var found []Process
	for _, pid := range pids {
		args, env := platform.Invocation(pid)
		holder := len(args) > 2 && args[1] == "holder" && strings.HasPrefix(args[len(args)-1], p.root+"/")
		if !holder && !slices.Contains(env, envMark+"="+p.root) {
			continue
		}
		if process, _, ok := platform.Inspect(pid); ok {
			found = append(found, Process{process, args})
		}
	}
	return found
}

// KillDaemon sends the daemon SIGKILL and returns once it is gone.
func (p *Profile) KillDaemon(ctx context.Context) error {
	status, err := client.Call(ctx, p.Client, wire.GetStatus, wire.None{})
	if err != nil {
		return err
	}
	daemon, _, ok := platform.Inspect(status.PID)
	if !ok {
		return fmt.Errorf("the daemon, process %d, had already ended", status.PID)
	}
	daemon.Signal(syscall.SIGKILL)
	// A waiting client may start another daemon at once, so watch the process and not its lock.
	if !poll(stopLimit, func() bool { return !daemon.Alive() }) {
		return fmt.Errorf("the daemon, process %d, outlived SIGKILL", status.PID)
	}
	p.Client.Close()
	return nil
}

// Close stops everything and removes the profile. Processes that outlive `daemon stop` are killed and reported.
func (p *Profile) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), stopLimit)
	defer cancel()
	var err error
	if len(p.Processes()) > 0 {
		_, err = p.Output(ctx, "daemon", "stop")
	}
	if !poll(exitLimit, func() bool { return len(p.Processes()) == 0 }) {
		for _, process := range p.Processes() {
			process.Signal(syscall.SIGKILL)
			err = errors.Join(err, fmt.Errorf("left running: %s", strings.Join(process.Args, " ")))
		}
	}
	p.Client.Close()
	p.Model.Close()
	return errors.Join(err, os.RemoveAll(p.root))
}

// poll waits for what gives no event, such as the end of a process that is not our child.
func poll(limit time.Duration, done func() bool) bool {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 50*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}
