package harness_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"osmia/core/harness"
	"osmia/core/harness/claude"
	"osmia/core/harness/codex"
)

func write(t testing.TB, path, text string) string {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// told lists a home's sessions, each as its title and then a line for each event that makes an item.
func told(t *testing.T, kind harness.Harness, home string) map[string][]string {
	found, err := kind.Archive.List(t.Context(), []string{"HOME=" + home}, &harness.Glances{})
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for _, session := range found {
		lines, anchor := []string{session.Title}, ""
		err := kind.Archive.Replay(t.Context(), session, func(_ time.Time, done float64, events []harness.Event) error {
			if done < 0 || done > 1 {
				t.Errorf("the share done is %v", done)
			}
			for _, event := range events {
				switch event := event.(type) {
				case harness.Typed:
					lines = append(lines, "> "+event.Text)
				case harness.TextEnded:
					lines = append(lines, event.Text)
				case harness.ToolBegan:
					lines = append(lines, "$ "+event.Call.Summary)
				case harness.ToolEnded:
					lines = append(lines, fmt.Sprintf("= %s %t", event.Output, event.Failed))
				case harness.Notice:
					lines = append(lines, "! "+event.Text)
				case harness.Anchor:
					anchor = event.ID
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		all[session.ID] = append(lines, "@"+anchor)
	}
	return all
}

func expectTold(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%q\nwant\n%q", got, want)
	}
}

const claudeTranscript = `{"type":"user","uuid":"1","parentUuid":null,"cwd":"/shop","message":{"content":"Look"}}
{"type":"assistant","uuid":"2","parentUuid":"1","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"ls"}}]}}
{"type":"assistant","uuid":"3","parentUuid":"2","message":{"content":[{"type":"tool_use","id":"b","name":"Read","input":{"file_path":"/shop/a"}}]}}
{"type":"user","uuid":"4","parentUuid":"2","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"a"}]}}
{"type":"user","uuid":"5","parentUuid":"3","message":{"content":[{"type":"tool_result","tool_use_id":"b","content":"no","is_error":true}]}}
{"type":"something-new","uuid":"6","parentUuid":"5","message":7}
{"type":"user","uuid":"7","parentUuid":"6","message":{"content":"A mistake"}}
{"type":"assistant","uuid":"8","parentUuid":"7","message":{"content":[{"type":"text","text":"Taken back"}]}}
{"type":"user","uuid":"9","parentUuid":"6","message":{"content":"Better"}}
{"type":"assistant","uuid":"10","parentUuid":"9","message":{"content":[{"type":"text","text":"Kept"}]}}
{"type":"user","uuid":"side","isSidechain":true,"message":{"content":"A subagent's prompt"}}
{"type":"system","subtype":"compact_boundary","uuid":"11","parentUuid":null,"logicalParentUuid":"10"}
{"type":"user","uuid":"12","parentUuid":"11","isCompactSummary":true,"message":{"content":"A summary"}}
{"type":"assistant","uuid":"10","parentUuid":"12","message":{"content":[{"type":"text","text":"Kept"}]}}
{"type":"user","uuid":"13","parentUuid":"12","mess
{"type":"assistant","uuid":"14","parentUuid":"13","message":{"content":[{"type":"text","text":"After the damage"}]}}
{"type":"custom-title","customTitle":"Named"}
{"type":"ai-title","aiTitle":"A model's title"}
`

func TestClaudesBranchesCompactionAndDamageLeaveTheSessionsOwnPath(t *testing.T) {
	home := t.TempDir()
	folder := filepath.Join(home, ".claude", "projects", "-shop")
	write(t, filepath.Join(folder, "plain.jsonl"), claudeTranscript)
	write(t, filepath.Join(folder, "edited.jsonl"), "\ufeff"+strings.ReplaceAll(claudeTranscript, "\n", "\r\n"))
	write(t, filepath.Join(folder, "agent-1.jsonl"), `{"type":"user","uuid":"1","isSidechain":true,"message":{"content":"A subagent's"}}`)
	write(t, filepath.Join(folder, "empty.jsonl"), "")
	all := told(t, claude.Harness(), home)
	expectTold(t, all["plain"], "Named", "> Look", "$ ls", "$ Read a", "= a false", "= no true", "! Messages that were taken back here are left out.",
		"> Better", "Kept", "! Claude Code compacted its context.", "After the damage", "@14")
	expectTold(t, all["edited"], all["plain"]...)
	if len(all) != 2 {
		t.Fatal(all)
	}
}

const legacyRollout = `{"type":"session_meta","payload":{"id":"old","cwd":"/shop","source":"cli"}}
{"type":"event_msg","payload":{"type":"user_message","message":"Fix it","images":["data:"]}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"a","arguments":"{\"command\":[\"bash\",\"-lc\",\"ls\"]}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"{\"output\":\"a\",\"metadata\":{\"exit_code\":0}}"}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"b","arguments":"{\"cmd\":\"false\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"Chunk ID: 1\nWall time: 0 seconds\nProcess exited with code 1\nOutput:\nno"}}
{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","call_id":"c","input":"*** Add File: /shop/b\n+b"}}
{"type":"event_msg","payload":{"type":"agent_message","message":"Fixed"}}
{"type":"event_msg","payload":{"type":"task_complete","turn_id":"1"}}
{"type":"event_msg","payload":{"type":"task_complete","turn_id":"2"}}
{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}
{"type":"event_msg","payload":{"type":"agent_mess`

func pagedHeader(id, more string) string {
	return `{"type":"session_meta","payload":{"id":"` + id + `","history_mode":"paginated"` + more + "}}\n"
}

func pagedTurn(text string) string {
	return `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":"` + text + `"}]}}}
{"type":"event_msg","payload":{"type":"task_complete","turn_id":"` + text + `"}}
`
}

func rollout(home, ids string) string {
	return filepath.Join(home, ".codex", "sessions", "2026", "01", "02", "rollout-2026-01-02T03-04-05-"+ids+".jsonl")
}

func TestCodexsForksRevertsAndOlderRolloutsAreRead(t *testing.T) {
	home, start := t.TempDir(), pagedHeader("a", "")+pagedTurn("one")
	base := fmt.Sprintf(`,"history_base":{"thread_id":"a","end_byte_offset":%d}`, len(start))
	write(t, rollout(home, "a"), start+pagedTurn("reverted"))
	write(t, rollout(home, "a_b"), pagedHeader("a", base)+pagedTurn("two"))
	write(t, rollout(home, "fork"), pagedHeader("fork", base))
	write(t, rollout(home, "loop"), pagedHeader("loop", `,"history_base":{"thread_id":"loop"}`)+pagedTurn("alone"))
	write(t, rollout(home, "ours"), pagedHeader("ours", `,"originator":"osmia"`)+pagedTurn("one"))
	write(t, rollout(home, "old"), legacyRollout)
	write(t, filepath.Join(home, ".codex", "session_index.jsonl"), `{"id":"a","thread_name":"First"}`+"\n"+`{"id":"a","thread_name":"Renamed"}`)
	all := told(t, codex.Harness(), home)
	expectTold(t, all["a"], "Renamed", "> one", "> two", "@two")
	expectTold(t, all["fork"], "one", "> one", "@one")
	expectTold(t, all["loop"][2:], "> alone", "@alone")
	expectTold(t, all["ours"])
	expectTold(t, all["old"], "Fix it", "> Fix it\n[image]", "$ ls", "= a false", "$ false", "= no true", "$ Write b", "Fixed",
		"! The last 1 of the turns above were taken back, and Codex no longer sees them.", "@1")
}

func FuzzAnyFileIsListedAndReplayedWithoutFailing(f *testing.F) {
	f.Add(claudeTranscript)
	f.Add(legacyRollout)
	f.Add(pagedHeader("a", "") + pagedTurn("one") + `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"FileChange","changes":{"a":{"type":"add"}}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		home := t.TempDir()
		write(t, filepath.Join(home, ".claude", "projects", "p", "s.jsonl"), text)
		write(t, rollout(home, "a"), text)
		told(t, claude.Harness(), home)
		told(t, codex.Harness(), home)
	})
}

func TestALongStringIsCutBetweenCharactersWhereverItsLimitFalls(t *testing.T) {
	const tricky = `é\"\\\u00e9語\n`
	for shift := range len(tricky) {
		long := `"` + strings.Repeat("a", harness.MaxText-shift) + strings.Repeat(tricky, 5) + `"`
		path := write(t, filepath.Join(t.TempDir(), "lines"), "["+long+`,"next"]`+"\n"+`["last"]`)
		var whole string
		var got []string
		if err := json.Unmarshal([]byte(long), &whole); err != nil {
			t.Fatal(err)
		}
		err := harness.Records(path, math.MaxInt64, func(line []byte, _ int64) error {
			var texts []string
			defer func() { got = append(got, texts...) }()
			return json.Unmarshal(line, &texts)
		})
		if err != nil {
			t.Fatal(shift, err)
		}
		if kept, cut := strings.CutSuffix(got[0], harness.CutMark); !cut || !strings.HasPrefix(whole, kept) || len(kept) < harness.MaxText-len(tricky) {
			t.Fatalf("at %d it ends in %q", shift, got[0][len(got[0])-60:])
		}
		expectTold(t, got[1:], "next", "last")
	}
}
