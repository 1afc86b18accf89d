package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"osmia/core/store"
	"osmia/core/wire"
)

const maxClones = 20

// Clones turns repositories into projects in the background.
type Clones struct {
	workspaces Workspaces
	lifetime   context.Context
	working    sync.WaitGroup

	mu  sync.Mutex
	all []*clone
}

type clone struct {
	// Clone is guarded by the mutex of Clones.
	wire.Clone
	cancel context.CancelFunc
	ended  chan struct{}
}

func (c *clone) running() bool { return c.Project == nil && c.Failure == "" }

// NewClones removes what an earlier daemon left half made. Its clones end with ctx.
func NewClones(ctx context.Context, w Workspaces) *Clones {
	c := &Clones{workspaces: w, lifetime: ctx}
	notes, _ := os.ReadDir(w.notePath(""))
	for _, note := range notes {
		c.working.Go(func() { w.unstage(note.Name()) })
	}
	return c
}

// Wait returns once the context given to NewClones has ended, and every clone with it.
func (c *Clones) Wait() {
	<-c.lifetime.Done()
	// Taking the lock lets a Start that saw a live context finish adding its clone.
	c.mu.Lock()
	c.all = nil
	c.mu.Unlock()
	c.working.Wait()
}

// Start begins a clone. Asking again for one that is under way returns that one.
func (c *Clones) Start(ctx context.Context, in wire.NewClone) (wire.Clone, error) {
	url := expandHome(strings.TrimSpace(in.URL))
	if strings.HasPrefix(url, "-") || !filepath.IsAbs(url) && !strings.Contains(url, ":") {
		return wire.Clone{}, wire.Errorf(wire.Invalid, "%.300q is not a repository's address; give one such as https://host/owner/name.git, git@host:owner/name.git or a full path", redact(in.URL))
	}
	folder := cmp.Or(strings.TrimSpace(in.Folder), folderFor(url))
	if !filepath.IsLocal(folder) || folder == "." {
		return wire.Clone{}, wire.Errorf(wire.Invalid, "%q cannot be the name of the clone's folder; give another", folder)
	}
	dir, err := c.workspaces.vacant(ctx, filepath.Join(expandHome(in.Parent), folder), in.Name)
	if err != nil {
		return wire.Clone{}, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, other := range c.all {
		if other.Dir == dir && other.running() {
			if other.URL != redact(url) {
				return wire.Clone{}, wire.Errorf(wire.Conflict, "%s is being cloned to %s; choose another name", other.URL, dir)
			}
			return other.Clone, nil
		}
	}
	c.all = slices.DeleteFunc(c.all, func(other *clone) bool { return !other.running() && (other.Dir == dir || len(c.all) >= maxClones) })
	if len(c.all) >= maxClones {
		return wire.Clone{}, wire.Errorf(wire.Conflict, "%d clones are under way, which is the limit; wait for one to end", maxClones)
	}
	if err := c.lifetime.Err(); err != nil {
		return wire.Clone{}, err
	}
	ctx, cancel := context.WithCancel(c.lifetime)
	job := &clone{Clone: wire.Clone{ID: store.NewID(), URL: redact(url), Dir: dir, Stage: "Connecting"}, cancel: cancel, ended: make(chan struct{})}
	c.all = append(c.all, job)
	c.working.Go(func() { c.run(ctx, job, url, in.Name) })
	return job.Clone, nil
}

func (c *Clones) run(ctx context.Context, job *clone, url, name string) {
	defer close(job.ended)
	defer job.cancel()
	project, err := c.workspaces.makeProject(ctx, job.Dir, name, func(stage string) error {
		return c.workspaces.clone(ctx, url, stage, func(stage string, percent int) {
			c.mu.Lock()
			defer c.mu.Unlock()
			job.Stage, job.Percent = stage, percent
		})
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		job.Failure = err.Error()
	} else {
		job.Project = &project
	}
}

// List returns the clones, oldest first.
func (c *Clones) List(context.Context) ([]wire.Clone, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	list := make([]wire.Clone, len(c.all))
	for i, job := range c.all {
		list[i] = job.Clone
	}
	return list, nil
}

// Drop forgets a clone. If it is under way, this returns once nothing is left of it.
func (c *Clones) Drop(_ context.Context, in wire.ByID) error {
	c.mu.Lock()
	at := slices.IndexFunc(c.all, func(job *clone) bool { return job.ID == in.ID })
	if at < 0 {
		c.mu.Unlock()
		return nil
	}
	job := c.all[at]
	c.all = slices.Delete(c.all, at, at+1)
	c.mu.Unlock()
	job.cancel()
	<-job.ended
	return nil
}

// folderFor is the name that git would choose.
func folderFor(url string) string {
	url = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(redact(url), "/"), ".git"), "/")
	return url[strings.LastIndexAny(url, "/:")+1:]
}

var webLogin = regexp.MustCompile(`(?i)(https?://)[^/\s]*@`)

// redact takes logins, which are often tokens, out of the URLs in a text.
func redact(text string) string { return webLogin.ReplaceAllString(text, "$1") }
