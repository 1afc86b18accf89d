package platform

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"syscall"
)

// EnvKeepAwake is 0 to keep the daemon from touching power management whatever the settings say.
const EnvKeepAwake = "OSMIA_KEEP_AWAKE"

// vigil ends on a line of input. If its input closes instead, the process that held it is gone,
// and it lasts just long enough for another to take over.
const vigil = "read -r _ || exec sleep 20"

// Awake keeps the machine from sleeping when idle. A closed lid or a chosen Sleep still works.
type Awake struct {
	input io.WriteCloser
	ended chan error
}

// StayAwake begins, with the system's program found on that environment's PATH.
func StayAwake(env []string) (*Awake, error) {
	words := append(inhibitor(), "/bin/sh", "-c", vigil)
	path, err := LookPath(env, words[0])
	if err != nil {
		return nil, err
	}
	var complaint bytes.Buffer
	command := exec.Command(path, words[1:]...)
	command.Env, command.Dir, command.Stderr = env, "/", &complaint
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	a := &Awake{ended: make(chan error, 1)}
	if a.input, err = command.StdinPipe(); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = command.Wait()
		a.ended <- fmt.Errorf("%s ended (%s): %s", words[0], command.ProcessState, strings.TrimSpace(complaint.String()))
	}()
	return a, nil
}

// Ended says why, if the machine stops being kept awake before Release.
func (a *Awake) Ended() <-chan error { return a.ended }

// Release lets the machine sleep. If this process ends without it, that follows 20 seconds later.
func (a *Awake) Release() {
	_, _ = io.WriteString(a.input, "\n")
	_ = a.input.Close()
}
