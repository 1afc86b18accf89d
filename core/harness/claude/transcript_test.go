package claude_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"osmia/core/harness"
	"osmia/core/harness/claude"
)

func FuzzARestoredDriverReadsATranscriptAsTheOriginal(f *testing.F) {
	f.Add([]byte(`{"type":"user","uuid":"1","sessionId":"s","permissionMode":"plan","origin":{"kind":"human"},"message":{"content":"hi"}}
{"type":"assistant","uuid":"2","message":{"id":"m","usage":{"input_tokens":3},"content":[{"type":"tool_use","id":"t","name":"ExitPlanMode"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t"}]},"toolUseResult":{"status":"async_launched","backgroundTaskId":"b"}}
{"type":"attachment","attachment":{"type":"queued_command","prompt":"also","origin":{"kind":"human"}}}
{"type":"queue-operation","content":"<task-notification><tool-use-id>t</tool-use-id><status>completed</status>"}
{"type":"system","subtype":"turn_duration"}
{"type":"user","message":{"content":"<command-name>/goal</command-name><command-args>x</command-args>"}}
{"type":"system","subtype":"local_command","content":"<local-command-stdout>Goal set: x</local-command-stdout>"}
{"type":"user","uuid":"3","message":{"content":"<bash-input>ls</bash-input>"}}
{"type":"user","message":{"content":"<bash-stdout>a</bash-stdout>"},"toolUseResult":"changed its type"}
{"type":"assistant","isApiErrorMessage":true,"error":"rate_limit","apiErrorParams":{"rate_limit_info":{"resetsAt":9}}}`))
	f.Fuzz(func(t *testing.T, transcript []byte) {
		original := claude.Harness().NewDriver()
		original.Start(harness.Launch{Folders: []string{"/"}, Screen: "/screen"})
		for entry := range bytes.Lines(transcript) {
			state, err := json.Marshal(original)
			expect(t, "saving", err, nil)
			restored := claude.Harness().NewDriver()
			expect(t, "restoring", json.Unmarshal(state, restored), nil)
			line := []byte(`{"type":"osmia_bridge","subtype":"entry","entry":` + string(entry) + "}")
			if got, want := restored.Read(line), original.Read(line); !reflect.DeepEqual(got, want) {
				t.Fatalf("on %s: got %+v, want %+v", entry, got, want)
			}
		}
	})
}
