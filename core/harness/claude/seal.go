package claude

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"osmia/core/harness"
)

const (
	roleUnplugged = "unplugged"
	// userSettingsOnly leaves out all that a folder brings: settings, hooks, servers, instructions, skills and agents.
	userSettingsOnly = "--setting-sources=user"
)

// sealed begins a session's command line.
func sealed(launch harness.Launch) []string {
	args := []string{launch.Program}
	if launch.Job {
		return args
	}
	if launch.Untrusted {
		args = append(args, userSettingsOnly)
	}
	if launch.Withhold {
		args = slices.Concat([]string{launch.Osmia, "bridge", name, roleUnplugged}, args, []string{"--strict-mcp-config", "--no-chrome"})
	}
	return args
}

// startUnplugged becomes Claude Code with every plugin off. Its one switch for that would take the project's instructions too.
func startUnplugged(argv []string) error {
	_ = os.Unsetenv("CLAUDE_CODE_PLUGIN_DIRS")
	args := []string{"plugin", "list", "--json"}
	if slices.Contains(argv, userSettingsOnly) {
		args = slices.Insert(args, 0, userSettingsOnly)
	}
	var plugins []struct{ ID string }
	printed, err := exec.Command(argv[0], args...).Output()
	if err == nil {
		err = json.Unmarshal(printed, &plugins)
	}
	if err != nil {
		return fmt.Errorf("`claude plugin list --json` failed (%w), so Osmia cannot turn the plugins off; run it in a terminal to see why", err)
	}
	const flag = "--settings="
	settings, off := object{}, object{}
	if at := slices.IndexFunc(argv, func(arg string) bool { return strings.HasPrefix(arg, flag) }); at >= 0 {
		decode([]byte(argv[at][len(flag):]), &settings)
		argv = slices.Delete(argv, at, at+1)
	}
	for _, plugin := range plugins {
		off[plugin.ID] = false
	}
	settings["enabledPlugins"] = off
	return become(append(argv, flag+encode(settings)))
}

func become(argv []string) error {
	return fmt.Errorf("running %s: %w", argv[0], syscall.Exec(argv[0], argv, os.Environ()))
}
