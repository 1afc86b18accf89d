package holder

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"osmia/core/platform"
)

// family starts a helper in the child's own group, and four processes that get away in different ways.
// macOS has no setsid command, but both systems have perl.
const family = `
stay='$SIG{TERM} = $SIG{HUP} = "IGNORE" if $ARGV[0] eq "stubborn"; open F, ">$ARGV[0]"; print F "$$\n"; close F; sleep 600'
leave="use POSIX; setsid; $stay"
perl -e "$stay" helper &
perl -e "$leave" stubborn &
(perl -e "$leave" orphan &)
env -i perl -e "$leave" unmarked &
(set -m; env -i perl -e "$stay" unmarked-orphan &)
echo >started
wait`

func (s script) commands() (all []platform.Process) {
	s.file("started")
	for _, name := range []string{"stubborn", "orphan", "unmarked", "unmarked-orphan"} {
		all = append(all, s.process(name))
	}
	return all
}

func TestEndingTheCommandsSparesTheAgentAndItsHelpers(t *testing.T) {
	t.Parallel()
	s := run(t, family, nil)
	want, helper := s.commands(), s.process("helper")
	got, err := Commands(s.dir)
	check(t, err)
	if len(got) != len(want) || slices.ContainsFunc(want, func(p platform.Process) bool { return !slices.Contains(got, p) }) {
		t.Fatalf("got %v, want %v", got, want)
	}
	for _, process := range append(want, helper) {
		if dir, ok := Of(process.PID); !ok || dir != s.dir {
			t.Errorf("Of(%d) = %q", process.PID, dir)
		}
	}
	End(got)
	if slices.ContainsFunc(want, platform.Process.Alive) || !helper.Alive() || !s.origin().Child.Alive() {
		t.Error("the wrong processes ended")
	}
}

func TestReapLeavesNothingRunning(t *testing.T) {
	for name, end := range map[string]func(script) error{
		"agent":    func(s script) error { return Reap(s.dir) },
		"terminal": func(s script) error { return HangUp(s.dir) },
		"killed holder": func(s script) error {
			_, _ = Commands(s.dir)
			s.killHolder()
			return Reap(s.dir)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var size *Size
			if name == "terminal" {
				size = &Size{Cols: 80, Rows: 24}
			}
			s, bystander := run(t, family, size), run(t, `exec sleep 600`, nil)
			all := append(s.commands(), s.process("helper"), s.origin().Child, s.origin().Holder)
			check(t, end(s))
			if i := slices.IndexFunc(all, platform.Process.Alive); i >= 0 {
				t.Errorf("process %d of %v is left", i, all)
			}
			if !bystander.origin().Child.Alive() {
				t.Error("another holder's child was ended")
			}
		})
	}
}

func TestReapKeepsTheLastWords(t *testing.T) {
	s := run(t, `trap 'echo bye; exit 5' TERM; echo >started; sleep 600 & wait`, nil)
	s.file("started")
	check(t, Reap(s.dir))
	link := s.attach(0)
	if got := readAll(t, link); got != "bye\n" || link.Exit().Code != 5 {
		t.Errorf("got %q, exit %+v", got, link.Exit())
	}
}

func TestReapSparesADaemonAndAHolderStartedInside(t *testing.T) {
	s := run(t, `
		(exec -a osmia "$SELF" daemon run) & echo $! >daemon
		mkdir inner
		echo '{"Command":["/bin/sleep","600"]}' | OSMIA_HOLDER=$PWD/inner "$SELF" holder "$PWD/inner" 3>report &
		wait`, nil)
	inner, daemon := script{t: t, dir: filepath.Join(s.work, "inner")}, s.process("daemon")
	t.Cleanup(func() { check(t, Reap(inner.dir)) })
	eventually(t, "both to start", func() bool {
		report, _ := os.ReadFile(filepath.Join(s.work, "report"))
		args, _ := platform.Invocation(daemon.PID)
		return string(report) == ready && len(args) > 0 && args[0] == "osmia"
	})
	check(t, Reap(s.dir))
	if !daemon.Alive() || !inner.origin().Holder.Alive() || !inner.origin().Child.Alive() {
		t.Error("one of them was ended")
	}
	if dir, ok := Of(daemon.PID); ok {
		t.Errorf("the daemon belongs to %s", dir)
	}
}

func TestReapSparesAReusedPID(t *testing.T) {
	stranger := exec.Command("/bin/sleep", "600")
	check(t, stranger.Start())
	defer func() { _, _ = stranger.Process.Kill(), stranger.Wait() }()
	now, _, _ := platform.Inspect(stranger.Process.Pid)
	earlier := now
	earlier.Start--
	dir := t.TempDir()
	check(t, writeJSON(dir, originFile, origin{Holder: earlier, Child: earlier}))
	appendTracked(dir, []platform.Process{earlier})
	End([]platform.Process{earlier})
	check(t, errors.Join(Reap(dir), HangUp(dir), Reap(filepath.Join(dir, "missing"))))
	if !now.Alive() {
		t.Error("it was ended")
	}
}

func BenchmarkOf(b *testing.B) {
	for b.Loop() {
		Of(os.Getpid())
	}
}
