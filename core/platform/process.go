package platform

import (
	"strings"
	"syscall"
)

// Process names one process for good: a pid comes round again, but not with the same start.
type Process struct {
	PID int `json:"pid"`
	// Start is a stamp that never changes, and is higher for a process that began later.
	Start int64 `json:"start"`
	Group int   `json:"group"`
}

// Alive reports whether the process still runs. A zombie does not.
func (p Process) Alive() bool {
	now, _, ok := Inspect(p.PID)
	return ok && now.Start == p.Start
}

// Signal signals the process, unless it is gone and its pid may be another's.
func (p Process) Signal(signal syscall.Signal) {
	if p.Alive() {
		_ = syscall.Kill(p.PID, signal)
	}
}

func splitAtNUL(data []byte) []string {
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
}
