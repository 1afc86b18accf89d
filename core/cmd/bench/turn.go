package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"osmia/core/testbed"
)

const (
	turnRounds = 40
	turnPrompt = "!say The tests pass."
	turnReply  = "The tests pass."
	// turnAllowance is what Osmia may add to a turn, in milliseconds, on top of two disk syncs.
	turnAllowance = 20
)

// warmTurn times a turn of Claude Code through `send --wait`, against a second Claude Code on a pair of pipes.
func warmTurn(ctx context.Context) ([]row, error) {
	return inProfile(func(p *testbed.Profile) ([]row, error) {
		if _, err := p.Output(ctx, "thread", "new", "--dir", p.Dir, "--harness", "claude", "--title", "warm"); err != nil {
			return nil, err
		}
		bare, err := startBareClaude(ctx, p)
		if err != nil {
			return nil, err
		}
		defer bare.stop()
		probe, err := os.Create(p.Home.State("sync-probe"))
		if err != nil {
			return nil, err
		}
		defer func() { _ = probe.Close() }()

		medians, err := interleave(turnRounds,
			timed(osmia(ctx, p, "send", "warm", turnPrompt, "--wait")),
			timed(bare.turn),
			timed(func() error {
				_, err := probe.Write(make([]byte, 4096))
				return errors.Join(err, probe.Sync())
			}))
		if err != nil {
			return nil, err
		}
		extra, sync := medians[0]-medians[1], medians[2]
		return []row{{
			what: "A warm turn through send --wait", ours: medians[0], baseline: medians[1], unit: "ms", against: "bare Claude Code",
			target: fmt.Sprintf("at most %d ms more, plus two disk syncs of %.2f ms (it is %.1f ms more)", turnAllowance, sync, extra),
			met:    extra <= turnAllowance+2*sync,
		}}, nil
	})
}

// bareClaude is Claude Code with nothing between it and its caller.
type bareClaude struct {
	command *exec.Cmd
	in      *json.Encoder
	out     *json.Decoder
}

func startBareClaude(ctx context.Context, p *testbed.Profile) (*bareClaude, error) {
	claude, err := testbed.Claude()
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, claude, "-p", "--input-format", "stream-json", "--output-format", "stream-json",
		"--verbose", "--include-partial-messages", "--permission-prompt-tool", "stdio", "--permission-mode", "default")
	command.Dir, command.Env = p.Dir, slices.Concat(p.Env, p.ClaudeEnv())
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &bareClaude{command, json.NewEncoder(stdin), json.NewDecoder(stdout)}, command.Start()
}

func (c *bareClaude) turn() error {
	if err := c.in.Encode(map[string]any{"type": "user", "message": map[string]string{"role": "user", "content": turnPrompt}}); err != nil {
		return err
	}
	var message struct{ Type, Result string }
	for message.Type != "result" {
		if err := c.out.Decode(&message); err != nil {
			return fmt.Errorf("reading from Claude Code: %w", err)
		}
	}
	if message.Result != turnReply {
		return fmt.Errorf("the bare Claude Code answered %q", message.Result)
	}
	return nil
}

func (c *bareClaude) stop() {
	_ = c.command.Process.Kill()
	_ = c.command.Wait()
}
