package holder

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// ready is a new holder's report that its child runs. Any other says why not.
const ready = "ready"

// Spec is what a holder runs. It travels on a pipe, since Env holds secrets.
type Spec struct {
	// Command begins with an absolute path.
	Command []string
	Dir     string
	Env     []string
	// Terminal, if set, puts the child on a PTY of that size instead of pipes.
	Terminal *Size
	// Tethered ends the child when its client goes, so that it does not outlive a daemon's crash.
	Tethered bool
}

// Start makes dir and starts a holder there, in a session of its own.
// It returns once the child runs and the holder listens.
func Start(ctx context.Context, executable, dir string, spec Spec) error {
	if len(spec.Command) == 0 || !filepath.IsAbs(spec.Command[0]) {
		return fmt.Errorf("cannot run %q: a holder needs the program's absolute path", spec.Command)
	}
	// A child that cannot enter its folder would blame its program.
	if _, err := os.Stat(spec.Dir); spec.Dir != "" && err != nil {
		return fmt.Errorf("cannot enter the working folder: %w", err)
	}
	if _, err := os.Stat(filepath.Join(dir, originFile)); err == nil {
		return fmt.Errorf("%s has had a holder already", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	report, err := spawn(executable, dir, spec)
	if err != nil {
		return fmt.Errorf("starting a holder: %w", err)
	}
	defer func() { _ = report.Close() }()
	defer context.AfterFunc(ctx, func() { _ = report.Close() })()
	word, _ := io.ReadAll(report)
	switch {
	case string(word) == ready:
		return nil
	case ctx.Err() != nil:
		return errors.Join(ctx.Err(), Reap(dir))
	case len(word) == 0:
		return errors.Join(fmt.Errorf("starting: %w", ErrGone), Reap(dir))
	default:
		return fmt.Errorf("cannot start %s: %s", filepath.Base(spec.Command[0]), word)
	}
}

func spawn(executable, dir string, spec Spec) (*os.File, error) {
	input, err := json.Marshal(spec)
	if err != nil {
		return nil, err
	}
	report, reportEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = reportEnd.Close() }()
	command := exec.Command(executable, "holder", dir)
	// One processor is plenty for copying bytes, and a holder's heap is too small to need slack.
	command.Env = []string{EnvHolder + "=" + dir, "GOMAXPROCS=1", "GOGC=25"}
	command.Dir = "/"
	command.Stdin = bytes.NewReader(input)
	command.ExtraFiles = []*os.File{reportEnd}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		_ = report.Close()
		return nil, err
	}
	go func() { _ = command.Wait() }()
	return report, nil
}

// ChildPID is the pid that the child of dir's holder has, or had.
func ChildPID(dir string) (int, error) {
	var began origin
	err := readJSON(dir, originFile, &began)
	return began.Child.PID, err
}
