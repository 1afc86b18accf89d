package sealed

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/attachment"
	"osmia/core/budget"
	"osmia/core/conversation"
	"osmia/core/git"
	"osmia/core/harness"
	"osmia/core/harness/acp"
	"osmia/core/harness/claude"
	"osmia/core/harness/codex"
	"osmia/core/harness/opencode"
	"osmia/core/settings"
	"osmia/core/snapshot"
	"osmia/core/store"
	"osmia/core/terminal"
	"osmia/core/testbed"
	"osmia/core/tools"
	"osmia/core/workspace"
)

// rig is an engine in the test's own process, on a bed's harnesses.
type rig struct {
	*testing.T
	bed    *testbed.Bed
	engine *conversation.Engine
	env    []string
	// seal is set on each launch of a conversation.
	seal func(*harness.Launch)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	bed := testbed.New(t)
	r := &rig{T: t, bed: bed, env: slices.Concat(bed.Env, bed.ClaudeEnv(), bed.OpenCodeEnv(), []string{"PATH=" + bed.User + "/.local/bin:/usr/bin:/bin"})}
	demo := acp.Harness("demo", "Demo agent", []string{bed.Binary, "demo-agent"})
	demo.Scripted, demo.Seals, demo.Inspect = true, true, nil
	catalog := harness.Catalog{claude.Harness(), codex.Harness(), opencode.Harness(), demo, acp.Harness("other", "Other", []string{"other"})}
	for i := range catalog {
		catalog[i].Enabled = true
		command, driver := catalog[i].Command, catalog[i].NewDriver
		catalog[i].Command = func(l harness.Launch) ([]string, []string) { return command(r.sealed(l)) }
		catalog[i].NewDriver = func() harness.Driver { return &sealedDriver{driver(), r} }
	}
	must(0, bed.Home.Create())
	ctx, cancel := context.WithCancel(context.Background())
	db := must(store.Open(ctx, bed.Home.State("osmia.db")))
	environ := func(context.Context) ([]string, error) { return r.env, nil }
	system := git.Git{Environ: environ}
	r.engine = must(conversation.New(ctx, conversation.Config{
		Store: db, Home: bed.Home, Executable: bed.Binary, Tools: tools.Names(), Environ: environ,
		Harnesses:   func() harness.Catalog { return catalog },
		Settings:    func() (settings.Settings, error) { return settings.Default(), nil },
		Workspaces:  workspace.Workspaces{Store: db, Home: bed.Home, Git: system},
		Snapshots:   &snapshot.Snapshots{Store: db, Home: bed.Home, Git: system},
		Attachments: attachment.Attachments{Store: db, Home: bed.Home},
		Terminals:   must(terminal.New(ctx, terminal.Config{Store: db, Home: bed.Home, Executable: bed.Binary, Environ: environ})),
	}))
	t.Cleanup(func() {
		must(0, r.engine.StopAll(ctx))
		must(0, r.engine.Terminals.CloseAll(ctx))
		cancel()
		r.engine.Wait()
		r.engine.Terminals.Wait()
		must(0, db.Close())
	})
	return r
}

type sealedDriver struct {
	harness.Driver
	rig *rig
}

func (d *sealedDriver) Start(l harness.Launch) []harness.Event {
	return d.Driver.Start(d.rig.sealed(l))
}
func (d *sealedDriver) MarshalJSON() ([]byte, error)    { return json.Marshal(d.Driver) }
func (d *sealedDriver) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, d.Driver) }

func (r *rig) sealed(l harness.Launch) harness.Launch {
	if r.seal != nil {
		r.seal(&l)
	}
	return l
}

func (r *rig) job(name, model string, lines ...string) conversation.ReviewerJob {
	return conversation.ReviewerJob{Work: budget.Work{Harness: name, Model: model}, Folder: r.bed.Dir, Prompt: strings.Join(lines, "\n")}
}

func (r *rig) review(job conversation.ReviewerJob) conversation.JobResult {
	r.Helper()
	result, err := r.engine.RunReviewer(r.Context(), job)
	if err != nil {
		r.Fatal(err)
	}
	return result
}

func (r *rig) latest() testbed.Request {
	requests := r.bed.Model.Requests()
	return requests[len(requests)-1]
}

func (r *rig) mentions(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("%q is not in …%s", part, text[max(0, len(text)-600):])
		}
	}
}

func (r *rig) omits(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			r.Errorf("%q is in …%s…", part, text[max(0, at-200):min(len(text), at+200)])
		}
	}
}

func (r *rig) markerDir() string { return filepath.Join(r.bed.User, "markers") }

// markers lists what has run, and forgets it.
func (r *rig) markers() (names []string) {
	for _, entry := range must(os.ReadDir(r.markerDir())) {
		names = append(names, entry.Name())
		must(0, os.Remove(filepath.Join(r.markerDir(), entry.Name())))
	}
	return names
}
