package holder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"osmia/core/platform"
)

const (
	// grace is how long a process has to end by itself.
	grace = time.Second
	// killPatience bounds the wait for one that even KILL does not end, such as root's under sudo.
	killPatience = 3 * time.Second
	reapPatience = 10 * time.Second
)

// Commands lists the live processes that stem from the child but are outside its
// process group: an agent's shell commands and servers, but not its MCP servers.
func Commands(dir string) ([]platform.Process, error) {
	began, found, err := track(dir)
	return slices.DeleteFunc(found, func(p platform.Process) bool {
		return p.PID == began.Holder.PID || p.Group == began.Child.PID
	}), err
}

// End asks processes to end, kills those that do not, and returns once they are gone.
func End(processes []platform.Process) {
	for _, process := range processes {
		process.Signal(syscall.SIGTERM)
		process.Signal(syscall.SIGCONT)
	}
	awaitGone(processes, grace)
	kill(processes)
}

// Reap ends the holder, its child and all that stems from them. The files stay.
func Reap(dir string) error {
	end := End
	for deadline := time.Now().Add(reapPatience); ; end = kill {
		began, found, err := track(dir)
		if err != nil || len(found) == 0 {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("process %d does not end; it may belong to another user", found[0].PID)
		}
		// The holder goes last, to write down the child's final words and its exit.
		if others := slices.DeleteFunc(slices.Clone(found), func(p platform.Process) bool { return p == began.Holder }); len(others) > 0 {
			end(others)
			continue
		}
		awaitGone(found, grace)
		kill(found)
	}
}

// HangUp is Reap for a terminal. Its holder goes first, which closes the PTY:
// a shell ignores TERM, but on a hangup it saves its history and leaves.
func HangUp(dir string) error {
	began, _, err := track(dir)
	kill([]platform.Process{began.Holder})
	return errors.Join(err, Reap(dir))
}

func kill(processes []platform.Process) {
	for _, process := range processes {
		process.Signal(syscall.SIGKILL)
	}
	awaitGone(processes, killPatience)
}

// awaitGone polls: the two systems share no way to wait for a process that is not one's child.
func awaitGone(processes []platform.Process, patience time.Duration) {
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; slices.ContainsFunc(processes, platform.Process.Alive) && time.Now().Before(deadline); pause = min(2*pause, 20*time.Millisecond) {
		time.Sleep(pause)
	}
}

// track finds the holder and all that stems from it, but for the caller. It writes
// them down, so that they are still known once they have lost parent, session and mark.
func track(dir string) (began origin, found []platform.Process, err error) {
	_ = readJSON(dir, originFile, &began)
	pids, err := platform.PIDs()
	if err != nil {
		return began, nil, fmt.Errorf("listing processes: %w", err)
	}
	known := append(readTracked(dir), began.Child)
	lines := lineage{}
	for _, process := range known {
		// It may have become a daemon or a holder since, or moved to another group.
		if now := (lineage{}).trace(process.PID); now.process.PID != 0 && now.process.Start == process.Start && !now.settled() {
			lines[process.PID] = descent{process: now.process, dir: dir}
		}
	}
	var fresh []platform.Process
	for _, pid := range pids {
		if traced := lines.trace(pid); traced.dir == dir && pid != os.Getpid() {
			found = append(found, traced.process)
			if !slices.Contains(known, traced.process) && traced.process != began.Holder {
				fresh = append(fresh, traced.process)
			}
		}
	}
	appendTracked(dir, fresh)
	return began, found, nil
}

func readTracked(dir string) (tracked []platform.Process) {
	data, _ := os.ReadFile(filepath.Join(dir, trackedFile))
	for line := range bytes.Lines(data) {
		var process platform.Process
		if json.Unmarshal(line, &process) == nil {
			tracked = append(tracked, process)
		}
	}
	return tracked
}

// appendTracked does its best: a full disk must not keep anything from being ended.
func appendTracked(dir string, processes []platform.Process) {
	if len(processes) == 0 {
		return
	}
	file, err := os.OpenFile(filepath.Join(dir, trackedFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	for _, process := range processes {
		_ = json.NewEncoder(file).Encode(process)
	}
}
