package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// startChat becomes Claude Code, having found the model that the user set as their own. Claude Code cannot be
// told to go back to that one, and resumes with a session's last. It would say which it is only along
// with every other setting, and some of those are keys, which must stay out of the journal.
func startChat(argv []string) error {
	own := ownModel()
	report(reportModel, object{"model": own})
	has := func(flag string) bool {
		return slices.ContainsFunc(argv, func(arg string) bool { return strings.HasPrefix(arg, flag) })
	}
	if has("--resume=") && !has("--model=") {
		argv = append(argv, "--model="+own)
	}
	return fmt.Errorf("running %s: %w", argv[0], syscall.Exec(argv[0], argv, os.Environ()))
}

func ownModel() string {
	var variable, setting string
	for _, path := range []string{".claude/settings.local.json", ".claude/settings.json", filepath.Join(configDir(), "settings.json")} {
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

func configDir() string {
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(os.Getenv("HOME"), ".claude"))
}
