package platform

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// dockLaunch leaves this process with a scratch home and a bare PATH, and returns the home.
func dockLaunch(t *testing.T, shell string, files map[string]string) string {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		t.Setenv(name, "")
		_ = os.Unsetenv(name)
	}
	t.Setenv("HOME", home)
	t.Setenv("SHELL", shell)
	t.Setenv("PATH", "/usr/bin:/bin")
	for name, text := range files {
		putInHome(t, name, text)
	}
	return home
}

func putInHome(t *testing.T, name, text string) {
	t.Helper()
	path := filepath.Join(os.Getenv("HOME"), name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

// newGate is a FIFO at which a profile's `read` waits until the test opens it.
func newGate(t *testing.T, home string) (open func()) {
	t.Helper()
	path := filepath.Join(home, "gate")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return func() {
		if err := os.WriteFile(path, []byte("\n"), 0o600); err != nil {
			t.Error(err)
		}
	}
}

func loginEnv(t *testing.T, login *Login) []string {
	t.Helper()
	env, err := login.Environ(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return env
}

func TestLoginFindsTheHarnessUnderEachShell(t *testing.T) {
	const posix = "echo 'Welcome! FAKE=1'\nexport PATH=\"$HOME/.nvm/bin:$PATH\" WHERE=\"$PWD\" ODD='é=1\nTWO=2'\n"
	for name, files := range map[string]map[string]string{
		// Like nvm's own lines, these run only in an interactive shell.
		"bash": {".bash_profile": ". ~/.bashrc", ".bashrc": "case $- in *i*) ;; *) return;; esac\ntrap 'printf title' DEBUG\n" + posix, ".bash_logout": "echo bye"},
		"zsh":  {".zshrc": posix, ".zlogout": "echo bye"},
		"fish": {".local/share/fish/generated_completions/none": "", ".config/fish/config.fish": "echo 'Welcome! FAKE=1'\n" +
			"status is-login; and status is-interactive; and set -gx PATH ~/.nvm/bin $PATH\nset -gx WHERE $PWD\nset -gx ODD 'é=1\nTWO=2'\n"},
	} {
		t.Run(name, func(t *testing.T) {
			shell, err := exec.LookPath(name)
			if err != nil {
				t.Fatalf("%v; install %s with the system's package manager", err, name)
			}
			files[".nvm/bin/harness"] = "#!/bin/sh\n"
			home := dockLaunch(t, shell, files)
			login := NewLogin(t.Context(), false)
			env := loginEnv(t, login)
			if path, err := LookPath(env, "harness"); path != filepath.Join(home, ".nvm/bin/harness") {
				t.Errorf("found %q, %v; problem: %q", path, err, login.Problem())
			}
			for name, want := range map[string]string{"WHERE": home, "ODD": "é=1\nTWO=2", "FAKE": "", "TWO": "", "PWD": "", "SHLVL": ""} {
				if got := Getenv(env, name); got != want {
					t.Errorf("%s is %q, want %q", name, got, want)
				}
			}
		})
	}
}

func TestASlowLoginShellDelaysNothingAndRefreshesCollapse(t *testing.T) {
	home := dockLaunch(t, "/bin/bash", map[string]string{".profile": "read -r <~/gate\nprintf x >>~/runs\nexport RUNS=$(cat ~/runs)\n"})
	open := newGate(t, home)
	login := NewLogin(t.Context(), false)
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := login.Environ(impatient); !errors.Is(err, context.Canceled) {
		t.Errorf("Environ returned %v before the shell had finished", err)
	}
	for _, want := range []string{"x", "xx"} {
		for range 5 {
			login.Refresh()
		}
		open()
		if got := Getenv(loginEnv(t, login), "RUNS"); got != want {
			t.Errorf("the shell's runs are %q, want %q", got, want)
		}
	}
}

func TestLoginDoesNotWaitForOrKillWhatTheProfileStarted(t *testing.T) {
	home := dockLaunch(t, "/bin/bash", map[string]string{".profile": "(read -r <~/gate) &\nexport AGENT=$!\n"})
	open := newGate(t, home)
	pid, err := strconv.Atoi(Getenv(loginEnv(t, NewLogin(t.Context(), false)), "AGENT"))
	if _, _, alive := Inspect(pid); err != nil || !alive {
		t.Fatalf("the profile's background process %d is gone (%v)", pid, err)
	}
	open()
}

func TestAFailedLoginShellIsExplained(t *testing.T) {
	for name, c := range map[string]struct {
		shell, script, want string
		limit               time.Duration
	}{
		"missing": {"/no/such/shell", "", "no such file", loginLimit},
		"exits":   {"/bin/bash", "exit 3", "exit status 3", loginLimit},
		"execs":   {"/bin/bash", "exec true", "without running a command", loginLimit},
		"hangs":   {"/bin/bash", "sleep 1000", "took more than 50ms", 50 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			dockLaunch(t, c.shell, map[string]string{".profile": c.script})
			login := newLogin(t.Context(), false, c.limit)
			if env := loginEnv(t, login); !slices.Equal(env, os.Environ()) {
				t.Errorf("the environment is %q, want this process's", env)
			}
			if problem := login.Problem(); !strings.Contains(problem, c.want) || !strings.Contains(problem, "osmia daemon restart") {
				t.Errorf("the problem is %q, want %q and a fix", problem, c.want)
			}
		})
	}
}

func TestAFailedRefreshKeepsTheLastEnvironment(t *testing.T) {
	dockLaunch(t, "/bin/bash", nil)
	login := NewLogin(t.Context(), false)
	loginEnv(t, login)
	for _, step := range []struct{ profile, want string }{{"export KEY=1", "1"}, {"exit 1", "1"}, {"export KEY=2", "2"}} {
		putInHome(t, ".profile", step.profile)
		login.Refresh()
		if got := Getenv(loginEnv(t, login), "KEY"); got != step.want || (login.Problem() != "") != (step.profile == "exit 1") {
			t.Errorf("after %q, KEY is %q and the problem %q", step.profile, got, login.Problem())
		}
	}
}

func TestInheritRunsNoShellAndHandsOutCopies(t *testing.T) {
	dockLaunch(t, "/no/such/shell", nil)
	login := NewLogin(t.Context(), true)
	login.Refresh()
	loginEnv(t, login)[0] = "CHANGED=1"
	if env := loginEnv(t, login); !slices.Equal(env, os.Environ()) || login.Problem() != "" {
		t.Errorf("got %q, with the problem %q", env, login.Problem())
	}
}

func TestLookPath(t *testing.T) {
	home := dockLaunch(t, "/bin/sh", map[string]string{"bin/tool": "", "here": "", "shadow/tool/file": ""})
	t.Chdir(home)
	tool := filepath.Join(home, "bin", "tool")
	env := []string{"HOME=" + home, "PATH=/overridden", "PATH=.::" + home + "/shadow:~/bin"}
	for name, want := range map[string]string{"tool": tool, tool: tool, "~/bin/tool": tool, "here": "", "absent": "", "": ""} {
		if got, err := LookPath(env, name); got != want || (err == nil) != (want != "") {
			t.Errorf("LookPath(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}
