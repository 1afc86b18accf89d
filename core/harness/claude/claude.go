// Package claude drives Claude Code over its stream-json protocol. Its TUI has no
// protocol, so there a bridge makes one from the transcript, the status file and hooks.
package claude

import (
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

const (
	name    = "claude"
	install = "npm install -g @anthropic-ai/claude-code"
	signIn  = "claude auth login"
)

// Harness describes Claude Code.
func Harness() harness.Harness {
	return harness.Harness{
		HarnessKind: wire.HarnessKind{Name: name, Label: "Claude Code", Sight: wire.SeesAll, TerminalSight: wire.SeesAll, Can: wire.Abilities{
			Steer: true, Fork: true, Plan: true, Questions: true, Todos: true, Subagents: true, Images: true, Compact: true, Fast: true,
			Goal: true, Models: true, Context: true, Cost: true, Quota: true, Tools: true, Jobs: true, Terminal: true,
		}},
		Program:         "claude",
		Install:         install,
		Oldest:          "2.1.328",
		AsksToLeavePlan: true,
		Seals:           true,
		Command:         commandLine,
		NewDriver:       func() harness.Driver { return &driver{} },
		Inspect:         inspect,
		Bridge:          runBridge,
		Archive:         &harness.Archive{List: listSaved, Replay: replay},
	}
}

// environment has it schedule through Osmia, and keep its to-dos with the tool that restates the whole list.
func environment(launch harness.Launch) []string {
	if launch.Job {
		// A job's prompt quotes other people, and an @path there would attach that file.
		return []string{"CLAUDE_CODE_DISABLE_FILE_MENTIONS=1", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_DISABLE_ADVISOR_TOOL=1"}
	}
	return []string{"CLAUDE_CODE_DISABLE_CRON=1", "CLAUDE_CODE_ENABLE_TODO_TOOLS=1", "CLAUDE_CODE_ENABLE_TASKS=0"}
}

func commandLine(launch harness.Launch) (args, env []string) {
	if launch.Screen != "" {
		return []string{launch.Osmia, "bridge", name, "follow", hookSocket(launch), launch.Screen, launch.Program, launch.Session, launch.ForkAt}, nil
	}
	args = slices.Concat([]string{launch.Osmia, "bridge", name, "chat"}, sessionCommand(launch), resume(launch.Session, launch.ForkAt))
	return append(args,
		"-p", "--input-format=stream-json", "--output-format=stream-json", "--verbose", "--include-partial-messages", "--permission-prompt-tool=stdio",
		"--permission-mode=default",
	), environment(launch)
}

// sessionCommand is what the command lines of the chat and the TUI share.
func sessionCommand(launch harness.Launch) []string {
	args := sealed(launch)
	if launch.Model != "" {
		args = append(args, "--model="+launch.Model)
	}
	if launch.Job {
		return append(args, "--tools=", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
			"--no-chrome", "--system-prompt="+launch.Instructions())
	}
	// It would keep its timers in its own memory.
	args = append(args, "--disallowedTools=ScheduleWakeup")
	if tools := launch.Tools; len(tools.Command) > 0 {
		args = append(args, "--mcp-config="+encode(object{"mcpServers": servers(tools)}))
	}
	for _, folder := range launch.Folders[1:] {
		args = append(args, "--add-dir="+folder)
	}
	return args
}

// servers leaves the server to inherit its variables: a command line is public.
func servers(tools harness.ToolServer) object {
	return object{tools.Name: object{"command": tools.Command[0], "args": tools.Command[1:], "alwaysLoad": true}}
}

func resume(session, forkAt string) (args []string) {
	if session != "" {
		args = append(args, "--resume="+session)
	}
	if forkAt != "" {
		args = append(args, "--fork-session", "--resume-session-at="+forkAt)
	}
	return args
}

func encode(value object) string { return strings.TrimSpace(string(harness.WriteJSON(value).Line)) }
