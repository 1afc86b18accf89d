package claude

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// transcripts reads what is new in the files of the TUI's session and its subagents.
type transcripts struct {
	main string
	// since keeps out the past, which a resumed, forked or compacted session has too.
	since   time.Time
	offsets map[string]int64
	// seen holds the ids of the entries and prompts that have been read.
	seen map[string]bool
}

type tailed struct {
	line   json.RawMessage
	at     time.Time
	parent string
}

func newTranscripts() *transcripts {
	return &transcripts{since: time.Now(), offsets: map[string]int64{}, seen: map[string]bool{}}
}

func (t *transcripts) read() []tailed {
	if t.main == "" {
		return nil
	}
	var nested []tailed
	for _, path := range subagentFiles(t.main) {
		if !t.grown(path) {
			continue
		}
		if call := spawner(path); call != "" {
			nested = append(nested, t.tail(path, call)...)
		}
	}
	all := append(t.tail(t.main, ""), nested...)
	slices.SortStableFunc(all, func(a, b tailed) int { return a.at.Compare(b.at) })
	return all
}

func subagentFiles(transcript string) []string {
	return list(filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents"), ".jsonl")
}

// spawner is the id of the call that began a subagent's transcript, if that is known.
func spawner(transcript string) string {
	var meta struct{ ToolUseID string }
	data, _ := os.ReadFile(strings.TrimSuffix(transcript, ".jsonl") + ".meta.json")
	decode(data, &meta)
	return meta.ToolUseID
}

func (t *transcripts) grown(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	// It has been rewritten, as when a message is taken back.
	if info.Size() < t.offsets[path] {
		t.offsets[path] = 0
	}
	return info.Size() > t.offsets[path]
}

func (t *transcripts) tail(path, parent string) (out []tailed) {
	if !t.grown(path) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	// Times within a file are not in order, and the file's order is the true one.
	var latest time.Time
	for lines := bufio.NewReader(io.NewSectionReader(file, t.offsets[path], 1<<62)); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return out
		}
		t.offsets[path] += int64(len(line))
		if at, fresh := t.admit(line); fresh {
			if at.After(latest) {
				latest = at
			}
			out = append(out, tailed{line: line, at: latest, parent: parent})
		}
	}
}

// admit reports whether a line is news of a kind that the driver reads.
func (t *transcripts) admit(line []byte) (at time.Time, fresh bool) {
	var head struct {
		Type, UUID, PromptID string
		Timestamp            time.Time
		Attachment           struct{ Type string }
	}
	if !decode(line, &head) {
		return at, false
	}
	kinds := []string{"user", "assistant", "system", "queue-operation", "queued_command", "goal_status"}
	wanted := slices.Contains(kinds, head.Type) || slices.Contains(kinds, head.Attachment.Type)
	if !wanted || head.Timestamp.Before(t.since) || head.UUID != "" && t.seen[head.UUID] {
		return at, false
	}
	t.seen[head.UUID], t.seen[head.PromptID] = true, true
	return head.Timestamp, true
}

// list gives the paths in a folder, which may be missing, that end in suffix.
func list(dir, suffix string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
