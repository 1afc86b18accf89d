package demo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/coder/acp-go-sdk"

	"osmia/core/wire"
)

var (
	// errTool wraps the failure of a tool, which has been reported and need not end the turn.
	errTool   = errors.New("the tool failed")
	errDenied = errors.New("permission was denied")
)

const allowOption acp.PermissionOptionId = "allow"

// tool is one call: how it is announced, and what it does.
type tool struct {
	name, title string
	kind        acp.ToolKind
	input       map[string]string
	locations   []acp.ToolCallLocation
	content     []acp.ToolCallContent
	asks        bool
	do          func(context.Context) (string, error)
}

func (t *turn) shellTool(line string) tool {
	return tool{
		name: "shell", title: line, kind: acp.ToolKindExecute, input: map[string]string{"command": line}, asks: true,
		do: func(ctx context.Context) (string, error) {
			command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
			command.Dir = t.session.dir
			command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
			// A server that the command left running may hold its output open.
			command.WaitDelay = time.Second
			output, err := command.CombinedOutput()
			if errors.Is(err, exec.ErrWaitDelay) {
				err = nil
			}
			return string(output), err
		},
	}
}

func (t *turn) readTool(name string) tool {
	path := t.session.path(name)
	return tool{
		name: "read", title: "Read " + name, kind: acp.ToolKindRead,
		input: map[string]string{"path": path}, locations: []acp.ToolCallLocation{{Path: path}},
		do: func(context.Context) (string, error) {
			text, err := os.ReadFile(path)
			return string(text), err
		},
	}
}

func (t *turn) writeTool(name, text string) tool {
	path := t.session.path(name)
	diff := acp.ToolDiffContent(path, text)
	if old, err := os.ReadFile(path); err == nil {
		diff = acp.ToolDiffContent(path, text, string(old))
	}
	return tool{
		name: "write", title: "Edit " + name, kind: acp.ToolKindEdit, asks: true,
		input: map[string]string{"path": path}, locations: []acp.ToolCallLocation{{Path: path}},
		content: []acp.ToolCallContent{diff},
		do: func(context.Context) (string, error) {
			if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
				return "", err
			}
			return "", os.WriteFile(path, []byte(text), 0o600)
		},
	}
}

func (t *turn) callbackTool(when, prompt string) tool {
	input := map[string]string{"when": when, "prompt": prompt}
	return tool{
		name: wire.CallbackTool, title: "Schedule a callback " + when, kind: acp.ToolKindOther, input: input,
		do: func(ctx context.Context) (string, error) {
			return t.session.callTool(ctx, wire.CallbackTool, input)
		},
	}
}

func (t *turn) mcpTool(name, arguments string) tool {
	return tool{
		name: name, title: strings.ReplaceAll(name, "_", " "), kind: acp.ToolKindOther, input: map[string]string{"arguments": arguments},
		do: func(ctx context.Context) (string, error) {
			return t.session.callTool(ctx, name, json.RawMessage(arguments))
		},
	}
}

func bigTool(size int) tool {
	return tool{
		name: "big", title: fmt.Sprintf("Print %d bytes", size), kind: acp.ToolKindOther, input: map[string]string{},
		do: func(context.Context) (string, error) { return strings.Repeat("x", size), nil },
	}
}

// use announces a call, asks if it must, does it and reports the result.
func (t *turn) use(ctx context.Context, call tool) error {
	id := acp.ToolCallId(rand.Text())
	err := t.update(ctx, acp.StartToolCall(id, call.title, acp.WithStartName(call.name), acp.WithStartKind(call.kind),
		acp.WithStartStatus(acp.ToolCallStatusPending), acp.WithStartRawInput(call.input),
		acp.WithStartLocations(call.locations), acp.WithStartContent(call.content)))
	if err != nil {
		return err
	}
	var output string
	if call.kind == acp.ToolKindEdit && t.session.planning() {
		err = errors.New("nothing is edited in plan mode")
	} else if call.asks {
		err = t.ask(ctx, id, call)
	}
	if err == nil {
		output, err = call.do(ctx)
	}
	if ctx.Err() != nil || errors.Is(err, context.Canceled) {
		return context.Canceled
	}

	status, content := acp.ToolCallStatusCompleted, call.content
	if err != nil {
		status, output, err = acp.ToolCallStatusFailed, output+err.Error(), fmt.Errorf("%w: %w", errTool, err)
	}
	if output != "" {
		content = append(content, acp.ToolContent(acp.TextBlock(output)))
	}
	if lost := t.update(ctx, acp.UpdateToolCall(id, acp.WithUpdateStatus(status), acp.WithUpdateContent(content))); lost != nil {
		return lost
	}
	return err
}

func (t *turn) ask(ctx context.Context, id acp.ToolCallId, call tool) error {
	input, err := json.Marshal(call.input)
	if err != nil {
		return err
	}
	response, err := t.agent.conn.RequestPermission(ctx, acp.RequestPermissionRequest{
		SessionId: t.session.id,
		ToolCall: acp.ToolCallUpdate{
			ToolCallId: id, Name: acp.PatchSet(call.name), Title: acp.PatchSet(call.title), Kind: acp.PatchSet(call.kind),
			RawInput: acp.PatchSet[json.RawMessage](input), Locations: acp.PatchSet(call.locations), Content: acp.PatchSet(call.content),
		},
		Options: []acp.PermissionOption{
			{OptionId: allowOption, Name: "Allow", Kind: acp.PermissionOptionKindAllowOnce},
			{OptionId: "deny", Name: "Deny", Kind: acp.PermissionOptionKindRejectOnce},
		},
	})
	switch {
	case err != nil:
		return err
	case response.Outcome.Selected == nil:
		return context.Canceled
	case response.Outcome.Selected.OptionId != allowOption:
		return errDenied
	}
	return nil
}
