package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"osmia/core/harness"
	"osmia/core/wire"
)

// bookkeeping tools touch nothing outside Codex. A subagent's own calls come to the gate one by one.
var bookkeeping = []string{
	"update_plan", "request_user_input", "request_user_input_async", "get_goal", "create_goal", "update_goal", "tool_search",
	"wait_agent", "send_input", "send_message", "followup_task", "interrupt_agent", "list_agents", "close_agent", "resume_agent",
	"sleep", "curr_time", "wait", "list_mcp_resources", "list_mcp_resource_templates",
}

// namespaces are what the hook finds run together with the name of a built-in tool.
var namespaces = []string{"collaboration", "multi_agent_v1", "clock"}

// hookedCall describes a call as the hook sees it.
func (d *driver) hookedCall(tool string, input object, dir string) harness.Call {
	text := func(field string) string {
		value, _ := input[field].(string)
		return value
	}
	for _, namespace := range namespaces {
		tool = strings.TrimPrefix(tool, namespace)
	}
	c := harness.Call{Kind: wire.ToolOther, Name: tool, Summary: tool, Input: harness.Fields(input), Subjects: []string{tool}, Dir: dir}
	switch {
	case tool == "Bash":
		return shellCall(text("command"), dir)
	case tool == "apply_patch":
		return d.editCall(parsePatch(text("command")), dir)
	case tool == "view_image":
		c.Kind, c.Summary, c.Input, c.Subjects = wire.ToolRead, "Look at "+d.relative(text("path")), text("path"), []string{text("path")}
	case tool == "spawn_agent":
		// Models that name their tasks encrypt the message.
		c.Kind, c.Input, c.Harmless = wire.ToolAgent, cmp.Or(text("task_name"), text("message")), true
		c.Summary = "Subagent: " + c.Input
	case strings.HasPrefix(tool, "mcp__"):
		server, own, _ := strings.Cut(strings.TrimPrefix(tool, "mcp__"), "__")
		return d.mcpCall(server, own, input)
	default:
		c.Harmless = slices.Contains(bookkeeping, tool)
	}
	return c
}

// itemCall describes a call as Codex reports it.
func (d *driver) itemCall(it *item) (c harness.Call, isCall bool) {
	switch it.Type {
	case "commandExecution":
		return shellCall(unwrap(it.Command), it.Cwd), true
	case "fileChange":
		for i, ch := range it.Changes {
			switch ch.Kind.Type {
			case "add":
				it.Changes[i].Diff = harness.Change("", ch.Diff)
			case "delete":
				it.Changes[i].Diff = harness.Change(ch.Diff, "")
			}
		}
		return d.editCall(it.Changes, ""), true
	case "mcpToolCall":
		return d.mcpCall(it.Server, it.Tool, it.Arguments), true
	case "webSearch":
		return harness.Call{Kind: wire.ToolFetch, Name: "web_search", Summary: "Search the web for " + it.Query, Input: it.Query}, true
	case "imageGeneration":
		return harness.Call{Kind: wire.ToolOther, Name: "image_generation", Summary: "Make an image"}, true
	}
	return c, false
}

func shellCall(command, dir string) harness.Call {
	return harness.Call{Kind: wire.ToolShell, Name: "exec_command", Summary: command, Input: command, Subjects: []string{command}, Dir: dir}
}

// unwrap takes the script out of `/bin/bash -lc SCRIPT`. The model chooses the shell, so any other stays in view.
func unwrap(command string) string {
	words, err := shell.Fields(command, func(string) string { return "" })
	if err != nil || len(words) != 3 || words[1] != "-lc" && words[1] != "-c" {
		return command
	}
	dir, program := filepath.Split(words[0])
	if slices.Contains([]string{"/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"}, dir) && slices.Contains([]string{"sh", "bash", "zsh"}, program) {
		return words[2]
	}
	return command
}

func (d *driver) mcpCall(server, tool string, input object) harness.Call {
	full := "mcp__" + server + "__" + tool
	return harness.Call{
		Kind: wire.ToolMCP, Name: full, Summary: server + ": " + strings.ReplaceAll(tool, "_", " "), Input: harness.Fields(input),
		Subjects: []string{full}, Harmless: server == d.Launch.Tools.Name && slices.Contains(d.Launch.Tools.Tools, tool),
	}
}

// editCall describes changes whose Diff is marked lines.
func (d *driver) editCall(changes []change, dir string) harness.Call {
	c := harness.Call{Kind: wire.ToolEdit, Name: "apply_patch", Dir: dir}
	var titles []string
	var input strings.Builder
	for _, ch := range changes {
		title := cmp.Or(map[string]string{"add": "Write ", "delete": "Delete "}[ch.Kind.Type], "Edit ") + d.relative(ch.Path)
		c.Subjects = append(c.Subjects, ch.Path)
		if to := ch.Kind.MovePath; to != "" {
			title, c.Subjects = "Move "+d.relative(ch.Path)+" to "+d.relative(to), append(c.Subjects, to)
		}
		if titles = append(titles, title); len(changes) > 1 {
			input.WriteString("@@ " + title + " @@\n")
		}
		input.WriteString(ch.Diff)
	}
	c.Summary, c.Input = strings.Join(titles, ", "), input.String()
	switch {
	case len(changes) == 0:
		c.Kind, c.Summary, c.Subjects = wire.ToolOther, "Apply a patch that names no file", []string{c.Name}
	case len(changes) > 3:
		c.Summary = fmt.Sprintf("%s and %d more files", titles[0], len(changes)-1)
	}
	return c
}

// parsePatch reads the input of apply_patch. Codex trims a header line, so any line that could be one counts as one.
func parsePatch(patch string) (changes []change) {
	var diffs [][]string
	for line := range strings.Lines(patch) {
		header, isHeader := strings.CutPrefix(strings.TrimSpace(line), "*** ")
		verb, path, _ := strings.Cut(header, ": ")
		last := len(changes) - 1
		switch {
		case isHeader && (verb == "Add File" || verb == "Update File" || verb == "Delete File"):
			ch := change{Path: path}
			ch.Kind.Type = strings.ToLower(strings.TrimSuffix(verb, " File"))
			changes, diffs = append(changes, ch), append(diffs, nil)
		case last < 0:
		case isHeader && verb == "Move to" && changes[last].Kind.MovePath == "":
			changes[last].Kind.MovePath = path
		case !strings.HasPrefix(line, "*** "):
			diffs[last] = append(diffs[last], line)
		}
	}
	for i := range changes {
		changes[i].Diff = strings.Join(diffs[i], "")
	}
	return changes
}

func (d *driver) relative(path string) string {
	if inside, err := filepath.Rel(d.Launch.Folders[0], path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}
