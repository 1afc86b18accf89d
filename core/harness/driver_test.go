package harness_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"osmia/core/harness"
	"osmia/core/harness/acp"
	"osmia/core/harness/claude"
	"osmia/core/harness/codex"
	"osmia/core/harness/opencode"
)

var transcripts = []string{
	`{"type":"control_response","response":{"subtype":"success","request_id":"initialize"}}
{"type":"system","subtype":"init","session_id":"s"}
{"type":"stream_event","event":{"type":"content_block_delta","delta":{"text":"hi"}}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"ls"}}]}}
{"type":"control_request","request_id":"h","request":{"subtype":"hook_callback","input":{"cwd":"/x","tool_name":"Read","tool_input":{"file_path":"/x/a"}}}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":[{"type":"image"}]}]}}
{"type":"result","total_cost_usd":1,"usage":"changed its type"}`,
	`{"type":"control_response","response":{"subtype":"success","request_id":"initialize","response":{"models":[{"value":"default"}]}}}
{"type":"system","subtype":"commands_changed","commands":[{"name":"goal"}]}
{"type":"system","subtype":"status","permissionMode":"plan"}
{"type":"assistant","uuid":"a","message":{"content":[{"type":"text","text":"a plan"}],"usage":{"input_tokens":5}}}
{"type":"control_request","request_id":"p","request":{"subtype":"can_use_tool","tool_name":"ExitPlanMode","input":{}}}
{"type":"control_request","request_id":"q","request":{"subtype":"can_use_tool","tool_name":"AskUserQuestion","input":{"questions":[{"question":"Which?"}]}}}
{"type":"system","subtype":"background_tasks_changed","tasks":[{"task_id":"b"}]}
{"type":"system","subtype":"task_started","task_type":"local_agent","tool_use_id":"t","is_backgrounded":true}
{"type":"system","subtype":"task_notification","tool_use_id":"t","status":"completed","summary":"done"}
{"type":"conversation_reset"}`,
	`{"id":1,"result":{"protocolVersion":1,"authMethods":[]}}
{"id":2,"result":{"sessionId":"s"}}
{"method":"session/update","params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"hi"}}}}
{"method":"session/update","params":{"update":{"sessionUpdate":"tool_call","toolCallId":"t","kind":"edit","content":[{"type":"diff","path":"/a","newText":"x"}]}}}
{"id":"p","method":"session/request_permission","params":{"toolCall":{"toolCallId":"t"},"options":[{"optionId":"y","name":"Yes","kind":"allow_once"}]}}
{"method":"session/update","params":{"update":{"sessionUpdate":"tool_call_update","toolCallId":"t","status":"completed"}}}
{"id":3,"result":{"stopReason":"end_turn"}}`,
	`{"id":1,"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true,"sessionCapabilities":{"fork":{}}}}}
{"id":2,"result":{"sessionId":"s","configOptions":[{"id":"mode","type":"select","currentValue":"plan","options":[{"options":[{"value":"plan"},{"value":"go"}]}]}]}}
{"method":"session/update","params":{"update":{"sessionUpdate":"available_commands_update","availableCommands":[{"name":"init"}]}}}
{"id":3,"result":{}}
{"id":4,"result":{"configOptions":[{"id":"m","category":"model","type":"select","currentValue":"a","options":[{"value":"a"}]}]}}
{"id":"f","method":"elicitation/create","params":{"requestedSchema":{"properties":{"a":{"enum":["x"]}}}}}
{"method":"session/update","params":{"update":{"sessionUpdate":"plan","entries":[{"content":"dig"}]}}}
{"method":"session/update","params":{"update":{"sessionUpdate":"usage_update","used":1,"cost":{"amount":1,"currency":"USD"}}}}
{"id":5,"result":{"stopReason":"end_turn"}}`,
	`{"type":"osmia.loaded"}
{"type":"osmia.opened","opened":{"offer":{"models":[{"id":"a/b"}]}}}
{"type":"osmia.response","response":{"order":"create","made":"s"}}
{"type":"session.status","properties":{"sessionID":"s","status":{"type":"busy"}}}
{"type":"message.updated","properties":{"sessionID":"s","info":{"id":"m","role":"assistant","summary":{}}}}
{"type":"message.part.updated","properties":{"sessionID":"s","part":{"id":"p","messageID":"m","type":"text"}}}
{"type":"message.part.delta","properties":{"sessionID":"s","partID":"p","field":"text","delta":"hi"}}
{"type":"osmia.call","properties":{"id":"g","sessionID":"s","name":"bash","args":{"command":"ls"}}}
{"type":"message.part.updated","properties":{"sessionID":"s","part":{"id":"t","messageID":"m","type":"tool","tool":"task","state":{"status":"running","metadata":{"sessionId":"c"}}}}}
{"type":"question.asked","properties":{"id":"q","questions":[{"question":"Which?","options":[{"label":"a"}]}]}}
{"type":"session.status","properties":{"sessionID":"s","status":{"type":"idle"}}}`,
	`{"id":"osmia initialize ","result":{}}
{"id":"osmia config/read ","result":{"config":{"model":"m"}}}
{"id":"osmia model/list ","result":{"data":[{"model":"n","isDefault":true}]}}
{"id":"osmia hooks/list ","result":{"data":[{"hooks":[{"key":"/<session-flags>/config.toml:pre_tool_use:0:0","enabled":true,"trustStatus":"trusted"}]}]}}
{"id":"osmia skills/list ","error":{"message":"none"}}
{"id":"osmia thread/start ","result":{"thread":{"id":"s"},"sandbox":{"type":"workspaceWrite"},"approvalsReviewer":"user"}}
{"method":"turn/started","params":{"threadId":"s","turn":{"id":"t"}}}
{"method":"item/started","params":{"threadId":"s","item":{"type":"userMessage"}}}
{"id":"h","method":"osmia/hook","params":{"session_id":"s","tool_use_id":"a","tool_name":"spawn_agent","tool_input":{"message":"look"}}}
{"method":"item/agentMessage/delta","params":{"threadId":"c","delta":"early"}}
{"method":"item/completed","params":{"threadId":"s","item":{"type":"collabAgentToolCall","id":"a","tool":"spawnAgent","receiverThreadIds":["c"]}}}
{"id":"i","method":"osmia/hook","params":{"session_id":"s","agent_id":"c","tool_use_id":"p","tool_name":"apply_patch","tool_input":{"command":"*** Add File: a\n+x"}}}
{"id":0,"method":"item/commandExecution/requestApproval","params":{"threadId":"s","itemId":"x","command":"/bin/sh -c 'ls -l'"}}
{"method":"serverRequest/resolved","params":{"threadId":"s","requestId":0}}
{"method":"thread/tokenUsage/updated","params":{"threadId":"s","tokenUsage":{"total":{"totalTokens":5},"last":"changed its type"}}}
{"method":"turn/completed","params":{"threadId":"s","turn":{"id":"t","status":"failed","error":{"codexErrorInfo":"usageLimitExceeded"}}}}`,
}

// The runner may rebuild a driver from its JSON between any two lines.
func FuzzARestoredDriverReadsAsTheOriginal(f *testing.F) {
	for _, transcript := range transcripts {
		f.Add([]byte(transcript))
	}
	f.Fuzz(func(t *testing.T, transcript []byte) {
		for _, kind := range []harness.Harness{claude.Harness(), codex.Harness(), opencode.Harness(), acp.Harness("acp", "ACP", []string{"agent"})} {
			original := kind.NewDriver()
			original.Start(harness.Launch{Folders: []string{"/"}, Tools: harness.ToolServer{Command: []string{"osmia"}}})
			for line := range bytes.Lines(transcript) {
				state, err := json.Marshal(original)
				restored := kind.NewDriver()
				if err == nil {
					err = json.Unmarshal(state, restored)
				}
				if err != nil {
					t.Fatalf("%s before %s: %v", kind.Name, line, err)
				}
				want := original.Read(line)
				if got := restored.Read(line); !reflect.DeepEqual(got, want) {
					t.Fatalf("%s on %s: got %+v, want %+v", kind.Name, line, got, want)
				}
				for _, event := range want {
					if _, ready := event.(harness.Ready); ready {
						original.Prompt(harness.Input{Text: "go"})
					}
				}
			}
		}
	})
}
