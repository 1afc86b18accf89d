package codex

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"osmia/core/harness"
	"osmia/core/platform"
	"osmia/core/wire"
)

func inspect(ctx context.Context, path string, env []string) harness.Condition {
	prepare := func(arg string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, path, arg)
		cmd.Env, cmd.Dir, cmd.WaitDelay = env, platform.Getenv(env, "HOME"), time.Second
		return cmd
	}
	printed, err := prepare("--version").Output()
	if err != nil {
		return harness.Condition{Problem: fmt.Sprintf("%s does not run (%v).", path, err), Fix: install}
	}
	found := harness.Condition{Version: strings.TrimPrefix(strings.TrimSpace(string(printed)), "codex-cli ")}
	switch account, err := readAccount(ctx, prepare("app-server")); {
	case err != nil:
		found.Problem, found.Fix = fmt.Sprintf("Codex did not say whether it is signed in (%v).", err), "codex login status"
	case !account.RequiresOpenaiAuth:
		// The user has configured a provider of their own.
		found.Billing = wire.ByAPIKey
	case account.Account.Type == "":
		found.Problem, found.Fix = "Codex is not signed in.", signIn
	case account.Account.Type == "chatgpt":
		found.Billing = wire.BySubscription
	default:
		found.Billing = wire.ByAPIKey
	}
	return found
}

// readAccount asks a server, since `codex login status` ignores providers and prints part of the key.
func readAccount(ctx context.Context, server *exec.Cmd) (result, error) {
	stdin, errIn := server.StdinPipe()
	stdout, errOut := server.StdoutPipe()
	if err := errors.Join(errIn, errOut, server.Start()); err != nil {
		return result{}, err
	}
	defer func() { _, _ = stdin.Close(), server.Wait() }()
	// The npm launcher's child would hold the pipe open past the context's end.
	defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
	_, _ = stdin.Write(slices.Concat(initialize(nil).Line, initialized().Line, ask("account/read", "", object{}).Line))
	for lines := bufio.NewReader(stdout); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return result{}, errors.New("its server ended")
		} else if err != nil {
			return result{}, err
		}
		m, _ := decode(line)
		if method, _, ours := m.answers(); ours && m.Error.Message != "" {
			return result{}, errors.New(m.Error.Message)
		} else if method == "account/read" {
			return m.Result, nil
		}
	}
}
