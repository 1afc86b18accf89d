package opencode_test

import (
	"bufio"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"osmia/core/harness"
	"osmia/core/harness/opencode"
	"osmia/core/testbed"
	"osmia/core/wire"
)

// rig stands in for the runner, between the driver and the real bridge and server.
// It rebuilds the driver from its JSON before every line.
type rig struct {
	*testing.T
	driver  harness.Driver
	stdin   io.Writer
	stdout  *bufio.Reader
	journal strings.Builder
	pending []harness.Event
}

func start(t *testing.T, bed *testbed.Bed, launch harness.Launch, extra ...string) *rig {
	t.Helper()
	launch.Program, launch.Osmia = filepath.Join(bed.User, ".local", "bin", "opencode"), bed.Binary
	launch.Scratch, launch.Folders = t.TempDir(), []string{bed.Dir}
	launch.Tools = harness.ToolServer{Name: "osmia", Command: []string{"/usr/bin/false"}}
	args, env := opencode.Harness().Command(launch)
	bridge := exec.Command(args[0], args[1:]...)
	bridge.Dir, bridge.Env = bed.Dir, slices.Concat(bed.Env, bed.OpenCodeEnv(), env, extra)
	stdin, _ := bridge.StdinPipe()
	stdout, _ := bridge.StdoutPipe()
	if err := bridge.Start(); err != nil {
		t.Fatal(err)
	}
	r := &rig{T: t, driver: opencode.Harness().NewDriver(), stdin: stdin, stdout: bufio.NewReader(stdout)}
	overdue := time.AfterFunc(4*time.Minute, func() { _ = stdin.Close() })
	t.Cleanup(func() {
		overdue.Stop()
		_, _ = stdin.Close(), bridge.Wait()
		if journal := r.journal.String(); t.Failed() {
			t.Logf("the journal ends:\n%s", journal[max(0, len(journal)-6<<10):])
		}
	})
	r.apply(r.driver.Start(launch))
	return r
}

func (r *rig) apply(events []harness.Event) {
	for _, event := range events {
		if write, ok := event.(harness.Write); ok {
			_, _ = r.stdin.Write(write.Line)
		} else {
			r.pending = append(r.pending, event)
		}
	}
}

func (r *rig) read() string {
	r.Helper()
	line, err := r.stdout.ReadBytes('\n')
	if err != nil {
		r.Fatalf("the bridge ended: %v", err)
	}
	r.journal.Write(line)
	state, _ := json.Marshal(r.driver)
	r.driver = opencode.Harness().NewDriver()
	if err := json.Unmarshal(state, r.driver); err != nil {
		r.Fatal(err)
	}
	r.apply(r.driver.Read(line))
	return string(line)
}

func (r *rig) next() harness.Event {
	r.Helper()
	for len(r.pending) == 0 {
		r.read()
	}
	event := r.pending[0]
	r.pending = r.pending[1:]
	return event
}

// await skips to the next event of a type.
func await[E harness.Event](r *rig) E {
	r.Helper()
	for {
		event := r.next()
		if wanted, ok := event.(E); ok {
			return wanted
		}
		switch event.(type) {
		case harness.Ended, harness.Unusable, harness.SessionLost:
			r.Fatalf("got %#v while waiting for %T", event, *new(E))
		}
	}
}

func all[E harness.Event](events []harness.Event) (found []E) {
	for _, event := range events {
		if wanted, ok := event.(E); ok {
			found = append(found, wanted)
		}
	}
	return found
}

func (r *rig) prompt(lines ...string) {
	r.apply(r.driver.Prompt(harness.Input{Text: strings.Join(lines, "\n")}))
}

func (r *rig) answer(request harness.Request, decision harness.Decision) {
	r.apply(r.driver.Answer(request.ID, decision))
}

// finish allows every request, and returns the rest of a turn that must end as outcome.
func (r *rig) finish(outcome wire.Outcome) (events []harness.Event) {
	r.Helper()
	for {
		events = append(events, r.next())
		switch event := events[len(events)-1].(type) {
		case harness.Request:
			r.answer(event, harness.Decision{Verdict: harness.Allow})
		case harness.Ended:
			if event.Outcome != outcome {
				r.Fatalf("the turn ended as %+v", event)
			}
			return events
		}
	}
}

func reply(events []harness.Event) string {
	var texts []string
	for _, text := range all[harness.TextEnded](events) {
		if text.Kind == wire.KindReply && text.Parent == "" {
			texts = append(texts, text.Text)
		}
	}
	return strings.Join(texts, "|")
}
