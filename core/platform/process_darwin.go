package platform

import (
	"bytes"
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB of <sys/proc.h>.
const zombie = 5

// PIDs lists every process.
func PIDs() ([]int, error) {
	all, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	var pids []int
	for i := range all {
		pids = append(pids, int(all[i].Proc.P_pid))
	}
	return pids, err
}

// Inspect returns the live process with that pid, and its parent's pid.
func Inspect(pid int) (process Process, parent int, ok bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 || info.Proc.P_stat == zombie {
		return Process{}, 0, false
	}
	return Process{PID: pid, Start: info.Proc.P_starttime.Nano(), Group: int(info.Eproc.Pgid)}, int(info.Eproc.Ppid), true
}

// Invocation returns the arguments and environment that a process began with, if they can be read.
func Invocation(pid int) (args, environ []string) {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil, nil
	}
	// The count of arguments, the program's path, padding, the arguments, the environment.
	count := int(binary.NativeEndian.Uint32(data))
	_, rest, _ := bytes.Cut(data[4:], []byte{0})
	words := splitAtNUL(bytes.TrimLeft(rest, "\x00"))
	count = min(count, len(words))
	return words[:count], words[count:]
}
