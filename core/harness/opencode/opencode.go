// Package opencode drives `opencode serve`. Its bridge runs the server on loopback, and makes
// the HTTP requests that the driver writes as lines. A plugin in the server reports events,
// and holds each tool call until the gate answers. Both go over pipes, so the server's
// password is not enough to approve a call.
package opencode

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"osmia/core/harness"
	"osmia/core/platform"
	"osmia/core/wire"
)

const (
	name    = "opencode"
	install = "npm install -g opencode-ai"
	signIn  = "opencode auth login"
)

// Harness describes OpenCode.
func Harness() harness.Harness {
	return harness.Harness{
		HarnessKind: wire.HarnessKind{
			Name: name, Label: "OpenCode", Sight: wire.SeesAll, TerminalSight: wire.SeesAll,
			Can: wire.Abilities{
				Steer: true, Fork: true, Plan: true, Questions: true, Todos: true, Subagents: true, Images: true, Compact: true,
				Models: true, Context: true, Cost: true, Quota: true, Tools: true, Jobs: true, Terminal: true,
			},
		},
		Program:   name,
		Install:   install,
		Oldest:    "1.18.33",
		Seals:     true,
		Command:   command,
		NewDriver: func() harness.Driver { return newDriver() },
		Inspect:   inspect,
		Bridge:    runBridge,
		Archive:   &harness.Archive{List: listSaved, Replay: replay},
	}
}

func command(launch harness.Launch) (args, env []string) {
	// The MCP server gets its variables by inheritance: a command line is public.
	encoded := harness.WriteJSON(setup{
		Program: launch.Program, Scratch: launch.Scratch, Session: launch.Session, ForkAt: launch.ForkAt,
		Job: launch.Job, Screen: launch.Screen != "", ToolServer: launch.Tools.Name, ToolCommand: launch.Tools.Command,
		Instructions: launch.Instructions(), Reads: launch.Reads != "", Withhold: launch.Withhold, Untrusted: launch.Untrusted,
	})
	if launch.Job {
		env = []string{"OPENCODE_DB=:memory:"}
	}
	if launch.Job || launch.Untrusted {
		env = append(env, "OPENCODE_DISABLE_PROJECT_CONFIG=1", "OPENCODE_DISABLE_EXTERNAL_SKILLS=1")
	}
	return []string{launch.Osmia, "bridge", name, strings.TrimSpace(string(encoded.Line))}, env
}

// What `opencode auth list` prints for an account, and for a stored or exported key.
var (
	listedAccount = regexp.MustCompile(`(?m)oauth$`)
	listedKey     = regexp.MustCompile(`(?m)(api|wellknown|environment variables?)$`)
)

// inspect finds no fault with a lack of credentials: free and local models need none.
func inspect(ctx context.Context, path string, env []string) harness.Condition {
	ask := func(args ...string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, path, args...)
		cmd.Env, cmd.Dir, cmd.WaitDelay = env, platform.Getenv(env, "HOME"), time.Second
		return cmd.Output()
	}
	var credentials []byte
	var listing sync.WaitGroup
	listing.Go(func() { credentials, _ = ask("auth", "list") })
	version, err := ask("--version")
	listing.Wait()
	if err != nil {
		return harness.Condition{Problem: fmt.Sprintf("%s does not run (%v).", path, err), Fix: install}
	}
	found := harness.Condition{Version: strings.TrimSpace(string(version))}
	switch {
	case listedAccount.Match(credentials):
		found.Billing = wire.BySubscription
	case listedKey.Match(credentials):
		found.Billing = wire.ByAPIKey
	}
	return found
}
