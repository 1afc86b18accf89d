package daemon_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"osmia/core/platform"
	"osmia/core/testbed"
	"osmia/core/wire"
)

// standIn runs its command as the real programs do, and leaves the machine alone.
const standIn = `#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
exec "$@"
`

func awakeBed(t *testing.T) (bed *testbed.Bed, holds func(n int)) {
	bed = testbed.New(t)
	for _, name := range []string{"systemd-inhibit", "caffeinate"} {
		if err := os.WriteFile(filepath.Join(bed.User, ".local", "bin", name), []byte(standIn), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := bed.Setenv(platform.EnvKeepAwake + "=1"); err != nil {
		t.Fatal(err)
	}
	t.Parallel()
	return bed, func(n int) {
		t.Helper()
		bed.Await("the right number of holds", func() bool { return len(bed.Running("read -r _")) == n })
	}
}

func TestTheMachineIsAwakeOnlyWhileAnAgentWorks(t *testing.T) {
	bed, holds := awakeBed(t)
	thread := bed.NewThread("demo", wire.ModeAsk)
	thread.Send("!run until [ -e go ]; do sleep 0.1; done", "!run true", "!hang")
	thread.Answer(wire.AnswerAllow)
	holds(1)
	bed.Write(bed.Dir, "go", "")
	holds(0)
	thread.Answer(wire.AnswerAllow)
	holds(1)
	testbed.Call(bed, wire.ChangeSettings, wire.SettingsEdit{KeepAwake: new(false)})
	holds(0)
	testbed.Call(bed, wire.ChangeSettings, wire.SettingsEdit{KeepAwake: new(true)})
	holds(1)
	bed.Run("daemon", "stop")
	holds(0)
	if bed.Sleeping("20") {
		t.Error("the hold outlives a stop")
	}
}

func TestTheHoldBridgesACrashAndThenLapses(t *testing.T) {
	bed, holds := awakeBed(t)
	bed.NewThread("demo", wire.ModeAsk).Send("!hang")
	holds(1)
	bed.Kill()
	bed.Await("the hold to count down", func() bool { return bed.Sleeping("20") })
	bed.Start()
	holds(1)
	for _, lapsing := range bed.Processes() {
		if len(lapsing.Args) > 0 && lapsing.Args[0] == "sleep" {
			lapsing.Signal(syscall.SIGTERM)
		}
	}
}
