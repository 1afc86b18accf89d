// Package testbed runs the real osmia binary and the real Claude Code in a scratch
// home, against a scripted model on loopback. Nothing of the caller's environment
// gets in. A Profile serves any program; a Bed is a Profile that reports to a test.
package testbed

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"osmia/core/client"
	"osmia/core/harness/demo"
	"osmia/core/platform"
)

const (
	systemPath = "/usr/bin:/bin:/usr/sbin:/sbin"
	madeUpKey  = "made-up-key-for-the-scripted-model"
	// envMark is inherited by every process of a profile, which is how leftovers are found.
	envMark = "OSMIA_TESTBED"
)

// Profile is a scratch user with a data folder. Its daemon starts on first use.
type Profile struct {
	// User is the scratch HOME, Home the data folder and Dir an empty folder to work in.
	User string
	Home platform.Home
	Dir  string
	// Binary is osmia, and Env the whole environment that it runs with.
	// As for an app opened from the Dock, only the login shell knows where Claude Code is.
	Binary string
	Env    []string
	// Client never starts a daemon with this process's environment.
	Client *client.Client
	Model  *Model

	root string
}

// NewProfile makes a profile, which the caller closes.
func NewProfile() (*Profile, error) {
	root, err := os.MkdirTemp("", "osmia-bed")
	if err != nil {
		return nil, err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return nil, err
	}
	user := filepath.Join(root, "home")
	p := &Profile{
		User: user, Home: platform.Home(filepath.Join(user, ".osmia")), Dir: filepath.Join(root, "project"),
		Binary: filepath.Join(root, "bin", "osmia"), Model: NewModel(), root: root,
	}
	p.Env = []string{
		"HOME=" + user, "SHELL=/bin/bash", "LANG=C.UTF-8", "TZ=UTC", "PATH=" + systemPath,
		platform.EnvHome + "=" + string(p.Home), demo.EnvRecord + "=" + p.record(), demo.EnvCues + "=" + p.cues(), envMark + "=" + root, platform.EnvKeepAwake + "=0",
	}
	// When an Osmia agent runs the tests, its token means nothing to this daemon.
	_ = os.Unsetenv(platform.EnvToken)
	p.Client = client.New(p.Home, filepath.Join(root, "launch"))
	if err := p.furnish(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Profile) furnish() error {
	claude, err := Claude()
	if err != nil {
		return err
	}
	local := filepath.Join(p.User, ".local", "bin")
	for _, dir := range []string{p.Dir, local, filepath.Dir(p.Binary), filepath.Join(p.User, ".claude")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	var profile bytes.Buffer
	for _, entry := range append(append(p.ClaudeEnv(), p.OpenCodeEnv()...), "PATH="+local+":"+filepath.Dir(p.Binary)+":"+systemPath) {
		profile.WriteString("export " + quote(entry) + "\n")
	}
	onboarded := fmt.Sprintf(`{"hasCompletedOnboarding":true,"hasSeenAutoDefaultNudge":true,`+
		`"customApiKeyResponses":{"approved":[%q]},"projects":{%q:{"hasTrustDialogAccepted":true}}}`, madeUpKey[len(madeUpKey)-20:], p.Dir)
	return errors.Join(
		placeBinary(p.Binary),
		p.furnishCodex(local),
		p.furnishOpenCode(local),
		os.Symlink(claude, filepath.Join(local, "claude")),
		os.WriteFile(filepath.Join(p.User, ".profile"), profile.Bytes(), 0o600),
		os.WriteFile(filepath.Join(p.User, ".gitconfig"), []byte(gitConfig), 0o600),
		os.WriteFile(filepath.Join(p.User, ".claude.json"), []byte(onboarded), 0o600),
		// Whether a command is asked about must not depend on this machine having a sandbox.
		os.WriteFile(filepath.Join(p.User, ".claude", "settings.json"), []byte(`{"permissions":{"defaultMode":"default"},"sandbox":{"excludedCommands":["*"]}}`), 0o600),
		p.Setenv(),
	)
}

// ClaudeEnv is what the login shell exports to keep Claude Code on the scripted model and off the network.
func (p *Profile) ClaudeEnv() []string {
	return []string{
		"ANTHROPIC_BASE_URL=" + p.Model.URL, "ANTHROPIC_API_KEY=" + madeUpKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_MAX_RETRIES=0", "CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK=1",
		"CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION=false", "ENABLE_TOOL_SEARCH=false",
	}
}

// Setenv adds NAME=value entries to Env, and to that of a daemon which Client starts.
func (p *Profile) Setenv(entries ...string) error {
	p.Env = append(p.Env, entries...)
	var launch strings.Builder
	launch.WriteString("#!/bin/sh\nexec /usr/bin/env -i")
	for _, entry := range p.Env {
		launch.WriteString(" " + quote(entry))
	}
	launch.WriteString(" " + quote(p.Binary) + ` "$@"` + "\n")

	// A shell writes the file. Were it open here while another test forks, running it would fail as "text file busy".
	return exec.Command("/bin/sh", "-c", `printf %s "$1" >"$2" && /bin/chmod 700 "$2"`, "sh", launch.String(), p.Client.Executable).Run()
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Command prepares osmia with these arguments, in Dir.
func (p *Profile) Command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, p.Binary, args...)
	command.Env, command.Dir = p.Env, p.Dir
	return command
}

// Output runs osmia and returns its standard output. An error holds its standard error.
func (p *Profile) Output(ctx context.Context, args ...string) (string, error) {
	var stderr strings.Builder
	command := p.Command(ctx, args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		err = fmt.Errorf("osmia %s: %w: %s", strings.Join(args, " "), err, stderr.String())
	}
	return string(stdout), err
}

func (p *Profile) record() string { return filepath.Join(p.root, "demo-prompts") }

// Received lists the prompts that demo agents got, in order.
func (p *Profile) Received() ([]string, error) {
	record, err := os.ReadFile(p.record())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var prompts []string
	// A line with no end is still being written.
	for line := range bytes.Lines(record[:bytes.LastIndexByte(record, '\n')+1]) {
		var prompt string
		if err := json.Unmarshal(line, &prompt); err != nil {
			return nil, fmt.Errorf("reading the demo agents' record: %w", err)
		}
		prompts = append(prompts, prompt)
	}
	return prompts, nil
}
