package rewind_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

// rig is a thread that may do anything, in a daemon of its own.
type rig struct {
	*testbed.Thread
	t   *testing.T
	bed *testbed.Bed
}

// newRig begins in a repository that holds those files, or in a plain folder if there are none.
func newRig(t *testing.T, harness string, files ...string) rig {
	t.Parallel()
	bed := testbed.New(t)
	if len(files) > 0 {
		bed.Commit(bed.Dir, files...)
	}
	return rig{bed.NewThread(harness, wire.ModeFull), t, bed}
}

// another starts a second thread in the same daemon.
func (r rig) another(in wire.NewThread) rig {
	in.Harness, in.Permissions = "demo", wire.ModeFull
	r.Thread = r.bed.Drive(testbed.Call(r.bed, wire.CreateThread, in))
	return r
}

// turn runs a prompt to its end, and returns its id.
func (r rig) turn(lines ...string) string {
	r.t.Helper()
	done := r.Finish(r.Send(lines...))
	r.equal(done.Outcome, wire.TurnCompleted)
	return done.ID
}

func (r rig) to(id string) wire.RewindRequest { return wire.RewindRequest{Target: r.Target, To: id} }

func (r rig) preview(id string) wire.RewindPlan {
	r.t.Helper()
	return testbed.Call(r.bed, wire.PreviewRewind, r.to(id))
}

func (r rig) run(in wire.RewindRequest) wire.RewindPlan {
	r.t.Helper()
	done := testbed.Call(r.bed, wire.RunRewind, wire.RewindOrder{RewindRequest: in})
	r.equal(done.Failures, []string{})
	return done
}

func (r rig) refused(order wire.RewindOrder, why string) {
	r.t.Helper()
	if _, err := client.Call(r.t.Context(), r.bed.Client, wire.RunRewind, order); err == nil || !strings.Contains(err.Error(), why) {
		r.t.Fatalf("it should be refused with %q: %v", why, err)
	}
}

func (r rig) equal(got, want any) {
	r.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Fatalf("got %v, want %v", got, want)
	}
}

// holds checks files, each given as a path and its text. A text of "-" means that there is no such file.
func (r rig) holds(files ...string) {
	r.t.Helper()
	for pair := range slices.Chunk(files, 2) {
		text, err := os.ReadFile(filepath.Join(r.Dir, pair[0]))
		if err != nil {
			text = []byte("-")
		}
		if got := strings.TrimSpace(string(text)); got != pair[1] {
			r.t.Fatalf("%s holds %.100q, not %q", pair[0], got, pair[1])
		}
	}
}

// listed is a plan's files, with ? after one that others may have changed and ! after one that is kept.
func listed(plan wire.RewindPlan) string {
	var files []string
	for _, file := range plan.Files {
		said := string(file.Action) + " " + file.Path
		if file.Others {
			said += "?"
		}
		if file.Kept {
			said += "!"
		}
		files = append(files, said)
	}
	return strings.Join(files, ", ")
}

func (r rig) prompts() (ids []string) {
	for _, item := range r.Log(wire.KindPrompt) {
		ids = append(ids, item.ID)
	}
	return ids
}

// trouble makes the daemon's git run a line of shell before one of its commands, until the returned function is called.
// It must come before the first turn.
func (r rig) trouble(command, line string) (end func()) {
	system, err := exec.LookPath("git")
	flag := filepath.Join(r.bed.User, "trouble")
	r.bed.Write(r.bed.User, "trouble", "")
	script := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *%s*) while [ -e %q ]; do %s; done;; esac\nexec %q \"$@\"\n", command, flag, line, system)
	if err == nil {
		// A shell writes it, since a file that is open while another test forks cannot be run.
		err = exec.Command("/bin/sh", "-c", `printf %s "$1" >"$2" && chmod 700 "$2"`, "sh", script, filepath.Join(r.bed.User, ".local", "bin", "git")).Run()
	}
	r.equal(err, nil)
	return func() { r.equal(os.Remove(flag), nil) }
}
