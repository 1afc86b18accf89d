package feedback_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/testbed/hub"
	"osmia/core/wire"
)

// rig is a daemon with a project that is a clone of acme/shop.
type rig struct {
	*testbed.Bed
	t     *testing.T
	hub   *hub.Hub
	shop  *hub.Repo
	clone string
}

func newRig(t *testing.T, settings string, files ...string) rig {
	t.Parallel()
	bed := testbed.New(t)
	r := rig{Bed: bed, t: t, hub: hub.Join(t, bed), clone: filepath.Join(bed.Dir, "shop")}
	r.settle(settings)
	r.shop = r.hub.Repo("acme/shop", append(files, "cart.js", "one\n")...)
	r.shop.Clone(r.clone)
	r.Git(r.clone, "config", "user.name", "Owner")
	r.Git(r.clone, "config", "user.email", "owner@example.com")
	r.Run("project", "add", r.clone)
	return r
}

// settle writes the keys of [pulls].
func (r rig) settle(settings string) {
	r.Configure("default_harness = 'demo'\n[pulls]\nfeedback_permissions = 'full'\n" + settings)
}

// open opens a pull request that adds the two lines of tax.js.
func open(repo *hub.Repo, author, branch string, files ...string) *hub.Pull {
	repo.Commit(branch, append(files, "tax.js", "rate = 1\ntotal = 2\n")...)
	return repo.Open(author, branch, "Add tax", "Adds tax.")
}

func refOf(p *hub.Pull) wire.PullRef { return wire.PullRef{Pull: p.ID.URL()} }

// address has the agent follow the directives, and returns before it has.
func (r rig) address(p *hub.Pull, in wire.NewFeedback, directives ...string) (*testbed.Thread, wire.Prompt) {
	r.t.Helper()
	in.PullRef, in.Note = refOf(p), strings.Join(directives, "\n")
	start := testbed.Persist(r.Bed, wire.AddressFeedback, in)
	return r.Drive(start.Thread), wire.Prompt{ID: start.Prompt}
}

func refused[In, Out any](r rig, op wire.Op[In, Out], in In, why string) {
	r.t.Helper()
	if _, err := client.Call(r.t.Context(), r.Client, op, in); err == nil || !strings.Contains(err.Error(), why) {
		r.t.Fatalf("%s: got %v, want %q", op.Name, err, why)
	}
}

// mentions takes a part that begins with "not " for one that must be absent.
func (r rig) mentions(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "not "); strings.Contains(text, part) == absent {
			r.t.Fatalf("%q (absent: %v) in: %s", part, absent, text)
		}
	}
}

func equal[T comparable](r rig, what string, got, want T) {
	r.t.Helper()
	if got != want {
		r.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// ran is what scripts have added to the file ran in the user's home.
func (r rig) ran() string {
	text, _ := os.ReadFile(filepath.Join(r.User, "ran"))
	return strings.Join(strings.Fields(string(text)), " ")
}
