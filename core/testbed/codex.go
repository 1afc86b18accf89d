package testbed

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// codexConfig keeps Codex on the scripted model and off the network, and its TUI free of dialogs.
// A profile lies in the temporary folder, where the sandbox would otherwise let commands write.
const codexConfig = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = false, daemon_auto_start = false, unbounded_connection_retries = false }
sandbox_workspace_write = { exclude_slash_tmp = true, exclude_tmpdir_env_var = true }
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
tui.screen_reader_detection_done = true

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
experimental_bearer_token = %q
request_max_retries = 0
stream_max_retries = 0
`

// Codex is the path of the pinned Codex's native program, which needs no Node.
func Codex() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	build := "codex-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	found, _ := filepath.Glob(filepath.Join(root, "build", "harnesses", "node_modules", "@openai", build, "vendor", "*", "bin", "codex"))
	if len(found) == 0 {
		return "", errors.New("the pinned Codex is missing; run `npm install --no-save --ignore-scripts` in build/harnesses")
	}
	return found[0], nil
}

// CodexConfig is the path of the profile's config.toml.
func (p *Profile) CodexConfig() string { return filepath.Join(p.User, ".codex", "config.toml") }

func (p *Profile) furnishCodex(bin string) error {
	codex, err := Codex()
	if err != nil {
		return err
	}
	return errors.Join(
		os.Symlink(codex, filepath.Join(bin, "codex")),
		os.MkdirAll(filepath.Dir(p.CodexConfig()), 0o700),
		os.WriteFile(p.CodexConfig(), fmt.Appendf(nil, codexConfig, p.Model.URL, madeUpKey), 0o600),
	)
}
