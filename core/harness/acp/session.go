package acp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	sdk "github.com/coder/acp-go-sdk"

	"osmia/core/harness"
	"osmia/core/wire"
)

const maxPauses = 20

// abilities is what the agent said of itself.
type abilities struct {
	Resume, Load, Fork, Folders, Images bool
	// SignIn is its own advice on signing in.
	SignIn string
}

func greeting() sdk.InitializeRequest {
	return sdk.InitializeRequest{
		ProtocolVersion:    sdk.ProtocolVersionNumber,
		ClientInfo:         &sdk.Implementation{Name: "osmia", Version: wire.Version},
		ClientCapabilities: sdk.ClientCapabilities{Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.ElicitationFormCapabilities{}}},
	}
}

// readHello gives a problem if Osmia cannot talk to the agent.
func (a agent) readHello(result json.RawMessage) (hello sdk.InitializeResponse, problem string) {
	if err := json.Unmarshal(result, &hello); err != nil {
		return hello, a.label + " does not speak ACP (" + err.Error() + "); check its command in settings.toml."
	}
	if hello.ProtocolVersion != sdk.ProtocolVersionNumber {
		return hello, fmt.Sprintf("%s speaks version %d of ACP, and Osmia version %d; update the older one.", a.label, hello.ProtocolVersion, sdk.ProtocolVersionNumber)
	}
	return hello, ""
}

func abilitiesOf(hello sdk.InitializeResponse) abilities {
	can, session := hello.AgentCapabilities, hello.AgentCapabilities.SessionCapabilities
	able := abilities{
		Resume: session.Resume != nil, Load: can.LoadSession, Fork: session.Fork != nil && can.LoadSession,
		Folders: session.AdditionalDirectories != nil, Images: can.PromptCapabilities.Image,
	}
	for _, method := range hello.AuthMethods {
		if method.Agent != nil && method.Agent.Description != nil {
			able.SignIn = cmp.Or(able.SignIn, harness.Headline(*method.Agent.Description, 200))
		}
	}
	return able
}

func (d *driver) response(m message) events {
	method := d.Method
	if method == "" || string(m.ID) != strconv.Itoa(d.LastID) {
		return nil
	}
	d.Method = ""
	switch {
	case method == sdk.AgentMethodSessionPrompt:
		return d.ended(m)
	case d.Setting != nil:
		return d.optionSet(m)
	case m.Error == nil && method == sdk.AgentMethodInitialize:
		return d.openSession(m.Result)
	case m.Error == nil:
		return d.opened(method, m.Result)
	case signedOut(m.Error):
		return events{harness.Unusable{Reason: d.explain(m.Error)}}
	case method == sdk.AgentMethodInitialize || method == sdk.AgentMethodSessionNew:
		return events{harness.Unusable{Reason: d.label + " refused to start: " + d.explain(m.Error)}}
	default:
		return events{harness.SessionLost{}}
	}
}

func (d *driver) openSession(result json.RawMessage) events {
	hello, problem := d.readHello(result)
	if problem != "" {
		return events{harness.Unusable{Reason: problem}}
	}
	d.Able, d.Session = abilitiesOf(hello), sdk.SessionId(d.Launch.Session)
	switch forking := d.Launch.ForkAt != ""; {
	case d.Session == "":
		d.Spent = new(0.0)
		return d.open(sdk.AgentMethodSessionNew)
	case !forking && d.Able.Resume:
		return d.open(sdk.AgentMethodSessionResume)
	case !forking && d.Able.Load, d.Able.Fork:
		return d.open(sdk.AgentMethodSessionLoad)
	default:
		return events{harness.SessionLost{}}
	}
}

// open calls one of the four methods that give a session. They take the same parameters.
func (d *driver) open(method string) events {
	tools := d.Launch.Tools
	server := &sdk.McpServerStdio{Name: tools.Name, Command: tools.Command[0], Args: tools.Command[1:], Env: []sdk.EnvVariable{}}
	for _, name := range slices.Sorted(maps.Keys(tools.Env)) {
		server.Env = append(server.Env, sdk.EnvVariable{Name: name, Value: tools.Env[name]})
	}
	params := object{"cwd": d.Launch.Folders[0], "mcpServers": []sdk.McpServer{{Stdio: server}}}
	if d.Able.Folders && len(d.Launch.Folders) > 1 {
		params["additionalDirectories"] = d.Launch.Folders[1:]
	}
	if d.Session != "" {
		params["sessionId"] = d.Session
	}
	return d.call(method, params)
}

func (d *driver) opened(method string, result json.RawMessage) events {
	// ACP copies a session only whole, so the replay must show that it still ends at the anchor.
	if method == sdk.AgentMethodSessionLoad && d.Launch.ForkAt != "" {
		if d.Message != d.Launch.ForkAt {
			return events{harness.SessionLost{}}
		}
		return d.open(sdk.AgentMethodSessionFork)
	}
	if method == sdk.AgentMethodSessionNew || method == sdk.AgentMethodSessionFork {
		var made struct{ SessionID sdk.SessionId }
		if _ = json.Unmarshal(result, &made); made.SessionID == "" {
			return events{harness.Unusable{Reason: d.label + " gave its new session no id; check its command in settings.toml."}}
		}
		d.Session = made.SessionID
	}
	d.learn(result)
	return d.ready()
}

// ready first waits a little for the commands, which agents list just after they give the
// session. A driver has no clock, so it passes the time by setting the mode to what it is.
func (d *driver) ready() events {
	if now, has := d.Choices[mode]; has && d.Commands == nil && d.Pauses < maxPauses {
		d.Pauses++
		return d.set(setting{mode, now.Current})
	}
	d.Ready = true
	return append(d.offer(), harness.Session{ID: string(d.Session)}, harness.Ready{})
}

func signedOut(e *sdk.RequestError) bool { return e.Code == sdk.NewAuthRequired(nil).Code }

func (a agent) signIn(advice string) string {
	if advice != "" {
		advice = " It says: " + advice
	}
	return a.label + " is not signed in. Run `" + a.program + "` in a terminal and sign in there." + advice
}

// explain prefers an error's details, since its message is often just "Internal error".
func (d *driver) explain(e *sdk.RequestError) string {
	if signedOut(e) {
		return d.signIn(cmp.Or(d.Able.SignIn, e.Message))
	}
	var details object
	_ = json.Unmarshal(e.Data, &details)
	for _, field := range []string{"error", "details", "message"} {
		if text, ok := details[field].(string); ok {
			return text
		}
	}
	return e.Message
}
