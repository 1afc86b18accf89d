package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"osmia/core/wire"
)

const (
	maxMatches = 50
	// A list is read again once it is freshFor old, or ten times what it took to read if that is longer.
	freshFor = 2 * time.Second
	// keptFor is how long an unused list stays in memory.
	keptFor = 10 * time.Minute
)

// Completer finds files by a few letters of their path.
type Completer struct {
	Workspaces Workspaces

	mu      sync.Mutex
	folders map[string]*listing
}

// listing is one folder's files, as last read.
type listing struct {
	// first is closed once the folder has been read.
	first   chan struct{}
	files   []file
	stale   time.Time
	reading bool
	expiry  *time.Timer
}

// Complete lists the best matches in every folder of a place. Only the first call for a folder waits for the disk.
func (c *Completer) Complete(ctx context.Context, query wire.FileQuery) ([]wire.FileMatch, error) {
	folders, err := c.Workspaces.FoldersOf(ctx, query.Place)
	if err != nil {
		return nil, err
	}
	listings := make([]*listing, len(folders))
	for i, folder := range folders {
		listings[i] = c.listing(ctx, folder)
	}
	labels, typed := labelsOf(folders), strings.ToLower(strings.TrimPrefix(strings.TrimSpace(query.Query), "./"))
	var best ranking
	for i, l := range listings {
		select {
		case <-l.first:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		c.mu.Lock()
		files := l.files
		c.mu.Unlock()
		best.search(files, i, typed)
		if inside, named := strings.CutPrefix(typed, strings.ToLower(labels[i])+"/"); named {
			best.search(files, i, inside)
		}
	}
	matches := []wire.FileMatch{}
	for _, hit := range best {
		match := wire.FileMatch{Path: filepath.Join(folders[hit.folder], hit.path), Relative: hit.path, Folder: labels[hit.folder]}
		// Git still lists a tracked file that has been deleted.
		if _, err := os.Lstat(match.Path); err == nil && !slices.ContainsFunc(matches, func(m wire.FileMatch) bool { return m.Path == match.Path }) {
			matches = append(matches, match)
		}
	}
	return matches, nil
}

// listing returns a folder's list, and has it read in the background if it is new or stale.
func (c *Completer) listing(ctx context.Context, folder string) *listing {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.folders[folder]
	if l == nil {
		if c.folders == nil {
			c.folders = map[string]*listing{}
		}
		l = &listing{first: make(chan struct{}), expiry: time.AfterFunc(keptFor, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.folders, folder)
		})}
		c.folders[folder] = l
	}
	l.expiry.Reset(keptFor)
	if !l.reading && time.Now().After(l.stale) {
		l.reading = true
		// The next keystroke cancels this call, and wants the list too.
		go c.refresh(context.WithoutCancel(ctx), folder, l)
	}
	return l
}

func (c *Completer) refresh(ctx context.Context, folder string, l *listing) {
	began := time.Now()
	files := listFiles(ctx, folder, c.Workspaces.Home.State())
	c.mu.Lock()
	defer c.mu.Unlock()
	if l.stale.IsZero() {
		close(l.first)
	}
	l.files, l.reading, l.stale = files, false, time.Now().Add(max(freshFor, 10*time.Since(began)))
}

// labelsOf names each of several folders by as much of the end of its path as sets it apart.
func labelsOf(folders []string) []string {
	labels := make([]string, len(folders))
	if len(folders) == 1 {
		return labels
	}
	for i, folder := range folders {
		names := strings.Split(folder, "/")
		for from := range slices.Backward(names) {
			labels[i] = strings.Join(names[from:], "/")
			if !slices.ContainsFunc(folders, func(other string) bool { return other != folder && strings.HasSuffix(other, "/"+labels[i]) }) {
				break
			}
		}
	}
	return labels
}
