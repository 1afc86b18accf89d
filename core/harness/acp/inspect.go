package acp

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"syscall"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"osmia/core/harness"
	"osmia/core/platform"
)

// inspect shakes hands and opens no session. Few agents will say whether they are signed in before one.
func (a agent) inspect(ctx context.Context, path string, args, env []string) (found harness.Condition) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	command := exec.CommandContext(ctx, path, args...)
	command.Env, command.Dir, command.WaitDelay = env, platform.Getenv(env, "HOME"), time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	stdin, _ := command.StdinPipe()
	stdout, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		return harness.Condition{Problem: a.label + " cannot be run (" + err.Error() + "); check its command in settings.toml."}
	}
	context.AfterFunc(ctx, func() { _ = stdout.Close() })
	defer func() { cancel(); _ = command.Wait() }()

	lines := bufio.NewScanner(stdout)
	result := exchange(stdin, lines, sdk.AgentMethodInitialize, greeting())
	if result == nil {
		return harness.Condition{Problem: a.label + " did not answer in ACP; check that its command in settings.toml has the flag for that."}
	}
	hello, problem := a.readHello(result)
	found = harness.Condition{Version: harness.Headline(orZero(hello.AgentInfo).Version, 40), Problem: problem}
	if problem == "" && hello.AgentCapabilities.Auth.Status != nil {
		var status struct{ State string }
		if _ = json.Unmarshal(exchange(stdin, lines, sdk.AgentMethodAuthStatus, object{}), &status); status.State == "unauthenticated" {
			found.Problem = a.signIn(abilitiesOf(hello).SignIn)
		}
	}
	return found
}

// exchange returns a call's result, or nil if there is none.
func exchange(to io.Writer, from *bufio.Scanner, method string, params any) json.RawMessage {
	_, _ = to.Write(write(message{ID: encode(method), Method: method, Params: encode(params)}).Line)
	for from.Scan() {
		var m message
		if json.Unmarshal(from.Bytes(), &m) == nil && m.ID != nil && m.Method == "" {
			return m.Result
		}
	}
	return nil
}
