package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"osmia/core/platform"
	"osmia/core/settings"
	"osmia/core/wire"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the daemon, the settings, the login shell and the harnesses",
		Example: "  osmia doctor",
		RunE: run(func(ctx context.Context, _ []string) error {
			progress := a.startProgress("Checking")
			checks, err := call(ctx, a, wire.Diagnose, wire.None{})
			if err != nil {
				checks = a.checksWithoutDaemon(ctx, err)
			}
			progress.stop()
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return a.printChecks(checks)
		}),
	}
}

// checksWithoutDaemon explains why there is no daemon, and checks what needs none.
func (a *app) checksWithoutDaemon(ctx context.Context, failure error) []wire.Check {
	path := a.client.Home.State("settings.toml")
	file := wire.Check{Name: "Settings", OK: true, Detail: path}
	if _, err := settings.Load(path); err != nil {
		file.OK, file.Detail = false, err.Error()
	}
	shell := wire.Check{Name: "Login shell", OK: true, Detail: platform.Shell()}
	login := platform.NewLogin(ctx, false)
	if _, err := login.Environ(ctx); err == nil && login.Problem() != "" {
		shell.OK, shell.Detail = false, login.Problem()
	}
	return []wire.Check{{Name: "Daemon", Detail: failure.Error()}, file, shell}
}

func (a *app) printChecks(checks []wire.Check) error {
	failed := 0
	rows := make([][]cell, 0, len(checks))
	for _, check := range checks {
		mark := cell{"ok", green}
		if !check.OK {
			mark = cell{"FAIL", red}
			failed++
		}
		rows = append(rows, []cell{mark, {check.Name, bold}, {text: check.Detail}})
		if check.Fix != "" {
			rows = append(rows, []cell{{}, {}, {"Fix: " + check.Fix, yellow}})
		}
	}
	if !a.json {
		a.out.printf("%s", a.out.layOut(rows, 0))
	} else if err := a.printJSON(checks); err != nil {
		return err
	}
	if failed > 0 {
		return fmt.Errorf("%s failed; follow the advice above and run `osmia doctor` again", counted(failed, "check"))
	}
	return nil
}
