package github_test

import (
	"reflect"
	"strings"
	"testing"

	"osmia/core/github"
	"osmia/core/platform"
	"osmia/core/testbed/hub"
	"osmia/core/wire"
)

// rig is a client, and a fake GitHub with the sample pull request.
type rig struct {
	*testing.T
	*github.Client
	hub    *hub.Hub
	home   platform.Home
	sample *hub.Pull
	id     wire.PullID
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{T: t, hub: hub.New(t), home: platform.Home(t.TempDir())}
	r.sample = r.hub.Sample()
	r.id = r.sample.ID
	r.restart()
	return r
}

func (r *rig) restart() { r.Client = github.New(r.home, r.hub.Git()) }

// must panics, because a call with two results can have no other argument.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error { return err }

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) equal(what string, got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func (r *rig) refused(err error, code wire.Code, words string) {
	r.Helper()
	if !wire.Is(err, code) || !strings.Contains(err.Error(), words) {
		r.Errorf("got %v, want %s with %q", err, code, words)
	}
}

func fields[T, F any](items []T, field func(T) F) (values []F) {
	for _, item := range items {
		values = append(values, field(item))
	}
	return values
}
