package terminal

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"osmia/core/holder"
	"osmia/core/wire"
)

const (
	// promptLimit is how long a shell has to show that it is reading. After that the command is typed ahead.
	promptLimit = 10 * time.Second
	// maxTyped is under the 1,024 bytes that a line can have on macOS when no line editor reads it.
	maxTyped = 1000
	// envCommand holds an action's command, for when it cannot be typed as it is.
	envCommand = "OSMIA_ACTION"
)

// pasteMode is what a line editor turns on as it begins to read, and editors are the shells sure to send it.
var (
	pasteMode = []byte("\x1b[?2004h")
	editors   = []string{"zsh", "fish", "nu"}
)

// RunAction opens the login shell and types an action's command at its prompt. So aliases,
// prompt hooks and history apply, and the shell stays for the next command.
func (t *Terminals) RunAction(ctx context.Context, thread wire.Thread, folder string, action wire.Action) (wire.Terminal, error) {
	spec, err := t.specFor(ctx, thread, wire.NewTerminal{Folder: folder})
	if err != nil {
		return wire.Terminal{}, err
	}
	command := strings.TrimSpace(strings.ReplaceAll(action.Command, "\r\n", "\n"))
	spec.Env = append(spec.Env, envCommand+"="+command)
	terminal, err := t.launch(ctx, rowFor(thread, spec, strings.Join(strings.Fields(action.Name), " ")), spec, false)
	if err != nil {
		return terminal, err
	}
	// The caller's leaving must not leave a bare shell under the action's name.
	ctx = t.ctx
	// Typed too soon, the first letters could go to a question that a startup file asks, and the rest run.
	if ready := t.awaitPrompt(ctx, terminal.ID, filepath.Base(spec.Command[0])); !ready || !typeable(command) {
		command = `eval "$` + envCommand + `"`
	}
	return terminal, explain(terminal.ID, holder.Type(ctx, t.dir(terminal.ID), []byte(command+"\r")))
}

// typeable rules out what a line editor would not take as written: tabs, several lines and history's !.
func typeable(command string) bool {
	return len(command) <= maxTyped && !strings.ContainsFunc(command, func(r rune) bool { return unicode.IsControl(r) || r == '!' })
}

// awaitPrompt reports whether the shell began to read. Where it gives no sign of that, any output counts.
func (t *Terminals) awaitPrompt(ctx context.Context, id, shell string) bool {
	ctx, cancel := context.WithTimeout(ctx, promptLimit)
	defer cancel()
	view, err := holder.OpenView(ctx, t.dir(id), holder.ViewOptions{Passive: true})
	if err != nil {
		return false
	}
	context.AfterFunc(ctx, func() { _ = view.Close() })
	var seen []byte
	for {
		update, err := view.Next()
		if err != nil || update.Exit != nil {
			return false
		}
		const offsetBytes = 8
		if len(update.Output) > offsetBytes {
			seen = append(seen[max(0, len(seen)-len(pasteMode)):], update.Output[offsetBytes:]...)
			if bytes.Contains(seen, pasteMode) || !slices.Contains(editors, shell) {
				return true
			}
		}
	}
}
