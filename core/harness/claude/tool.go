package claude

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

const (
	askTool       = "AskUserQuestion"
	startPlanTool = "EnterPlanMode"
	planTool      = "ExitPlanMode"
)

// bookkeeping tools touch nothing outside Claude Code.
var bookkeeping = []string{
	"ListAgents", "TaskCreate", "TaskGet", "TaskList", "TaskOutput", "TaskStop", "TaskUpdate",
	"ToolSearch", startPlanTool, "ReportFindings",
}

// call describes one of Claude Code's tool calls in neutral terms.
func (d *driver) call(name string, input object) harness.Call {
	text := func(field string) string {
		value, _ := input[field].(string)
		return value
	}
	c := harness.Call{Kind: wire.ToolOther, Name: name, Dir: d.Dir, Subjects: []string{name}}
	path := cmp.Or(text("file_path"), text("notebook_path"), text("path"), d.Dir)
	switch {
	case name == "Bash" || name == "Monitor" && text("command") != "":
		c.Kind, c.Summary, c.Input, c.Subjects = wire.ToolShell, text("command"), text("command"), []string{text("command")}
	case name == "Read":
		c.Kind, c.Summary, c.Input, c.Subjects = wire.ToolRead, "Read "+d.relative(path), path, []string{path}
	case name == "Grep" || name == "Glob":
		c.Kind, c.Summary, c.Subjects = wire.ToolRead, "Search for "+text("pattern"), []string{path}
		// Claude Code starts an absolute pattern from its own root, whatever the path.
		if name == "Glob" && filepath.IsAbs(text("pattern")) {
			c.Subjects = []string{text("pattern")}
		}
	case name == "Edit" || name == "NotebookEdit":
		c.Kind, c.Summary, c.Subjects = wire.ToolEdit, "Edit "+d.relative(path), []string{path}
		c.Input = harness.Change(text("old_string"), text("new_string")+text("new_source"))
	case name == "Write":
		c.Kind, c.Summary, c.Subjects = wire.ToolEdit, "Write "+d.relative(path), []string{path}
		c.Input = harness.Change("", text("content"))
	case name == "WebFetch":
		c.Kind, c.Summary, c.Subjects = wire.ToolFetch, "Fetch "+text("url"), []string{text("url")}
		if address, err := url.Parse(text("url")); err == nil && address.Host != "" {
			c.Subjects = []string{strings.ToLower(address.Hostname())}
		}
	case name == "WebSearch":
		c.Kind, c.Summary = wire.ToolFetch, "Search the web for "+text("query")
	case strings.HasPrefix(name, "mcp__"):
		server, tool, _ := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
		c.Kind, c.Summary, c.Harmless = wire.ToolMCP, server+": "+strings.ReplaceAll(tool, "_", " "), slices.Contains(d.Own, name)
	case name == "SandboxNetworkAccess":
		c.Kind, c.Summary, c.Subjects = wire.ToolFetch, "Let a command reach "+text("host"), []string{strings.ToLower(text("host"))}
	case name == "Agent" || name == "Task":
		// Its own calls come to the gate one by one.
		c.Kind, c.Summary, c.Input, c.Harmless = wire.ToolAgent, cmp.Or(text("description"), "Subagent"), text("prompt"), true
	case name == "TodoWrite":
		c.Summary, c.Harmless = "Update the to-do list", true
	case name == askTool:
		c.Summary, c.Harmless = "Ask a question", true
	case name == planTool:
		c.Summary, c.Input, c.Harmless = "Propose a plan", text("plan"), true
	default:
		c.Summary, c.Harmless = name, slices.Contains(bookkeeping, name)
		if about := cmp.Or(text("description"), text("skill")); about != "" {
			c.Summary += ": " + about
		}
	}
	if c.Input == "" {
		c.Input = harness.Fields(input)
	}
	return c
}

// Claude Code's own notes, within its configuration folder.
var (
	planFile   = regexp.MustCompile(`^plans/[^/]+\.md$`)
	memoryFile = regexp.MustCompile(`^projects/[^/]+/memory/.+\.md$`)
)

// preview describes the call that a PreToolUse hook reports. What it vouches for is safe to be wrong
// about: a preview is at best left to Claude Code, which asks about any other file or unconfined command.
func (d *driver) preview(hook hookInput) harness.Call {
	c := d.call(hook.Tool, hook.Input)
	if c.Kind == wire.ToolEdit || c.Kind == wire.ToolRead {
		// The transcript is CONFIG/projects/NAME/ID.jsonl.
		inside, _ := filepath.Rel(filepath.Join(hook.Transcript, "../../.."), c.Subjects[0])
		c.Harmless = memoryFile.MatchString(inside) || hook.Mode == "plan" && planFile.MatchString(inside)
	}
	escapes := hook.Input["dangerouslyDisableSandbox"]
	c.Sandboxed = d.Confined && hook.Tool == "Bash" && (escapes == nil || escapes == false)
	return c
}

func (d *driver) relative(path string) string {
	if inside, err := filepath.Rel(d.Dir, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}
