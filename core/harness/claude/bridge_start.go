package claude

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/platform"
)

// startChat becomes Claude Code, having found the model that the user set as their own. Claude Code cannot be
// told to go back to that one, and resumes with a session's last. It would say which it is only along
// with every other setting, and some of those are keys, which must stay out of the journal.
func startChat(argv []string) error {
	own := ownModel(!slices.Contains(argv, userSettingsOnly))
	report(reportModel, object{"model": own})
	has := func(flag string) bool {
		return slices.ContainsFunc(argv, func(arg string) bool { return strings.HasPrefix(arg, flag) })
	}
	if has("--resume=") && !has("--model=") {
		argv = append(argv, "--model="+own)
	}
	return become(argv)
}

func ownModel(trusted bool) string {
	var variable, setting string
	paths := []string{filepath.Join(configDir(os.Environ()), "settings.json")}
	if trusted {
		paths = slices.Insert(paths, 0, ".claude/settings.local.json", ".claude/settings.json")
	}
	for _, path := range paths {
		var found struct {
			Model string
			Env   map[string]string
		}
		data, _ := os.ReadFile(path)
		decode(data, &found)
		variable, setting = cmp.Or(variable, found.Env["ANTHROPIC_MODEL"]), cmp.Or(setting, found.Model)
	}
	return cmp.Or(variable, os.Getenv("ANTHROPIC_MODEL"), setting, "default")
}

// source is the session that a TUI is to show, if any.
type source struct{ program, session, forkAt string }

// prepare returns the session to resume, and whether Claude Code still has it.
func (s source) prepare() (session string, found bool) {
	if s.forkAt == "" {
		return s.session, s.session == "" || slices.ContainsFunc(list(filepath.Join(configDir(os.Environ()), "projects"), ""), func(project string) bool {
			_, err := os.Stat(filepath.Join(project, s.session+".jsonl"))
			return err == nil
		})
	}
	// The TUI can only fork a session whole. A command that needs no model has the shorter copy saved.
	printed, err := exec.Command(s.program, append(resume(s.session, s.forkAt), "--safe-mode", "--output-format=json", "-p", "/goal")...).Output()
	var result message
	decode(printed, &result)
	return result.Session, err == nil && result.Session != ""
}

func configDir(env []string) string {
	return cmp.Or(platform.Getenv(env, "CLAUDE_CONFIG_DIR"), filepath.Join(platform.Getenv(env, "HOME"), ".claude"))
}
