package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/creack/pty"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

const terminalCols, terminalRows = 200, 50

// stage runs the same scripts in Osmia's terminals and in a tmux server of its own.
type stage struct {
	*testbed.Profile
	ctx      context.Context
	tmuxPath string
	thread   string
	seats    []*seat
}

func onStage(ctx context.Context, run func(*stage) ([]row, error)) ([]row, error) {
	tmuxPath, err := exec.LookPath("tmux")
	if err != nil {
		return nil, fmt.Errorf("the baseline needs tmux (%w); install it", err)
	}
	return inProfile(func(p *testbed.Profile) ([]row, error) {
		if err := os.WriteFile(filepath.Join(p.User, "tmux.conf"), []byte("set -g history-limit 10000\nset -g status off\n"), 0o600); err != nil {
			return nil, err
		}
		if err := p.Client.Start(ctx, client.StartOptions{}); err != nil {
			return nil, err
		}
		thread, err := client.Call(ctx, p.Client, wire.CreateThread, wire.NewThread{Dir: p.Dir, Harness: "demo"})
		if err != nil {
			return nil, err
		}
		s := &stage{Profile: p, ctx: ctx, tmuxPath: tmuxPath, thread: thread.ID}
		defer s.clear()
		return run(s)
	})
}

func (s *stage) clear() {
	for _, seat := range s.seats {
		_, _, _ = seat.pty.Close(), seat.command.Process.Kill(), seat.command.Wait()
	}
	s.ctx = context.WithoutCancel(s.ctx)
	_ = s.tmux("kill-server").Run()
}

func (s *stage) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.ctx, program, args...)
	command.Env, command.Dir = append([]string{"TERM=xterm-256color"}, s.Env...), s.Dir
	return command
}

func (s *stage) tmux(args ...string) *exec.Cmd {
	return s.command(s.tmuxPath, append([]string{"-S", "tmux.sock", "-f", filepath.Join(s.User, "tmux.conf")}, args...)...)
}

func (s *stage) tmuxSession(script string, flags ...string) *exec.Cmd {
	args := append([]string{"new-session", "-x", strconv.Itoa(terminalCols), "-y", strconv.Itoa(terminalRows)}, flags...)
	return s.tmux(append(args, "/bin/sh", "-c", script)...)
}

func (s *stage) open(script string) (wire.Terminal, error) {
	return client.Call(s.ctx, s.Client, wire.OpenTerminal, wire.NewTerminal{
		ThreadRef: wire.ThreadRef{Thread: s.thread}, Command: []string{"/bin/sh", "-c", script}, Cols: terminalCols, Rows: terminalRows,
	})
}

// sit runs a script through `term attach`, through tmux and on a bare PTY, until each has printed READY.
func (s *stage) sit(script string) (ours, tmux, bare *seat, err error) {
	terminal, err := s.open(script)
	if err != nil {
		return nil, nil, nil, err
	}
	for _, command := range []*exec.Cmd{s.command(s.Binary, "term", "attach", terminal.ID), s.tmuxSession(script), s.command("/bin/sh", "-c", script)} {
		master, err := pty.StartWithSize(command, &pty.Winsize{Cols: terminalCols, Rows: terminalRows})
		if err != nil {
			return nil, nil, nil, err
		}
		seated := &seat{command: command, pty: master, buffer: make([]byte, 64<<10)}
		s.seats = append(s.seats, seated)
		if _, err := seated.press("", "READY"); err != nil {
			return nil, nil, nil, err
		}
	}
	return s.seats[0], s.seats[1], s.seats[2], nil
}

// seat is a user's terminal that draws nothing.
type seat struct {
	command *exec.Cmd
	pty     *os.File
	buffer  []byte
}

// press types keys, and returns how many bytes came up to the end of a word.
func (s *seat) press(keys, word string) (total int, err error) {
	if _, err := s.pty.WriteString(keys); err != nil {
		return 0, err
	}
	for kept := 0; ; {
		n, err := s.pty.Read(s.buffer[kept:])
		if err != nil {
			return 0, fmt.Errorf("waiting for %s from %s: %w", word, s.command.Path, err)
		}
		seen := s.buffer[:kept+n]
		if at := bytes.Index(seen, []byte(word)); at >= 0 {
			return total + at + len(word) - kept, nil
		}
		total += n
		kept = copy(s.buffer, seen[max(0, len(seen)-len(word)):])
	}
}
