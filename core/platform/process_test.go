package platform

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAProcessIsKnownUntilItEnds(t *testing.T) {
	// A name like this one would throw off a careless reading of /proc.
	program := filepath.Join(t.TempDir(), "a) Z (b")
	if err := os.Symlink("/bin/sleep", program); err != nil {
		t.Fatal(err)
	}
	child := &exec.Cmd{Path: program, Args: []string{"sleep", "600"}, Env: []string{"LONG=" + strings.Repeat("x", 50_000), "LAST=here"}}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = child.Process.Kill(), child.Wait() }()
	process, parent, ok := Inspect(child.Process.Pid)
	pids, _ := PIDs()
	if !ok || !process.Alive() || parent != os.Getpid() || process.Group != syscall.Getpgrp() || !slices.Contains(pids, process.PID) {
		t.Fatalf("got %+v with parent %d", process, parent)
	}
	await := func(what string, done func() bool) {
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("gave up waiting for %s", what)
			}
		}
	}
	await("its arguments and environment", func() bool {
		args, environ := Invocation(process.PID)
		return slices.Equal(args, child.Args) && Getenv(environ, "LAST") == "here"
	})
	process.Signal(syscall.SIGKILL)
	await("the zombie to count as ended", func() bool { return !process.Alive() })
}

func TestPeerPID(t *testing.T) {
	path := filepath.Join(t.TempDir(), "peer.sock")
	listener, err := Listen(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	conn, err := Dial(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	if pid, err := PeerPID(conn.(*net.UnixConn)); err != nil || pid != os.Getpid() {
		t.Errorf("got %d, %v", pid, err)
	}
}
