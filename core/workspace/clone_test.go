package workspace_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

// cloner clones into code, inside a folder that holds nothing else.
type cloner struct {
	*testbed.Bed
	t *testing.T
}

func newCloner(t *testing.T) cloner {
	t.Parallel()
	c := cloner{testbed.New(t), t}
	c.Start()
	return c
}

func (c cloner) start(url string) wire.Clone {
	return testbed.Call(c.Bed, wire.StartClone, wire.NewClone{URL: url, Parent: filepath.Join(c.Dir, "code")})
}

func (c cloner) finish(clone wire.Clone) wire.Clone {
	c.Await("the clone to end", func() bool {
		for _, now := range testbed.Call(c.Bed, wire.ListClones, wire.None{}) {
			if now.ID == clone.ID {
				clone = now
			}
		}
		return clone.Project != nil || clone.Failure != ""
	})
	return clone
}

func (c cloner) leftNothing() bool {
	entries, _ := os.ReadDir(c.Dir)
	return len(entries) == 0 && len(testbed.Call(c.Bed, wire.ListProjects, wire.None{})) == 0
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestACloneReportsProgressAndBringsItsSubmodules(t *testing.T) {
	c := newCloner(t)
	library, origin := filepath.Join(c.User, "library"), filepath.Join(c.User, "my café.git")
	c.Git(c.User, "config", "--global", "protocol.file.allow", "always")
	c.Commit(library, "lib.txt", "lib")
	c.Commit(origin, "a.txt", "a")
	c.Git(origin, "submodule", "add", library, "library")
	c.Commit(origin)
	clone := c.finish(c.start("file://" + origin + "/"))
	if clone.Project == nil || clone.Project.Name != "my café" || clone.Percent == 0 {
		t.Fatalf("%+v", clone)
	}
	dir := clone.Project.Folders[0]
	if dir != filepath.Join(c.Dir, "code", "my café") || c.Git(dir, "status", "--porcelain") != "" || c.Git(dir+"/library", "ls-files") != "lib.txt" {
		t.Errorf("the clone in %s is not whole", dir)
	}
}

func TestACloneThatNeedsALoginFailsWithoutAsking(t *testing.T) {
	c := newCloner(t)
	asked := filepath.Join(c.User, "asked")
	c.Write(c.User, "ask", "#!/bin/sh\ntouch "+asked+"\n")
	if err := os.Chmod(filepath.Join(c.User, "ask"), 0o700); err != nil {
		t.Fatal(err)
	}
	c.Git(c.User, "config", "--global", "core.askPass", filepath.Join(c.User, "ask"))
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	for _, login := range []string{"", "secret@", "me:secret@"} {
		clone := c.finish(c.start(strings.Replace(url, "//", "//"+login, 1) + "/private.git"))
		if !strings.Contains(clone.Failure, "it needs a login") || strings.Contains(clone.Failure+clone.URL, "secret") || !c.leftNothing() {
			t.Errorf("%+v", clone)
		}
	}
	if _, err := os.Stat(asked); err == nil {
		t.Error("git asked for a password")
	}
}

func TestACloneThatIsCutShortLeavesNothing(t *testing.T) {
	c := newCloner(t)
	reached := make(chan struct{}, 1)
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		reached <- struct{}{}
		select {
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	}) + "/silent.git"

	clone := c.start(url)
	<-reached
	if again := c.start(url); again.ID != clone.ID || c.leftNothing() {
		t.Fatalf("%+v is not %+v under way", again, clone)
	}
	testbed.Call(c.Bed, wire.DropClone, wire.ByID{ID: clone.ID})
	if !c.leftNothing() {
		t.Error("a stopped clone left something")
	}

	c.start(url)
	<-reached
	c.Kill()
	c.Start()
	c.Await("the next daemon to clear up", func() bool { return c.leftNothing() && len(c.Running(url)) == 0 })
}
