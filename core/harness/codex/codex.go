// Package codex drives Codex through `codex app-server`, which speaks JSON-RPC.
//
// Codex's own approvals cannot serve the gate: it asks about every command only
// under a policy in which an approved command may leave the sandbox unasked. So
// a PreToolUse hook puts each call to the gate, and Codex asks only to leave its
// sandbox. A bridge joins the server, that hook and the TUI into one stream.
package codex

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/platform"
	"osmia/core/wire"
)

const (
	name    = "codex"
	install = "npm install -g @openai/codex"
	signIn  = "codex login"
	// hookKey is Codex's name for the first PreToolUse hook on its command line.
	hookKey = "/<session-flags>/config.toml:pre_tool_use:0:0"
	// hookSeconds lets a call wait for the owner, or for a daemon that is away. A hook that times out allows.
	hookSeconds = 365 * 24 * 60 * 60
)

// Harness describes Codex.
func Harness() harness.Harness {
	return harness.Harness{
		HarnessKind: wire.HarnessKind{Name: name, Label: "Codex", Sight: wire.SeesAll, TerminalSight: wire.SeesAll, Can: wire.Abilities{
			Steer: true, Fork: true, Plan: true, Questions: true, Todos: true, Subagents: true, Images: true, Compact: true,
			Fast: true, Goal: true, Models: true, Context: true, Quota: true, Tools: true, Jobs: true, Terminal: true,
		}},
		Program:        "codex",
		Install:        install,
		Oldest:         "0.169.0",
		Seals:          true,
		Command:        command,
		NewDriver:      func() harness.Driver { return &driver{} },
		Inspect:        inspect,
		Bridge:         runBridge,
		Infrastructure: isHelper,
		Archive:        &harness.Archive{List: listSaved, Replay: replay},
	}
}

// isHelper recognises MCP servers and the host of the exec tool: Codex marks only its commands with their thread.
// A command that has cleared its environment has lost HOME too.
func isHelper(_, env []string) bool {
	return platform.Getenv(env, "HOME") != "" && platform.Getenv(env, "CODEX_THREAD_ID") == ""
}

func command(launch harness.Launch) (args, env []string) {
	socket, role, settings := filepath.Join(launch.Scratch, "gate.sock"), roleChat, jobSettings
	if !launch.Job {
		settings = sessionSettings(launch, socket)
	}
	settings = slices.Concat(settings, sealSettings(launch))
	if launch.Screen != "" {
		role = roleScreen
	}
	args = []string{launch.Osmia, "bridge", name, role, socket, launch.Program, "app-server"}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args, nil
}

// jobSettings leave a bare model. Nothing removes apply_patch, which a job's read-only sandbox refuses.
var jobSettings = []string{
	"features.hooks=false", "features.shell_tool=false", "features.view_image=false", "features.sleep_tool=false",
	"features.goals=false", "features.apps=false", "features.plugins=false", "features.memories=false",
	"features.image_generation=false", "agents.enabled=false", `web_search="disabled"`, "notify=[]",
	"tools.experimental_request_user_input.enabled=false", "tools.update_plan.enabled=false",
	"skills.include_instructions=false", "project_doc_max_bytes=0",
}

// sessionSettings hold for the whole process, so they also reach resumed threads, subagents and what the TUI opens.
func sessionSettings(launch harness.Launch, socket string) []string {
	// Codex blocks a call on status 2 alone.
	hook := quote(launch.Osmia) + " bridge " + name + " " + roleHook + " " + quote(socket) + " || exit 2"
	// Codex runs a hook that is trusted by this digest of it. The driver checks that it agrees.
	digest := sha256.Sum256([]byte(literal(object{"event_name": "pre_tool_use", "hooks": []object{
		{"type": "command", "command": hook, "timeout": hookSeconds, "async": false},
	}})))
	trust := "trusted"
	if launch.Untrusted {
		trust = "untrusted"
	}
	settings := []string{
		"features.hooks=true",
		fmt.Sprintf(`hooks.PreToolUse=[{hooks=[{type="command",command=%s,timeout=%d}]}]`, literal(hook), hookSeconds),
		fmt.Sprintf(`hooks.state={%s={enabled=true,trusted_hash="sha256:%x"}}`, literal(hookKey), digest),
		// Unless told here, Codex trusts the folder and writes that to the user's config.toml.
		fmt.Sprintf(`projects={%s={trust_level=%q}}`, literal(launch.Folders[0]), trust),
		"tools.update_plan.enabled=true",
		// Without this it can ask questions only in plan mode.
		"features.default_mode_request_user_input=true", "suppress_unstable_features_warning=true",
	}
	for key, value := range server(launch.Tools) {
		settings = append(settings, "mcp_servers."+launch.Tools.Name+"."+key+"="+literal(value))
	}
	return settings
}

// server is the configuration of Osmia's MCP server. It names the variables, since a command line is public.
func server(tools harness.ToolServer) object {
	return object{
		"command": tools.Command[0], "args": tools.Command[1:], "env_vars": append([]string{}, slices.Sorted(maps.Keys(tools.Env))...),
		"default_tools_approval_mode": "approve",
	}
}

// sealSettings cannot turn off the user's MCP servers, whose names only the running server knows.
func sealSettings(launch harness.Launch) (settings []string) {
	if launch.Withhold {
		settings = append(settings, "features.apps=false", "features.plugins=false", "features.tool_suggest=false", "features.skill_mcp_dependency_install=false")
	}
	if launch.Untrusted {
		settings = append(settings, "project_doc_max_bytes=0")
	}
	if launch.Reads != "" {
		settings = append(settings, "features.shell_snapshot=false")
	}
	return settings
}

// literal is compact JSON with sorted keys. For strings and lists of them that is also TOML.
func literal(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(out.String())
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
