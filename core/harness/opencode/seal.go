package opencode

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"osmia/core/platform"
)

var (
	configFiles = []string{"config.json", "opencode.json", "opencode.jsonc"}
	// userCode is where a configuration folder has plugins, custom tools and their libraries.
	userCode = []string{"plugin", "plugins", "tool", "tools", "node_modules", "package.json", "package-lock.json"}
)

// refuseBranchConfig keeps OpenCode out of an untrusted folder that configures it. OpenCode has a second
// loader, which imports the plugins of the folders up to the repository's top even with project configuration off.
func refuseBranchConfig() error {
	dir, err := os.Getwd()
	for ; err == nil && dir != os.Getenv("HOME"); dir = filepath.Dir(dir) {
		for _, entry := range []string{".opencode", "opencode.json", "opencode.jsonc"} {
			if platform.Exists(filepath.Join(dir, entry)) {
				return fmt.Errorf("this branch has %s, whose plugins OpenCode cannot be kept from running; trust the branch, or use Claude Code or Codex", entry)
			}
		}
		if platform.Exists(filepath.Join(dir, ".git")) || dir == filepath.Dir(dir) {
			break
		}
	}
	return err
}

// seal prepares what a launch leaves out, and gives the variables that it changes.
func (s setup) seal() (map[string]string, error) {
	if s.Untrusted {
		if err := refuseBranchConfig(); err != nil {
			return nil, err
		}
	}
	if s.Withhold {
		return unplug(s.Scratch)
	}
	return map[string]string{}, nil
}

// unplug gives the variables that show OpenCode the user's configuration without its plugins, as made in scratch.
// OpenCode's own switch for that would take Osmia's plugin too.
func unplug(scratch string) (env map[string]string, err error) {
	const home, extra = "XDG_CONFIG_HOME", "OPENCODE_CONFIG_DIR"
	env = map[string]string{home: filepath.Join(scratch, "config")}
	own := userConfigHome()
	err = cmp.Or(linkAllBut([]string{name}, own, env[home]), mirror(filepath.Join(own, name), filepath.Join(env[home], name)))
	if dir := os.Getenv(extra); dir != "" && err == nil {
		env[extra] = filepath.Join(scratch, "extra")
		err = mirror(dir, env[extra])
	}
	return env, err
}

func userConfigHome() string {
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config"))
}

func mirror(from, to string) error {
	err := cmp.Or(
		linkAllBut(slices.Concat(configFiles, userCode), from, to),
		// With these two it takes its plugin library as installed, and does not turn to npm.
		os.Mkdir(filepath.Join(to, "node_modules"), 0o700),
		os.WriteFile(filepath.Join(to, "package-lock.json"), []byte(`{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`), 0o600),
	)
	for _, file := range configFiles {
		err = cmp.Or(err, copyWithoutPlugins(filepath.Join(from, file), filepath.Join(to, file)))
	}
	return err
}

func linkAllBut(left []string, from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err = os.MkdirAll(to, 0o700)
	for _, entry := range entries {
		if !slices.Contains(left, entry.Name()) {
			err = cmp.Or(err, os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
		}
	}
	return err
}

func copyWithoutPlugins(from, to string) error {
	text, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if bytes.Contains(text, []byte(`"plugin"`)) {
		config, err := hujson.Parse(append(bytes.TrimPrefix(text, []byte("\ufeff")), '\n'))
		if err != nil {
			return fmt.Errorf("%s is not valid JSONC (%w), so Osmia cannot leave its plugins out; correct it", from, err)
		}
		if top, ok := config.Value.(*hujson.Object); ok {
			top.Members = slices.DeleteFunc(top.Members, func(m hujson.ObjectMember) bool {
				key, _ := m.Name.Value.(hujson.Literal)
				return key.String() == "plugin"
			})
		}
		text = config.Pack()
	}
	return os.WriteFile(to, text, 0o600)
}
