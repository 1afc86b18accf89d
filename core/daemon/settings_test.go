package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestSettingsAreEditedAndTakeEffect(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	mine := fmt.Sprintf("# Mine.\n[harness.bee]\nacp = [%q, 'demo-agent']\nlabel = 'Bee'\n", bed.Binary)
	bed.Configure("handoff_at = 50\noops = 1\n" + mine)
	bed.Start()
	refused := func(edit wire.SettingsEdit, why string) {
		t.Helper()
		_, err := client.Call(t.Context(), bed.Client, wire.ChangeSettings, edit)
		failsWith(t, err, why)
	}
	if got := testbed.Call(bed, wire.GetSettings, wire.None{}); got.HandoffAt != 50 {
		t.Errorf("a file with a fault gave %+v", got)
	}
	refused(wire.SettingsEdit{Harness: new("bee")}, `line 2: "oops"`)

	bed.Configure(mine)
	refused(wire.SettingsEdit{Enabled: map[string]bool{"claude": false}}, "Claude Code is the harness for new threads")
	refused(wire.SettingsEdit{Enabled: map[string]bool{"wasp": true}}, `no harness named "wasp"`)
	refused(wire.SettingsEdit{Reviewer: new("bee")}, "Bee cannot answer outside a session")
	edited := testbed.Call(bed, wire.ChangeSettings, wire.SettingsEdit{Harness: new("bee"), Enabled: map[string]bool{"claude": false}})
	refused(wire.SettingsEdit{Fallback: new("claude")}, "turned off")
	if text, _ := os.ReadFile(edited.Path); edited.Harness != "bee" || !strings.Contains(string(text), mine) {
		t.Errorf("got %+v from %s", edited, text)
	}
	var offered []string
	for _, kind := range testbed.Call(bed, wire.ListAbilities, wire.None{}) {
		offered = append(offered, fmt.Sprint(kind.Name, " ", kind.Enabled))
	}
	if want := []string{"claude false", "codex true", "opencode true", "bee true", "demo false"}; !slices.Equal(offered, want) {
		t.Errorf("the kinds are %q", offered)
	}
	if reply := bed.NewThread("", wire.ModeEdits).Ask("!say buzz"); reply != "buzz" {
		t.Errorf("the new default said %q", reply)
	}
}

func TestTheDoctorExcusesAHarnessThatNobodyWants(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	ok(t, os.Remove(filepath.Join(bed.User, ".local", "bin", "codex")))
	profile, err := os.ReadFile(filepath.Join(bed.User, ".profile"))
	ok(t, err)
	ok(t, os.WriteFile(filepath.Join(bed.User, ".profile"), append(profile, "printf x >>~/logins\n"...), 0o600))
	bed.Configure("harness.opencode.enabled = false\n")
	report := bed.Run("doctor")
	for _, part := range []string{"signed in, paid by an API key", "not installed; to use it, run", "turned off"} {
		if !strings.Contains(report, part) || strings.Contains(report, "Demo") {
			t.Errorf("wanting %q, got\n%s", part, report)
		}
	}
	if logins, _ := os.ReadFile(filepath.Join(bed.User, "logins")); len(logins) != 1 {
		t.Errorf("the login shell ran %d times", len(logins))
	}

	bed.Configure("default_harness = 'codex'\nharness.claude.enabled = false\nharness.opencode.enabled = false\nharness.bee.terminal = 'no-such-program'\n")
	var failed []string
	for _, check := range testbed.Call(bed, wire.Diagnose, wire.None{}) {
		if !check.OK {
			failed = append(failed, check.Name)
		}
	}
	if !slices.Equal(failed, []string{"Codex", "bee"}) {
		t.Errorf("these failed: %q", failed)
	}
}
