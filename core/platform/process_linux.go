package platform

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// PIDs lists every process.
func PIDs() ([]int, error) {
	entries, err := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids, err
}

// Inspect returns the live process with that pid, and its parent's pid.
func Inspect(pid int) (process Process, parent int, ok bool) {
	stat := readProc(pid, "stat")
	// The fields follow the program's name, which may itself hold spaces and brackets.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 20 {
		return Process{}, 0, false
	}
	// A process shows as a zombie once its first thread has ended, while the others still hold its files.
	if state, threads := fields[0], fields[17]; state == "X" || state == "Z" && threads == "1" {
		return Process{}, 0, false
	}
	parent, _ = strconv.Atoi(fields[1])
	group, _ := strconv.Atoi(fields[2])
	ticks, _ := strconv.ParseInt(fields[19], 10, 64)
	return Process{PID: pid, Start: bootStamp() + ticks, Group: group}, parent, true
}

// Invocation returns the arguments and environment that a process began with, if they can be read.
func Invocation(pid int) (args, environ []string) {
	return splitAtNUL(readProc(pid, "cmdline")), splitAtNUL(readProc(pid, "environ"))
}

// bootStamp tells boots apart, since each counts its ticks from zero.
var bootStamp = sync.OnceValue(func() int64 {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	stamp, _ := strconv.ParseInt(string(id[:min(5, len(id))]), 16, 64)
	return stamp << 40
})

// readProc makes a third of the system calls of os.ReadFile. Every connection to the daemon waits for it.
func readProc(pid int, name string) []byte {
	fd, err := syscall.Open("/proc/"+strconv.Itoa(pid)+"/"+name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = syscall.Close(fd) }()
	for data := make([]byte, 0, 1024); ; data = slices.Grow(data, 4*len(data)) {
		n, _ := syscall.Read(fd, data[len(data):cap(data)])
		if data = data[:len(data)+max(n, 0)]; len(data) < cap(data) {
			return data
		}
	}
}
