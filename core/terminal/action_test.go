package terminal_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestActionsRunAtThePromptOfTheOwnersShell(t *testing.T) {
	const alias = "alias record='printenv OSMIA_THREAD_NAME'\n"
	for shell, startup := range map[string][]string{
		"bash": {".bash_profile", alias},
		"zsh":  {".zshrc", "echo banner\n" + alias},
		"fish": {".config/fish/config.fish", "status is-interactive; and " + alias, ".local/share/fish/generated_completions/none", ""},
	} {
		t.Run(shell, func(t *testing.T) {
			program, err := exec.LookPath(shell)
			if err != nil {
				t.Skip(shell, "is not installed")
			}
			t.Parallel()
			d := desk{Bed: testbed.New(t), t: t}
			if err := d.Setenv("SHELL=" + program); err != nil {
				t.Fatal(err)
			}
			d.Write(d.User, startup...)
			d.JSON(&d.thread, "thread", "new", "--dir", d.Dir, "--harness", "demo", "--title", "It's $(mine)")
			for name, command := range map[string]string{
				"plain": "record >plain",
				"lines": "echo 'a\tb!c' >/dev/null\r\nrecord >lines",
				"long":  "echo " + strings.Repeat("x", 5000) + " >/dev/null; record >long",
			} {
				testbed.Call(d.Bed, wire.EditConfig, wire.ConfigEdit{ConfigRef: wire.ConfigRef{Folder: d.Dir}, Actions: []wire.Action{{Name: name, Command: command}}})
				var terminal wire.Terminal
				d.JSON(&terminal, "action", "run", d.thread.ID, name)
				d.Await(name+" to run", func() bool {
					written, _ := os.ReadFile(filepath.Join(d.Dir, name))
					return string(written) == "It's $(mine)\n"
				})
				if name == "plain" {
					d.awaitScreen(terminal.ID, command)
					d.Run("term", "send", terminal.ID, "echo still' 'here", "--enter")
					d.awaitScreen(terminal.ID, "still here")
				}
			}
		})
	}
}

func TestAWorktreeRunsItsSourcesActionsAndOtherFoldersTheirOwn(t *testing.T) {
	t.Parallel()
	d := desk{Bed: testbed.New(t), t: t}
	web := filepath.Join(d.User, "web")
	d.Commit(d.Dir, ".alveary.json", `{"actions":[{"name":"Where","command":"echo $PWD $OSMIA_PORT $ALVEARY_PROJECT_PATH >where"}]}`)
	d.Write(web, ".osmia.json", `{"actions":[{"name":"Where","command":"echo $PWD $OSMIA_PROJECT_PATH >where"}]}`)
	d.Run("project", "add", d.Dir, web, "--name", "shop")
	d.JSON(&d.thread, "thread", "new", "--project", "shop", "--worktree", "--harness", "demo")
	d.Write(d.thread.Dir, ".alveary.json", `{"actions":[{"name":"Where","command":"echo from the branch >where"}]}`)
	d.Run("action", "run", d.thread.ID, "where")
	d.Run("action", "run", d.thread.ID, "where", "--folder", "web")
	for dir, want := range map[string]string{d.thread.Dir: fmt.Sprintln(d.thread.Dir, d.thread.Worktree.Port, d.Dir), web: fmt.Sprintln(web, web)} {
		d.Await(want, func() bool {
			written, _ := os.ReadFile(filepath.Join(dir, "where"))
			return string(written) == want
		})
	}

	shown := wire.ActionRun{FolderRef: wire.FolderRef{ThreadRef: wire.ThreadRef{Thread: d.thread.ID}}, Name: "Where", Command: "an older command"}
	if _, err := client.Call(t.Context(), d.Client, wire.RunAction, shown); !wire.Is(err, wire.Conflict) || len(d.list()) != 2 {
		t.Errorf("an action ran that was not the one shown: %v", err)
	}
}
