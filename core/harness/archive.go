package harness

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// Archive reads the sessions that a harness keeps on disk. It never writes there.
type Archive struct {
	// List finds the user's sessions, given the login shell's environment. It leaves out
	// subagents' and those with no prompt. A harness that was never used has none.
	List func(ctx context.Context, env []string, known *Glances) ([]Saved, error)
	// Replay tells a session's history as it stands now, in bounded memory. Its last Anchor is where to continue.
	Replay func(ctx context.Context, session Saved, tell Listener) error
}

// Saved is a session on disk.
type Saved struct {
	ID, Title string
	// Dir is where it worked, and Path the file that holds it.
	Dir, Path string
	Updated   time.Time
	// Bytes is its size, if it has files to itself.
	Bytes int64
}

// Listener hears what happened at one time, which may be unknown. Done is the share of the session read so far.
type Listener func(at time.Time, done float64, events []Event) error

const (
	savedTitleLength = 80
	glancers         = 8
)

// TitleFrom makes a title of a prompt, passing over the tagged notes that editors put before it.
func TitleFrom(prompt string) string {
	for line := range strings.Lines(prompt) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "<") {
			return strings.Clone(Headline(line, savedTitleLength))
		}
	}
	return strings.Clone(Headline(prompt, savedTitleLength))
}

// Glances remembers what was found in each file, so that a listing opens only those that have changed.
type Glances struct{ byPath sync.Map }

type glance struct {
	file    fs.FileInfo
	session Saved
}

// At describes files that hold one session each. A file for which look gives no ID is left out.
func (g *Glances) At(ctx context.Context, paths []string, look func(path string, size int64) (Saved, error)) ([]Saved, error) {
	found := make([]Saved, len(paths))
	var group errgroup.Group
	group.SetLimit(glancers)
	for i, path := range paths {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				found[i], err = g.at(path, look)
			}
			return err
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(found, func(s Saved) bool { return s.ID == "" }), err
}

func (g *Glances) at(path string, look func(string, int64) (Saved, error)) (Saved, error) {
	// Opening a named pipe would wait for ever.
	file, err := os.Stat(path)
	if err != nil || !file.Mode().IsRegular() {
		return Saved{}, nil
	}
	stored, _ := g.byPath.Load(path)
	if last, ok := stored.(glance); ok && last.file.Size() == file.Size() && last.file.ModTime().Equal(file.ModTime()) {
		return last.session, nil
	}
	session, err := look(path, file.Size())
	if err != nil {
		return Saved{}, err
	}
	session.Path, session.Updated, session.Bytes = path, file.ModTime(), file.Size()
	g.byPath.Store(path, glance{file, session})
	return session, nil
}
