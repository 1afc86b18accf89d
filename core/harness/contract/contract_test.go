package contract

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

// subjects gives each harness's name, and what it needs before its daemon starts.
var subjects = map[string]func(*testbed.Bed){
	"claude":   (*testbed.Bed).Subscribe,
	"codex":    func(*testbed.Bed) {},
	"opencode": func(*testbed.Bed) {},
	"demo":     func(*testbed.Bed) {},

	overACP: func(b *testbed.Bed) { b.Configure(testbed.OpenCodeOverACP) },
}

const overACP = "acp-opencode"

// unoffered names the clauses that a driver could meet, but for which its agent offers nothing.
var unoffered = map[string][]string{overACP: {"questions", "compact"}}

type clause struct {
	name  string
	holds func(wire.HarnessKind) bool
	check func(*rig)
}

func always(wire.HarnessKind) bool     { return true }
func modelled(k wire.HarnessKind) bool { return !k.Scripted }
func seesAll(k wire.HarnessKind) bool  { return k.Sight == wire.SeesAll || k.Scripted }

// The clauses share one thread, and so as few processes as they can.
var clauses = []clause{
	{"turn", always, turnIsLogged},
	{"failure", always, failureSaysWhy},
	{"stop", always, stopKeepsWhatWasSaid},
	{"commands", always, stopEndsCommands},
	{"approvals", always, approveDenyAndAlways},
	{"withdrawal", always, stopWithdrawsAnApproval},
	{"sight", seesAll, gateSeesEverything},
	{"crash", always, survivesTheDaemon},
	{"tools", func(k wire.HarnessKind) bool { return k.Can.Tools }, schedulesACallback},
	{"delegation", func(k wire.HarnessKind) bool { return k.Can.Tools && k.Sight == wire.SeesAll }, delegates},
	{"steer", func(k wire.HarnessKind) bool { return k.Can.Steer }, steers},
	{"questions", func(k wire.HarnessKind) bool { return k.Can.Questions }, asksQuestions},
	{"todos", func(k wire.HarnessKind) bool { return k.Can.Todos }, keepsTodos},
	{"subagents", func(k wire.HarnessKind) bool { return k.Can.Subagents }, nestsSubagents},
	{"plan", func(k wire.HarnessKind) bool { return k.Can.Plan }, plans},
	{"images", func(k wire.HarnessKind) bool { return k.Can.Images && modelled(k) }, seesImages},
	{"models", func(k wire.HarnessKind) bool { return k.Can.Models }, changesModel},
	{"fast", func(k wire.HarnessKind) bool { return k.Can.Fast }, goesFast},
	{"quota", func(k wire.HarnessKind) bool { return k.Can.Quota }, outlastsALimit},
	{"resume", modelled, resumes},
	{"fork", modelled, forks},
	{"compact", func(k wire.HarnessKind) bool { return k.Can.Compact && modelled(k) }, compacts},
	{"jobs", func(k wire.HarnessKind) bool { return k.Can.Jobs }, makesATitle},
	{"terminal", func(k wire.HarnessKind) bool { return k.Can.Terminal }, switchesToItsTUI},
}

func TestContract(t *testing.T) {
	for name, prepare := range subjects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t)
			prepare(bed)
			thread := bed.NewThread(name, wire.ModeEdits)
			kinds := testbed.Call(bed, wire.ListAbilities, wire.None{})
			kind := kinds[slices.IndexFunc(kinds, func(k wire.HarnessKind) bool { return k.Name == name })]
			for _, c := range clauses {
				if !c.holds(kind) || slices.Contains(unoffered[name], c.name) {
					continue
				}
				passed := t.Run(c.name, func(t *testing.T) {
					r := &rig{T: t, bed: bed.For(t), kind: kind}
					r.Thread = r.bed.Drive(thread.Thread)
					r.mode(wire.ModeEdits)
					r.Mark()
					c.check(r)
				})
				if !passed {
					thread = bed.NewThread(name, wire.ModeEdits)
				}
			}
		})
	}
}

type rig struct {
	*testing.T
	*testbed.Thread
	bed  *testbed.Bed
	kind wire.HarnessKind
}

func (r *rig) mode(mode wire.Mode) {
	testbed.Persist(r.bed, wire.EditThread, wire.ThreadEdit{Target: r.Target, Permissions: mode})
}

func (r *rig) items(kinds ...wire.Kind) []wire.Item { return r.Thread.Log(kinds...) } //nolint:staticcheck // r.Log would read as the test's.

func (r *rig) shape(kinds ...wire.Kind) string {
	var names []string
	for _, item := range r.items(kinds...) {
		names = append(names, string(item.Kind))
	}
	return strings.Join(names, " ")
}

func (r *rig) tab() wire.Conversation { return r.Now().Conversations[0] }

func (r *rig) path(name string) string { return filepath.Join(r.bed.Dir, name) }

func (r *rig) contents(name string) string {
	text, _ := os.ReadFile(r.path(name))
	return strings.TrimSpace(string(text))
}

// latest is the last request of a turn that the model got.
func (r *rig) latest() testbed.Request {
	requests := slices.DeleteFunc(r.bed.Model.Requests(), func(request testbed.Request) bool { return len(request.Tools) == 0 })
	return requests[len(requests)-1]
}

func (r *rig) history() string { return strings.Join(r.latest().Prompts(), "\n") }

func (r *rig) equal(what string, got, want any) {
	r.Helper()
	if got != want {
		r.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func (r *rig) mentions(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Fatalf("%.2000q does not mention %q", text, part)
		}
	}
}
