package daemon

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"osmia/core/platform"
	"osmia/core/wire"
)

// lowDisk is the free space below which the doctor speaks up.
const lowDisk = 200 << 20

func demoMode() bool { return os.Getenv(platform.EnvDemo) == "1" }

func (d *daemon) status(ctx context.Context) (wire.Status, error) {
	counts, err := d.store.CountActivity(ctx)
	defaults, _ := d.settings()
	return wire.Status{
		Harness: defaults.Harness, Permissions: defaults.Permissions,
		Running: true, PID: os.Getpid(), URL: d.url, Version: wire.Version, Home: string(d.Home), Demo: demoMode(),
		Working: int(counts.Working), Terminals: int(counts.Terminals), Scheduled: int(counts.Scheduled), Warnings: d.warnings(),
	}, err
}

func (d *daemon) warnings() []string {
	warnings := append([]string{d.portWarning, d.login.Problem()}, d.engine.Faults()...)
	if _, err := d.settings(); err != nil {
		warnings = append(warnings, err.Error())
	}
	return slices.DeleteFunc(warnings, func(warning string) bool { return warning == "" })
}

// harnesses looks again at the login shell if one is not ready, since the owner may just have fixed that.
func (d *daemon) harnesses(ctx context.Context) ([]wire.Harness, error) {
	found, err := d.describeHarnesses(ctx)
	if err != nil || d.InheritEnv || !slices.ContainsFunc(found, func(h wire.Harness) bool { return !h.Ready }) {
		return found, err
	}
	d.login.Refresh()
	return d.describeHarnesses(ctx)
}

func (d *daemon) describeHarnesses(ctx context.Context) ([]wire.Harness, error) {
	env, err := d.login.Environ(ctx)
	if err != nil {
		return nil, err
	}
	current, _ := d.settings()
	found := []wire.Harness{}
	for _, h := range d.catalog() {
		if !h.Scripted || demoMode() {
			found = append(found, h.Describe(ctx, env, current.Commands[h.Name]))
		}
	}
	return found, nil
}

func (d *daemon) diagnose(ctx context.Context) ([]wire.Check, error) {
	harnesses, err := d.harnesses(ctx)
	if err != nil {
		return nil, err
	}
	_, badSettings := d.settings()
	checks := []wire.Check{
		check("Daemon", fmt.Sprintf("version %s at %s", wire.Version, d.url), strings.TrimSpace(d.portWarning+" "+strings.Join(d.engine.Faults(), " "))),
		d.checkDisk(),
		check("Database", "no damage found", problem(d.store.Check(ctx))),
		check("Settings", d.Home.State("settings.toml"), problem(badSettings)),
		check("Login shell", platform.Shell(), d.login.Problem()),
	}
	for _, h := range harnesses {
		c := check(h.Label, strings.TrimSpace(h.Version+" "+h.Path), h.Problem)
		c.Fix = h.Fix
		checks = append(checks, c)
	}
	return checks, nil
}

func (d *daemon) checkDisk() wire.Check {
	var disk syscall.Statfs_t
	err := syscall.Statfs(string(d.Home), &disk)
	free := disk.Bavail * uint64(disk.Bsize)
	if err == nil && free < lowDisk {
		err = fmt.Errorf("only %d MiB is free on the disk that holds %s; free some space", free>>20, d.Home)
	}
	return check("Data folder", fmt.Sprintf("%s, %.1f GiB free", d.Home, float64(free)/(1<<30)), problem(err))
}

func check(name, fine, problem string) wire.Check {
	if problem != "" {
		return wire.Check{Name: name, Detail: problem}
	}
	return wire.Check{Name: name, OK: true, Detail: fine}
}

func problem(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
