package platform

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// maxShellOutput bounds what a profile that prints without end can cost.
	maxShellOutput = 16 << 20
	// shellDrain is how long to read on after the shell has ended, when something that it started holds the pipe.
	shellDrain = 2 * time.Second
)

// Shell is the user's shell: $SHELL, which logins and launchd both set, or else the system's default.
func Shell() string {
	if runtime.GOOS == "darwin" {
		return cmp.Or(os.Getenv("SHELL"), "/bin/zsh")
	}
	return cmp.Or(os.Getenv("SHELL"), "/bin/sh")
}

// shellEnviron runs shell as an interactive login and returns what its children would get.
func shellEnviron(ctx context.Context, shell string, limit time.Duration) ([]string, error) {
	output, outputEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Close() }()

	// One plain command means the same in bash, zsh, fish and nushell, and leaves
	// their prompt hooks no gap between the markers to print into.
	marker := rand.Text()
	ctx, cancel := context.WithTimeout(ctx, limit)
	command := exec.CommandContext(ctx, shell, "-l", "-i", "-c",
		fmt.Sprintf("/bin/sh -c 'printf %[1]s; /usr/bin/env -0; printf %[1]s'", marker))
	command.Dir = os.Getenv("HOME")
	command.Stdout = outputEnd
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	err = command.Start()
	_ = outputEnd.Close()
	if err != nil {
		cancel()
		return nil, err
	}
	ended := make(chan error, 1)
	go func() {
		defer cancel()
		ended <- command.Wait()
		_ = output.SetReadDeadline(time.Now().Add(shellDrain))
	}()

	if listing, ok := readBetween(io.LimitReader(output, maxShellOutput), []byte(marker)); ok {
		return parseEnviron(listing), nil
	}
	_ = output.Close()
	err = <-ended
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, fmt.Errorf("it took more than %v", limit)
	}
	return nil, cmp.Or(err, errors.New("it ended without running a command"))
}

// readBetween returns what lies between the first two markers, without waiting for the end of r.
func readBetween(r io.Reader, marker []byte) ([]byte, bool) {
	var seen []byte
	chunk := make([]byte, 64<<10)
	for {
		n, err := r.Read(chunk)
		seen = append(seen, chunk[:n]...)
		if parts := bytes.SplitN(seen, marker, 3); len(parts) == 3 {
			return parts[1], true
		}
		if err != nil {
			return nil, false
		}
	}
}

// parseEnviron reads the output of `env -0`, less what describes only that one shell.
func parseEnviron(listing []byte) []string {
	return slices.DeleteFunc(strings.Split(string(listing), "\x00"), func(entry string) bool {
		name, _, ok := strings.Cut(entry, "=")
		return !ok || slices.Contains([]string{"", "_", "PWD", "OLDPWD", "SHLVL"}, name)
	})
}
