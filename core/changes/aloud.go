package changes

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"osmia/core/platform"
)

const (
	// outputBytes is how much of the end of a command's output is kept.
	outputBytes = 8 << 10
	// floodBytes is how much of the disk an output may take before it is emptied.
	floodBytes = 64 << 20
)

func (k checkout) aloud(ctx context.Context, args ...string) (string, error) {
	return k.runAloud(ctx, k.Command(ctx, args...), "")
}

// runAloud runs a command that the owner should hear: it returns the end of all that it and its hooks printed, as plain text.
// It gives the command files, since a pipe would break with the daemon and end git at its next word, half way through a merge.
func (k checkout) runAloud(ctx context.Context, command *exec.Cmd, input string) (string, error) {
	in, err := namelessFile(input)
	if err != nil {
		return err.Error(), err
	}
	defer func() { _ = in.Close() }()
	out, err := namelessFile("")
	if err != nil {
		return err.Error(), err
	}
	defer func() { _ = out.Close() }()
	command.Stdin, command.Stdout, command.Stderr = in, out, out
	if err := command.Start(); err != nil {
		return err.Error(), err
	}
	if k.errand != nil {
		k.errand.Process, _, _ = platform.Inspect(command.Process.Pid)
		if err := k.errand.save(); err != nil {
			slog.Warn("noting a running git", "error", err)
		}
	}
	err = awaitWithin(command, out)
	end := make([]byte, outputBytes)
	n, _ := out.ReadAt(end, max(0, sizeOf(out)-outputBytes))
	said := strings.TrimSpace(ansi.Strip(strings.ToValidUTF8(string(end[:n]), "")))
	if err != nil && ctx.Err() != nil {
		said += "\nIt did not finish in time, and was stopped."
	}
	return said, err
}

// awaitWithin waits for a command, and keeps a hook that prints without end from filling the disk.
func awaitWithin(command *exec.Cmd, output *os.File) error {
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case err := <-ended:
			return err
		case <-time.After(time.Second):
			if sizeOf(output) > floodBytes {
				_ = output.Truncate(0)
				_, _ = output.Seek(0, io.SeekStart)
			}
		}
	}
}

func sizeOf(file *os.File) int64 {
	info, err := file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

// namelessFile holds a text until the last process that has it open ends.
func namelessFile(text string) (*os.File, error) {
	file, err := os.CreateTemp("", "osmia-git")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteAt([]byte(text), 0)
	if err = errors.Join(err, os.Remove(file.Name())); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
