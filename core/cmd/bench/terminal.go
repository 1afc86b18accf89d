package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"osmia/core/client"
	"osmia/core/wire"
)

// writeLog makes a build's log, of about 90 bytes a line and with some colour, in the working folder.
func (s *stage) writeLog(lines int) (size int, err error) {
	var log []byte
	for n := range lines {
		if n%4 == 0 {
			log = fmt.Appendf(log, "\x1b[32m[%d%%] Building CXX object src/module%d/CMakeFiles/module.dir/source_%d.cpp.o\x1b[0m\n", n%100, n%37, n%1250)
		} else {
			log = fmt.Appendf(log, "c++ -O2 -Wall -Iinclude -Isrc/module%d -c src/module%[1]d/source_%d.cpp -o build/source_%[2]d.o\n", n%37, n%1250)
		}
	}
	return len(log), os.WriteFile(filepath.Join(s.Dir, "build.log"), log, 0o600)
}

func terminalFlood(ctx context.Context) ([]row, error) {
	const lines = 1_120_000
	return onStage(ctx, func(s *stage) ([]row, error) {
		size, err := s.writeLog(lines)
		if err != nil {
			return nil, err
		}
		ours, tmux, bare, err := s.sit(`stty -echo; printf READY; while read round; do cat build.log; printf "DONE$round"; done`)
		if err != nil {
			return nil, err
		}
		// tmux draws only what it has time for; the other two must deliver every byte.
		flood := func(at *seat) sampler {
			round := 0
			return timed(func() error {
				round++
				done := "DONE" + strconv.Itoa(round)
				got, err := at.press(strconv.Itoa(round)+"\r", done)
				if want := size + lines + len(done); err == nil && at != tmux && got != want {
					err = fmt.Errorf("%d bytes arrived, of %d", got, want)
				}
				return err
			})
		}
		millis, err := interleave(3, flood(ours), flood(tmux), flood(bare))
		if err != nil {
			return nil, err
		}
		rate := func(i int) float64 { return float64(size) / 1000 / millis[i] }
		return []row{{
			what: "100 MB of log through term attach", ours: rate(0), baseline: rate(1), unit: "MB/s", against: "attached tmux",
			target: fmt.Sprintf("3x (a bare PTY is %.1fx)", rate(2)/rate(1)), met: rate(0) >= 3*rate(1),
		}}, nil
	})
}

func terminalEcho(ctx context.Context) ([]row, error) {
	return onStage(ctx, func(s *stage) ([]row, error) {
		ours, tmux, bare, err := s.sit(`stty raw -echo; printf READY; exec cat`)
		if err != nil {
			return nil, err
		}
		echo := func(at *seat) sampler {
			key := timed(func() error {
				_, err := at.press("Q", "Q")
				return err
			})
			return func() (float64, error) {
				// As between real keys, every process on the way has gone to sleep.
				if err := pause(ctx, 2*time.Millisecond); err != nil {
					return 0, err
				}
				millis, err := key()
				return millis * 1000, err
			}
		}
		micros, err := interleave(1000, echo(ours), echo(tmux), echo(bare))
		if err != nil {
			return nil, err
		}
		return []row{{
			what: "Keystroke echo through term attach", ours: micros[0], baseline: micros[1], unit: "µs", against: "attached tmux",
			target: fmt.Sprintf("within 3x (a bare PTY is %.1fx)", micros[2]/micros[1]), met: micros[0] <= 3*micros[1],
		}}, nil
	})
}

func terminalMemory(ctx context.Context) ([]row, error) {
	const count = 50
	return onStage(ctx, func(s *stage) ([]row, error) {
		if _, err := s.writeLog(10_000); err != nil {
			return nil, err
		}
		const script = `cat build.log; echo >>filled; exec sleep 3600`
		for range count {
			if _, err := s.open(script); err != nil {
				return nil, err
			}
			if err := s.tmuxSession(script, "-d").Run(); err != nil {
				return nil, err
			}
		}
		for filled := []byte(nil); len(filled) < 2*count; filled, _ = os.ReadFile(filepath.Join(s.Dir, "filled")) {
			if err := pause(ctx, 500*time.Millisecond); err != nil {
				return nil, err
			}
		}
		ours, tmux, err := s.servers()
		if err != nil {
			return nil, err
		}
		mib, err := interleave(1, privateMemory(ctx, ours...), privateMemory(ctx, tmux))
		if err != nil {
			return nil, err
		}
		return []row{{
			what: "50 terminals of 10,000 lines: memory", ours: mib[0], baseline: mib[1], unit: "MiB", against: "tmux's server",
			target: "no more", met: mib[0] <= mib[1],
		}}, nil
	})
}

// servers are the pids of the daemon and its holders, and of tmux's server.
func (s *stage) servers() (ours []int, tmux int, err error) {
	status, err := client.Call(s.ctx, s.Client, wire.GetStatus, wire.None{})
	if err != nil {
		return nil, 0, err
	}
	for _, process := range s.Processes() {
		if process.PID == status.PID || slices.Contains(process.Args, "holder") {
			ours = append(ours, process.PID)
		}
	}
	printed, err := s.tmux("display-message", "-p", "#{pid}").Output()
	if err == nil {
		tmux, err = strconv.Atoi(string(bytes.TrimSpace(printed)))
	}
	return ours, tmux, err
}

// privateMemory adds up, in MiB, what processes share with no other. Only Linux tells;
// elsewhere it is their resident memory, which counts the program once for each holder.
func privateMemory(ctx context.Context, pids ...int) sampler {
	return func() (mib float64, err error) {
		if runtime.GOOS != "linux" {
			usages, err := usageAfter(ctx, 0, pids...)
			for _, used := range usages {
				mib += used.mib
			}
			return mib, err
		}
		for _, pid := range pids {
			rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
			if err != nil {
				return 0, err
			}
			for line := range strings.Lines(string(rollup)) {
				if fields := strings.Fields(line); strings.HasPrefix(line, "Private_") {
					kib, _ := strconv.ParseFloat(fields[1], 64)
					mib += kib / 1024
				}
			}
		}
		return mib, nil
	}
}
