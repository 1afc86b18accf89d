package opencode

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

// bookkeeping tools touch nothing outside OpenCode.
var bookkeeping = []string{"todowrite", "question", "skill", "plan_exit", "invalid"}

var (
	patchedFile = regexp.MustCompile(`^\*\*\* (?:Add File|Update File|Delete File|Move to):(?s:(.*))`)
	// OpenCode replaces these in an MCP server's name to make the prefix of its tools.
	unsafeInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)
)

// call describes one of OpenCode's tool calls in neutral terms.
func (d *driver) call(name string, input object, dir string) harness.Call {
	text := func(field string) string {
		value, _ := input[field].(string)
		return value
	}
	c := harness.Call{Kind: wire.ToolOther, Name: name, Dir: dir, Subjects: []string{name}}
	switch path := absolute(dir, text("filePath")); name {
	case "bash":
		c.Kind, c.Summary, c.Input, c.Subjects = wire.ToolShell, text("command"), text("command"), []string{text("command")}
		c.Dir = absolute(dir, text("workdir"))
	case "read", "lsp":
		c.Kind, c.Summary, c.Input, c.Subjects = wire.ToolRead, "Read "+relative(dir, path), path, []string{path}
	case "grep", "glob":
		c.Kind, c.Summary, c.Subjects = wire.ToolRead, "Search for "+text("pattern"), []string{absolute(dir, text("path"))}
	case "edit":
		c.Kind, c.Summary, c.Subjects = wire.ToolEdit, "Edit "+relative(dir, path), []string{path}
		c.Input = harness.Change(text("oldString"), text("newString"))
	case "write":
		c.Kind, c.Summary, c.Subjects = wire.ToolEdit, "Write "+relative(dir, path), []string{path}
		c.Input = harness.Change("", text("content"))
	case "apply_patch":
		describePatch(&c, text("patchText"))
	case "webfetch":
		c.Kind, c.Summary, c.Subjects = wire.ToolFetch, "Fetch "+text("url"), []string{text("url")}
		if address, err := url.Parse(text("url")); err == nil && address.Host != "" {
			c.Subjects = []string{strings.ToLower(address.Hostname())}
		}
	case "websearch":
		c.Kind, c.Summary = wire.ToolFetch, "Search the web for "+text("query")
	case "task":
		// A subagent's own calls come to the gate one by one.
		c.Kind, c.Summary, c.Input, c.Harmless = wire.ToolAgent, cmp.Or(text("description"), name), text("prompt"), true
	default:
		c.Summary, c.Harmless = strings.TrimSpace(name+" "+text("name")), slices.Contains(bookkeeping, name)
		d.describeMCP(&c)
	}
	if c.Kind == wire.ToolRead {
		c.Harmless = filepath.Dir(c.Subjects[0]) == d.Outputs && !strings.Contains(c.Subjects[0], "..")
	}
	if c.Input == "" {
		c.Input = harness.Fields(input)
	}
	return c
}

// describeMCP names an MCP tool as the other harnesses do, so that one rule covers it everywhere.
func (d *driver) describeMCP(c *harness.Call) {
	// The names are sorted, so of two that match the longer comes last.
	for _, server := range d.Servers {
		if tool, found := strings.CutPrefix(c.Name, unsafeInName.ReplaceAllString(server, "_")+"_"); found {
			c.Kind, c.Summary, c.Harmless = wire.ToolMCP, server+": "+strings.ReplaceAll(tool, "_", " "), slices.Contains(d.Own, c.Name)
			c.Subjects = []string{"mcp__" + server + "__" + tool}
		}
	}
}

func describePatch(c *harness.Call, patch string) {
	var paths, names []string
	var lines strings.Builder
	for line := range strings.Lines(patch) {
		if file := patchedFile.FindStringSubmatch(line); file != nil {
			path := absolute(c.Dir, strings.Trim(strings.TrimSpace(file[1]), "\ufeff"))
			paths, names = append(paths, path), append(names, relative(c.Dir, path))
			lines.WriteString("@@ " + line[len("*** "):])
		} else if !strings.HasPrefix(line, "*** ") {
			lines.WriteString(line)
		}
	}
	c.Summary, c.Input = "Apply a patch", lines.String()
	if len(paths) > 0 {
		c.Kind, c.Summary, c.Subjects = wire.ToolEdit, "Edit "+strings.Join(names, ", "), paths
	}
}

// absolute resolves a path as OpenCode does, in which ~ is an ordinary name.
func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func relative(dir, path string) string {
	if inside, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}
