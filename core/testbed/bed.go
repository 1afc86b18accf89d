package testbed

import (
	"context"
	"encoding/json"
	"os"
	"testing"
	"time"

	"osmia/core/client"
	"osmia/core/wire"
)

// patience bounds every wait, so that a fault fails its own test with the daemon's log.
const patience = 90 * time.Second

// Bed is a Profile whose methods fail the test instead of returning errors.
type Bed struct {
	*Profile
	t testing.TB
}

// New makes a bed with no daemon yet. When the test ends it stops everything, and fails on leftover processes.
func New(t testing.TB) *Bed {
	t.Helper()
	profile, err := NewProfile()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		log, _ := os.ReadFile(profile.Home.Log())
		if err := profile.Close(); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Logf("the daemon's log ends:\n%s", log[max(0, len(log)-8<<10):])
		}
	})
	return &Bed{Profile: profile, t: t}
}

// Run runs osmia, which must succeed, and returns its standard output.
func (b *Bed) Run(args ...string) string {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), patience)
	defer cancel()
	stdout, err := b.Output(ctx, args...)
	b.must(err)
	return stdout
}

// JSON runs osmia with --json and decodes what it prints.
func (b *Bed) JSON(into any, args ...string) {
	b.t.Helper()
	b.must(json.Unmarshal([]byte(b.Run(append([]string{"--json"}, args...)...)), into))
}

// Start starts the daemon unless it runs already.
func (b *Bed) Start() {
	b.t.Helper()
	b.Run("daemon", "start")
}

// Kill sends the daemon SIGKILL and returns once it is gone.
func (b *Bed) Kill() {
	b.t.Helper()
	b.must(b.KillDaemon(b.t.Context()))
}

// Recorded lists the prompts that demo agents got, in order.
func (b *Bed) Recorded() []string {
	b.t.Helper()
	prompts, err := b.Received()
	b.must(err)
	return prompts
}

// Await returns once done is true. It is for what the daemon sends no event about, such as a file or a process.
func (b *Bed) Await(what string, done func() bool) {
	b.t.Helper()
	if !poll(patience, done) {
		b.t.Fatalf("gave up waiting for %s", what)
	}
}

// Call performs an operation, which must succeed, on the bed's running daemon.
func Call[In, Out any](b *Bed, op wire.Op[In, Out], in In) Out {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), patience)
	defer cancel()
	out, err := client.Call(ctx, b.Client, op, in)
	if err != nil {
		b.t.Fatalf("%s: %v", op.Name, err)
	}
	return out
}

func (b *Bed) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}
