package testbed

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// TranscriptStart is the time of a made-up transcript's first entry. The others follow a second apart.
var TranscriptStart = time.Date(2025, time.March, 1, 9, 0, 0, 0, time.UTC)

// WriteTranscript saves a Claude Code session too long to make by talking, and returns its path. It worked in dir.
// Each turn is a prompt, a command whose output has the size that output gives, and a reply.
func (p *Profile) WriteTranscript(id, dir string, turns int, output func(turn int) int) (string, error) {
	path := filepath.Join(p.User, ".claude", "projects", "made-up", id+".jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.Create(path)
	if err != nil {
		return "", err
	}
	out, count := bufio.NewWriter(file), 0
	lines := json.NewEncoder(out)
	add := func(role, stop string, content any, more object) {
		more["type"], more["message"] = role, object{"id": fmt.Sprint("msg", count), "role": role, "content": content, "stop_reason": stop}
		more["uuid"], more["parentUuid"] = fmt.Sprint(id, "-", count+1), fmt.Sprint(id, "-", count)
		more["sessionId"], more["cwd"], more["timestamp"] = id, dir, TranscriptStart.Add(time.Duration(count)*time.Second)
		count++
		_ = lines.Encode(more) // Flush reports a failure.
	}
	const line = "ok  \"shop/cart\"\t0.01s, and no race\n"
	for turn := range turns {
		call, size := fmt.Sprint("call", turn), output(turn)
		printed := strings.Repeat(line, size/len(line)+1)[:size]
		add("user", "", fmt.Sprint("Run test ", turn), object{})
		add("assistant", "tool_use", []object{{"type": "tool_use", "id": call, "name": "Bash", "input": object{"command": "go test"}}}, object{})
		// Claude Code saves an output twice.
		add("user", "", []object{{"type": "tool_result", "tool_use_id": call, "content": printed}}, object{"toolUseResult": object{"stdout": printed}})
		add("assistant", "end_turn", []object{{"type": "text", "text": fmt.Sprintf("Test %d passes.", turn)}}, object{})
	}
	return path, errors.Join(out.Flush(), file.Close())
}
