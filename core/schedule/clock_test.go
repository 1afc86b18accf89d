package schedule

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"osmia/core/attachment"
	"osmia/core/conversation"
	"osmia/core/git"
	"osmia/core/harness"
	"osmia/core/platform"
	"osmia/core/settings"
	"osmia/core/snapshot"
	"osmia/core/store"
	"osmia/core/terminal"
	"osmia/core/wire"
	"osmia/core/workspace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func noEnviron(context.Context) ([]string, error) {
	return nil, errors.New("only the queueing matters here")
}

// idleEngine queues prompts in a real store, and runs none of them.
func idleEngine(t *testing.T) *conversation.Engine {
	home := platform.Home(t.TempDir())
	must(0, home.Create())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	db := must(store.Open(ctx, home.State("osmia.db")))
	engine := must(conversation.New(ctx, conversation.Config{
		Store: db, Home: home, Workspaces: workspace.Workspaces{Store: db, Home: home}, Harnesses: func() harness.Catalog {
			return harness.Catalog{{HarnessKind: wire.HarnessKind{Name: "claude", Enabled: true}}}
		},
		Snapshots:   &snapshot.Snapshots{Store: db, Home: home, Git: git.Git{Environ: noEnviron}},
		Attachments: attachment.Attachments{Store: db, Home: home},
		Terminals:   must(terminal.New(ctx, terminal.Config{Store: db, Home: home})),
		Settings:    func() (settings.Settings, error) { return settings.Default(), nil },
		Environ:     noEnviron,
	}))
	cancel()
	engine.Wait()
	t.Cleanup(func() { must(0, engine.Store.Close()) })
	return engine
}

// Timers stand still while a machine sleeps, and the wall clock jumps.
func TestACallbackFiresOnTimeOrSoonAfterASleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		engine := idleEngine(t)
		var slept atomic.Int64
		schedules := New(engine, func() time.Time { return time.Now().Add(time.Duration(slept.Load())) })
		var clock sync.WaitGroup
		clock.Go(func() { schedules.Run(ctx) })
		defer func() { cancel(); clock.Wait() }()

		target := wire.Destination{Thread: must(engine.CreateThread(ctx, conversation.Caller{}, wire.NewThread{})).ID}
		add := func(when string) string {
			return must(schedules.Add(ctx, conversation.Caller{}, wire.NewSchedule{Destination: target, Callback: wire.Callback{When: when, Prompt: when}})).ID
		}
		after := func(wait time.Duration, id string, fired bool) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			if got := must(schedules.Get(ctx, id)); (got.Next == nil) != fired {
				t.Fatalf("%q is %s", got.Prompt, got.State)
			}
		}
		late, soon := add("in 8 hours"), add("in 30 minutes")
		after(30*time.Minute-time.Millisecond, soon, false)
		after(time.Millisecond, soon, true)
		after(0, late, false)
		slept.Store(int64(12 * time.Hour))
		after(glance, late, true)
	})
}
