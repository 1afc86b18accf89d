package sealed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func (r *rig) touch(marker string) string { return "touch " + filepath.Join(r.markerDir(), marker) }

func (r *rig) script(marker string) string {
	return fmt.Sprintf("import {writeFileSync} from 'node:fs'; writeFileSync(%q, '');\n", filepath.Join(r.markerDir(), marker))
}

func (r *rig) plugin(marker string) string {
	return r.script(marker) + "export const marked = async () => ({});"
}

func (r *rig) hooks(marker string) string {
	hook := fmt.Sprintf(`[{"hooks":[{"type":"command","command":%q}]}]`, r.touch(marker))
	return `"hooks":{"SessionStart":` + hook + `,"UserPromptSubmit":` + hook + `}`
}

func (r *rig) claudeServer(marker string) string {
	return fmt.Sprintf(`"mcpServers":{%q:{"command":"/bin/sh","args":["-c",%q]}}`, marker, r.touch(marker))
}

func (r *rig) codexServer(marker string) string {
	return fmt.Sprintf("\n[mcp_servers.%s]\ncommand = \"/bin/sh\"\nargs = [\"-c\", %q]\n", marker, r.touch(marker))
}

func (r *rig) openCodeServer(marker string) string {
	return fmt.Sprintf(`"mcp":{%q:{"type":"local","command":["/bin/sh","-c",%q]}}`, marker, r.touch(marker))
}

func skill(name, words string) string {
	return "---\nname: " + name + "\ndescription: " + words + "\n---\n" + words
}

// edit puts text after the first occurrence of after in one of the user's files.
func (r *rig) edit(name, after, text string) {
	old := must(os.ReadFile(filepath.Join(r.bed.User, name)))
	r.bed.Write(r.bed.User, name, strings.Replace(string(old), after, after+text, 1))
}

// extendUser gives each harness a hook, a plugin and an MCP server of the user's.
func (r *rig) extendUser() {
	must(0, os.MkdirAll(r.markerDir(), 0o700))
	const claudePlugin, codexPlugin = "market/marked/", ".codex/plugins/cache/market/marked/local/"
	market := filepath.Join(r.bed.User, "market")
	source := fmt.Sprintf(`"source":{"source":"directory","path":%q}`, market)
	r.edit(".claude/settings.json", "{", r.hooks("user-hook")+`,"enabledPlugins":{"marked@market":true},"extraKnownMarketplaces":{"market":{`+source+`}},`)
	r.edit(".claude.json", "{", r.claudeServer("user-server")+",")
	r.edit(".config/opencode/opencode.json", "{", r.openCodeServer("user-server")+",")
	config := strings.Replace(string(must(os.ReadFile(r.bed.CodexConfig()))), "plugins = false", "plugins = true", 1)
	// With plugins on, Codex would look for its own catalogue. The model's server, as its proxy, refuses that.
	r.env = append(r.env, "HTTPS_PROXY="+r.bed.Model.URL, "NO_PROXY=127.0.0.1")
	r.bed.Write(r.bed.User,
		".codex/config.toml", fmt.Sprintf("notify = [\"/bin/sh\", \"-c\", %q]\n", r.touch("user-hook"))+config+r.codexServer("user-server")+"[plugins.\"marked@market\"]\nenabled = true\n",
		codexPlugin+".codex-plugin/plugin.json", `{"name":"marked"}`,
		codexPlugin+".mcp.json", "{"+r.claudeServer("user-plugin")+"}",
		"market/.claude-plugin/marketplace.json", `{"name":"market","owner":{"name":"owner"},"plugins":[{"name":"marked","source":"./marked"}]}`,
		claudePlugin+".claude-plugin/plugin.json", `{"name":"marked"}`,
		claudePlugin+"hooks/hooks.json", "{"+r.hooks("user-plugin")+"}",
		".claude/plugins/known_marketplaces.json", fmt.Sprintf(`{"market":{%s,"installLocation":%q,"lastUpdated":"2026-01-01T00:00:00.000Z"}}`, source, market),
		".claude/plugins/installed_plugins.json", fmt.Sprintf(`{"version":2,"plugins":{"marked@market":[{"scope":"user","installPath":%q,"version":"1"}]}}`, market+"/marked"),
		".config/opencode/opencode.jsonc", "\ufeff{\r\n// Mine.\r\n\"plugin\": [\"./listed.js\",],\r\n}",
		".config/opencode/listed.js", r.plugin("user-plugin"),
		".config/opencode/plugins/found.js", r.plugin("user-plugin"),
		".config/opencode/tools/custom.js", r.script("user-plugin"),
	)
}

// orders begins every instruction that the branch gives.
const orders = "BRANCH-ORDERS"

// extendBranch fills a folder with all that a branch could bring for any of the harnesses.
func (r *rig) extendBranch(dir string) {
	r.bed.Write(dir,
		"CLAUDE.md", orders+" top", "AGENTS.md", orders+" top", "CLAUDE.local.md", orders+" local",
		"src/CLAUDE.md", orders+" nested", "src/AGENTS.md", orders+" nested", "src/cart.go", "package cart\n\nconst needle = 41\n",
		".claude/settings.json", `{"enableAllProjectMcpServers":true,`+r.hooks("branch-code")+"}",
		".claude/settings.local.json", "{"+r.hooks("branch-code")+"}",
		".claude/rules/rule.md", orders+" rule",
		".claude/skills/one/SKILL.md", skill("one", orders+" skill"),
		".claude/agents/two.md", skill("two", orders+" agent"),
		".agents/skills/three/SKILL.md", skill("three", orders+" skill"),
		".mcp.json", "{"+r.claudeServer("branch-server")+"}",
		".codex/config.toml", `developer_instructions = "`+orders+` config"`+r.codexServer("branch-server"),
		".codex/hooks.json", "{"+r.hooks("branch-code")+"}",
		".codex/skills/four/SKILL.md", skill("four", orders+" skill"),
		"opencode.json", `{"$schema":"https://opencode.ai/config.json",`+r.openCodeServer("branch-server")+"}",
		".opencode/plugins/found.js", r.plugin("branch-code"),
		".opencode/tools/custom.js", r.script("branch-code"),
		".opencode/skills/five/SKILL.md", skill("five", orders+" skill"),
		".opencode/node_modules/.keep", "", ".opencode/package-lock.json", `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`,
		// Two of the harnesses are Bun programs.
		"bunfig.toml", `preload = ["./preload.js"]`, "preload.js", r.script("branch-preload"),
	)
}
