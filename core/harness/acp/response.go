package acp

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"osmia/core/harness"
	"osmia/core/wire"
)

func (d *driver) response(m message) events {
	if string(m.ID) != strconv.Itoa(d.LastID) {
		return nil
	}
	method := d.Method
	d.Method = ""
	switch {
	case method == "":
		return nil
	case method == sdk.AgentMethodSessionPrompt:
		return d.ended(m)
	case m.Error != nil && method == sdk.AgentMethodSessionResume:
		return events{harness.SessionLost{}}
	case m.Error != nil:
		return events{harness.Unusable{Reason: "The agent refused to start: " + explain(m.Error)}}
	case method == sdk.AgentMethodInitialize:
		return d.openSession(m.Result)
	case method == sdk.AgentMethodSessionNew:
		var created sdk.NewSessionResponse
		if err := json.Unmarshal(m.Result, &created); err != nil {
			return events{harness.Unusable{Reason: "The agent's new session cannot be read: " + err.Error()}}
		}
		d.Session = created.SessionId
	}
	return events{harness.Session{ID: string(d.Session)}, harness.Ready{}}
}

func (d *driver) openSession(result json.RawMessage) events {
	var hello sdk.InitializeResponse
	if err := json.Unmarshal(result, &hello); err != nil {
		return events{harness.Unusable{Reason: "The agent does not speak ACP: " + err.Error()}}
	}
	tools := d.Launch.Tools
	server := &sdk.McpServerStdio{Name: tools.Name, Command: tools.Command[0], Args: tools.Command[1:], Env: []sdk.EnvVariable{}}
	for _, name := range slices.Sorted(maps.Keys(tools.Env)) {
		server.Env = append(server.Env, sdk.EnvVariable{Name: name, Value: tools.Env[name]})
	}
	servers, dir := []sdk.McpServer{{Stdio: server}}, d.Launch.Folders[0]
	var more []string
	if hello.AgentCapabilities.SessionCapabilities.AdditionalDirectories != nil {
		more = d.Launch.Folders[1:]
	}
	switch {
	case d.Launch.Session == "":
		return events{d.call(sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: dir, AdditionalDirectories: more, McpServers: servers})}
	case hello.AgentCapabilities.SessionCapabilities.Resume == nil:
		return events{harness.SessionLost{}}
	default:
		d.Session = sdk.SessionId(d.Launch.Session)
		return events{d.call(sdk.AgentMethodSessionResume, sdk.ResumeSessionRequest{SessionId: d.Session, Cwd: dir, AdditionalDirectories: more, McpServers: servers})}
	}
}

func (d *driver) ended(m message) events {
	var done sdk.PromptResponse
	end := harness.Ended{Outcome: wire.TurnFailed}
	switch {
	case m.Error != nil:
		end.Reason = explain(m.Error)
	case json.Unmarshal(m.Result, &done) != nil:
		end.Reason = "The agent ended its turn with an answer that cannot be read."
	case done.StopReason == sdk.StopReasonEndTurn:
		end.Outcome = wire.TurnCompleted
	case done.StopReason == sdk.StopReasonCancelled:
		end.Outcome = wire.TurnStopped
	default:
		end.Reason = "The agent gave up: " + strings.ReplaceAll(string(done.StopReason), "_", " ") + "."
	}
	if used := done.Usage; used != nil {
		end.Usage = &wire.Usage{Input: used.InputTokens, Output: used.OutputTokens}
		if used.CachedReadTokens != nil {
			end.Usage.Cached = *used.CachedReadTokens
		}
	}
	clear(d.Tools)
	clear(d.Asked)
	// The runner closes what is still open, and knows whether it was cut short.
	d.Streaming = ""
	return append(d.confirm(), end)
}

// explain prefers an error's details, since its message is often just "Internal error".
func explain(e *sdk.RequestError) string {
	var details map[string]any
	_ = json.Unmarshal(e.Data, &details)
	for _, field := range []string{"error", "details", "message"} {
		if text, ok := details[field].(string); ok {
			return text
		}
	}
	return e.Message
}
