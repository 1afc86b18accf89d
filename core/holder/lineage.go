package holder

import (
	"path/filepath"

	"golang.org/x/sys/unix"

	"osmia/core/platform"
)

// Of returns the folder of the holder that a process stems from. That may be
// a terminal's holder, or one of another data folder.
func Of(pid int) (dir string, ok bool) {
	dir = lineage{}.trace(pid).dir
	return dir, dir != ""
}

// descent is where a process comes from.
type descent struct {
	process platform.Process
	// dir is its holder's folder, if it has a holder.
	dir string
	// daemon marks a daemon and what it runs itself. They belong to no holder, whoever started the daemon.
	daemon bool
}

func (d descent) settled() bool { return d.dir != "" || d.daemon }

// lineage traces processes to their holders, and remembers the answers by pid.
type lineage map[int]descent

// trace trusts ancestry first, since a process can drop or change its mark. An orphan
// is known by the leader of its session, and failing that, by its mark.
func (l lineage) trace(pid int) descent {
	if known, ok := l[pid]; ok || pid <= 1 {
		return known
	}
	process, parent, ok := platform.Inspect(pid)
	if !ok {
		return descent{}
	}
	// Pids that are reused while this runs could otherwise form a loop.
	l[pid] = descent{}
	args, environ := platform.Invocation(pid)
	mark := platform.Getenv(environ, EnvHolder)
	found := descent{dir: mark}
	switch {
	case len(args) == 3 && args[1] == "holder" && args[2] == mark:
	case len(args) >= 3 && filepath.Base(args[0]) == "osmia" && args[1] == "daemon" && args[2] == "run":
		found = descent{daemon: true}
	case l.trace(parent).settled():
		found = l[parent]
	default:
		if leader, err := unix.Getsid(pid); err == nil && l.trace(leader).settled() {
			found = l[leader]
		}
	}
	found.process = process
	l[pid] = found
	return found
}
