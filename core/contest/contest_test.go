package contest_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func begin(t *testing.T) (*testbed.Bed, wire.NewContest) {
	t.Parallel()
	b := testbed.New(t)
	b.Commit(b.Dir, "f", "start")
	b.Start()
	demo := wire.Setup{Harness: "demo", Permissions: wire.ModeFull}
	return b, wire.NewContest{Dir: b.Dir, Entrants: []wire.Setup{demo, demo, demo}, Text: "!run pwd >f\n!say Done", Key: "once"}
}

// expectOne waits for the only contest to finish, and checks that each entrant worked once, in a worktree of one commit.
func expectOne(t *testing.T, b *testbed.Bed) wire.Contest {
	t.Helper()
	var contests []wire.Contest
	b.Await("the contest", func() bool { contests = testbed.Call(b, wire.ListContests, wire.None{}); return len(contests) > 0 })
	for _, entrant := range contests[0].Entrants {
		testbed.Call(b, wire.AwaitPrompt, wire.ByID{ID: entrant.Prompt})
		expectWork(t, b, entrant.Thread, contests[0].Commit)
	}
	threads, worktrees := testbed.Call(b, wire.ListThreads, wire.ThreadFilter{}), strings.Split(b.Git(b.Dir, "worktree", "list"), "\n")
	if got := []int{len(contests), len(threads), len(worktrees), len(b.Recorded())}; !slices.Equal(got, []int{1, 3, 4, 3}) {
		t.Fatalf("there are %v contests, threads, checkouts and prompts", got)
	}
	return testbed.Call(b, wire.GetContest, wire.ByID{ID: contests[0].ID})
}

func expectWork(t *testing.T, b *testbed.Bed, thread, commit string) {
	t.Helper()
	dir := testbed.Call(b, wire.GetThread, wire.ThreadRef{Thread: thread}).Dir
	if wrote, _ := os.ReadFile(filepath.Join(dir, "f")); string(wrote) != dir+"\n" || b.Git(dir, "rev-parse", "HEAD") != commit {
		t.Fatalf("%s holds %q, or is not at %s", dir, wrote, commit)
	}
}

func TestTheSameKeyAtOnceIsOneContest(t *testing.T) {
	b, request := begin(t)
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			if _, err := client.Call(t.Context(), b.Client, wire.StartContest, request); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	for _, entrant := range expectOne(t, b).Entrants {
		if entrant.Reply != "Done" || entrant.Outcome != wire.TurnCompleted || entrant.Millis == 0 {
			t.Errorf("an entrant's result is %+v", entrant)
		}
	}
	request.Text = "Something else"
	if _, err := client.Call(t.Context(), b.Client, wire.StartContest, request); !wire.Is(err, wire.Conflict) {
		t.Errorf("the key with another prompt gives %v", err)
	}
}

func TestAStartCutShortIsFinishedFromTheSameCommit(t *testing.T) {
	b, request := begin(t)
	// The filter holds up the second checkout of f until the test lets it go.
	b.Write(b.Dir, ".git/info/attributes", "f filter=slow\n")
	b.Git(b.Dir, "config", "filter.slow.smudge",
		`if ! mkdir ~/first && mkdir ~/second; then while [ -d ~/second ] && [ ! -e ~/go ]; do sleep 0.02; done; fi; cat`)
	var caller sync.WaitGroup
	caller.Go(func() { _, _ = client.Call(t.Context(), b.Client, wire.StartContest, request) })
	b.Await("the second worktree", func() bool { _, err := os.Stat(filepath.Join(b.User, "second")); return err == nil })
	b.Kill()
	caller.Wait()
	start := b.Git(b.Dir, "rev-parse", "HEAD")
	b.Commit(b.Dir, "later", "The base moves on.")
	b.Write(b.User, "go", "")
	b.Await("the orphaned git to end", func() bool { return len(b.Running("fsmonitor")) == 0 })
	b.Start()
	if contest := expectOne(t, b); contest.Commit != start {
		t.Errorf("it began at %s, want %s", contest.Commit, start)
	}
}

func TestIfOneEntrantCannotStartNoneIsLeft(t *testing.T) {
	b, request := begin(t)
	broken := request
	broken.Attachments = []string{"missing"}
	if _, err := client.Call(t.Context(), b.Client, wire.StartContest, broken); err == nil {
		t.Fatal("a contest started with a missing attachment")
	}
	if left := b.Git(b.Dir, "branch", "--format=%(refname:short)"); left != "trunk" {
		t.Errorf("the branches are %q", left)
	}
	testbed.Call(b, wire.StartContest, request)
	expectOne(t, b)
}

func TestKeepingLosesNothingAndCanBeUndone(t *testing.T) {
	b, request := begin(t)
	testbed.Call(b, wire.StartContest, request)
	contest := expectOne(t, b)
	entrant := func(i int) wire.ThreadRef { return wire.ThreadRef{Thread: contest.Entrants[i].Thread} }
	expect := func(now wire.Contest, kept string, archived ...bool) {
		t.Helper()
		for i, e := range now.Entrants {
			if expectWork(t, b, e.Thread, contest.Commit); e.Archived != archived[i] || now.Kept != kept {
				t.Fatalf("the contest is %+v, want %q kept and %v archived", now, kept, archived)
			}
		}
	}
	testbed.Call(b, wire.ArchiveThread, entrant(2))
	expect(testbed.Call(b, wire.KeepEntrant, entrant(0)), entrant(0).Thread, false, true, true)
	expect(testbed.Call(b, wire.KeepEntrant, entrant(1)), entrant(1).Thread, true, false, true)
	expect(testbed.Call(b, wire.KeepEntrant, entrant(1)), entrant(1).Thread, true, false, true)
	expect(testbed.Call(b, wire.ReopenContest, wire.ByID{ID: contest.ID}), "", false, false, true)

	for i := range contest.Entrants {
		testbed.Call(b, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: entrant(i), Force: true})
	}
	if left := testbed.Call(b, wire.ListContests, wire.None{}); len(left) > 0 {
		t.Errorf("with no entrant, there is still %+v", left)
	}
}
