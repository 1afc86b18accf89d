package claude

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osmia/core/harness"
)

// titleWindow is how near a transcript's end Claude Code keeps repeating its titles.
const titleWindow = 64 << 10

// record is an entry, with what places it in a saved session.
type record struct {
	entry
	Dir       string `json:"cwd"`
	Timestamp string `json:"timestamp"`
	Sidechain bool   `json:"isSidechain"`
}

func (r *record) time() time.Time {
	at, _ := time.Parse(time.RFC3339, r.Timestamp)
	return at
}

func listSaved(ctx context.Context, env []string, known *harness.Glances) ([]harness.Saved, error) {
	root := filepath.Join(configDir(env), "projects")
	projects, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, project := range projects {
		paths = append(paths, list(filepath.Join(root, project.Name()), ".jsonl")...)
	}
	return known.At(ctx, paths, glance)
}

// glance reads a transcript as far as its first prompt, and then its end.
func glance(path string, size int64) (session harness.Saved, err error) {
	d := &driver{Screen: &screen{}}
	err = harness.Records(path, size, func(line []byte, _ int64) error {
		var r record
		if !bytes.Contains(line, []byte(`"message"`)) || !decode(line, &r) {
			return nil
		}
		// Older versions kept subagents' transcripts beside the sessions.
		if r.Sidechain {
			return harness.ErrEnough
		}
		session.Dir = cmp.Or(session.Dir, r.Dir)
		for _, event := range d.entry(&r.entry, "") {
			if prompt, ok := event.(harness.Typed); ok {
				session.ID, session.Title = strings.TrimSuffix(filepath.Base(path), ".jsonl"), harness.TitleFrom(prompt.Text)
				return harness.ErrEnough
			}
		}
		return nil
	})
	if err != nil || session.ID == "" {
		return session, err
	}
	title, err := savedTitle(path, size)
	session.Title = cmp.Or(title, session.Title)
	return session, err
}

// savedTitle is the name that the user gave a session, or else the one that a model did.
func savedTitle(path string, size int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	tail := make([]byte, min(size, titleWindow))
	if _, err := file.ReadAt(tail, size-int64(len(tail))); err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	var titles struct{ CustomTitle, AITitle string }
	beside, _ := os.ReadFile(filepath.Join(strings.TrimSuffix(path, ".jsonl"), "custom-title.json"))
	decode(beside, &titles)
	for line := range bytes.Lines(tail) {
		if bytes.Contains(line[:min(len(line), 32)], []byte(`-title"`)) {
			decode(line, &titles)
		}
	}
	return cmp.Or(titles.CustomTitle, titles.AITitle), nil
}
