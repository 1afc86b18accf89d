package pull

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"osmia/core/github"
	"osmia/core/wire"
)

func TestUploadsStayInTheirFolder(t *testing.T) {
	dir, names := t.TempDir(), []string{"../../cart #2.png", "a.png", "a.png", "..", "-\n.mov"}
	var uploads []wire.Upload
	for i, name := range names {
		uploads = append(uploads, wire.Upload{Name: name, Data: []byte{byte(i)}})
	}
	paths, err := lay(dir, uploads)
	if err != nil || len(paths) != len(names) {
		t.Fatal(paths, err)
	}
	for i, path := range paths {
		data, _ := os.ReadFile(path)
		if filepath.Dir(filepath.Dir(path)) != dir || strings.ContainsAny(filepath.Base(path), "#\n") || !slices.Equal(data, uploads[i].Data) {
			t.Errorf("%q went to %q, which holds %v", names[i], path, data)
		}
	}
}

func TestEachCommentIsNewsOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stored []byte
		told := map[wire.CommentID]int{}
		for _, numbers := range rapid.SliceOf(rapid.SliceOfDistinct(rapid.Int64Range(1, 9), rapid.ID)).Draw(t, "looks") {
			s := sight{threads: []wire.PullThread{{}}}
			// GitHub numbers each kind apart, so the same number is two comments.
			for _, number := range numbers {
				s.comments = append(s.comments, wire.PullComment{ID: wire.CommentID{Kind: wire.OnPull, Number: number}})
				s.threads[0].Comments = append(s.threads[0].Comments, wire.PullComment{ID: wire.CommentID{Kind: wire.OnLine, Number: number}})
			}
			present := slices.Concat(s.comments, s.threads[0].Comments)
			var news News
			news, stored = s.news(stored)
			for _, thread := range news.Threads {
				news.Comments = append(news.Comments, thread.Comments...)
			}
			for _, comment := range news.Comments {
				told[comment.ID]++
			}
			for _, comment := range present {
				if told[comment.ID] != 1 {
					t.Fatalf("%s was told %d times", comment.ID, told[comment.ID])
				}
			}
		}
	})
}

func TestALookWaitsForTheRateLimit(t *testing.T) {
	limit := &github.RateLimitError{Reset: time.Now().Add(40 * time.Minute)}
	if wait := pause(wire.LinkedPull{State: wire.PullOpen, Checks: wire.CheckPending}, 0, limit); wait < 30*time.Minute {
		t.Errorf("the next look is in %v", wait)
	}
}
