package acp

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"osmia/core/harness"
	"osmia/core/wire"
)

// talk plays an agent's side, for the kinds of agent that the pinned one is not.
type talk struct {
	t *testing.T
	*driver
	// last is the latest events, as text.
	last string
}

func begin(t *testing.T, launch harness.Launch, capabilities string) *talk {
	c := &talk{t: t, driver: Harness("bee", "Bee", []string{"bee"}).NewDriver().(*driver)}
	launch.Folders, launch.Tools.Command = []string{"/w"}, []string{"osmia", "mcp"}
	c.Start(launch)
	return c.result(`{"protocolVersion":1,"agentCapabilities":{` + capabilities + `},"authMethods":[{"id":"a","name":"A","description":"Use your hive key"}]}`)
}

// did also rebuilds the driver from its JSON, as a crash would.
func (c *talk) did(all events) *talk {
	c.last = ""
	for _, event := range all {
		if write, ok := event.(harness.Write); ok {
			c.last += string(write.Line)
		} else {
			c.last += reflect.TypeOf(event).Name() + string(encode(event))
		}
	}
	state := encode(c.driver)
	c.driver = Harness("bee", "Bee", []string{"bee"}).NewDriver().(*driver)
	if err := json.Unmarshal(state, c.driver); err != nil {
		c.t.Fatal(err)
	}
	return c
}

func (c *talk) say(format string, args ...any) *talk {
	return c.did(c.Read(fmt.Appendf(nil, format, args...)))
}
func (c *talk) result(value string) *talk { return c.say(`{"id":%d,"result":%s}`, c.LastID, value) }
func (c *talk) fail(code int) *talk {
	return c.say(`{"id":%d,"error":{"code":%d,"message":"no"}}`, c.LastID, code)
}

func (c *talk) tell(kind, fields string) *talk {
	return c.say(`{"method":"session/update","params":{"update":{"sessionUpdate":%q,%s}}}`, kind, fields)
}
func (c *talk) prompt(o harness.Options) *talk {
	return c.did(c.Prompt(harness.Input{Text: "go", Options: o}))
}

// expect with no parts wants nothing at all.
func (c *talk) expect(parts ...string) *talk {
	c.t.Helper()
	for _, part := range parts {
		if !strings.Contains(c.last, part) {
			c.t.Fatalf("%s lacks %s", c.last, part)
		}
	}
	if len(parts) == 0 && c.last != "" {
		c.t.Fatalf("got %s, want nothing", c.last)
	}
	return c
}

func bare(t *testing.T) *talk { return begin(t, harness.Launch{}, "").result(`{"sessionId":"s"}`) }

const (
	oldReply = `"messageId":"m1","content":{"type":"text","text":"old"}`
	endTurn  = `{"stopReason":"end_turn"}`
)

func TestALoadedSessionIsNotLoggedAgain(t *testing.T) {
	c := begin(t, harness.Launch{Session: "s"}, `"loadSession":true`).expect("session/load", `"mcpServers":[{`)
	c.tell("agent_message_chunk", oldReply).expect().tell("tool_call", `"toolCallId":"t"`).expect()
	c.result("null").expect(`Session{"ID":"s"}`, "Ready")
	begin(t, harness.Launch{Session: "s"}, `"loadSession":true`).fail(-32002).expect("SessionLost")
	begin(t, harness.Launch{Session: "s"}, "").expect("SessionLost")
}

func TestOnlyASessionThatEndsAtTheAnchorIsForked(t *testing.T) {
	replay := func() *talk {
		return begin(t, harness.Launch{Session: "s", ForkAt: "m1"}, `"loadSession":true,"sessionCapabilities":{"fork":{}}`).tell("agent_message_chunk", oldReply)
	}
	replay().result("{}").expect("session/fork").result(`{"sessionId":"copy"}`).expect(`Session{"ID":"copy"}`)
	replay().tell("user_message_chunk", `"messageId":"m2"`).result("{}").expect("SessionLost")
	begin(t, harness.Launch{Session: "s", ForkAt: "m1"}, `"sessionCapabilities":{"resume":{}}`).expect("SessionLost")
}

func TestWhatAnAgentLacksIsSaid(t *testing.T) {
	c := bare(t)
	c.prompt(harness.Options{Plan: true}).expect("Bee has no plan mode")
	c.prompt(harness.Options{Model: "m"}).expect("Bee has no choice of model")
	c.prompt(harness.Options{Effort: "low"}).expect("Bee has no choice of effort")
	c.did(c.Prompt(harness.Input{Images: make([]harness.Image, 1)})).expect("Bee takes no images")
	c.did(c.Prompt(harness.Input{Text: "/compact"})).expect("Bee lists no /compact")
	c.tell("available_commands_update", `"availableCommands":[{"name":"compact","input":{"hint":"focus"}}]`).expect(`"hint":"focus"`)
	c.did(c.Prompt(harness.Input{Text: "/compact"})).expect("session/prompt").result(endTurn).expect("compacted", "completed")
}

func TestASignedOutAgentSaysHowToSignIn(t *testing.T) {
	const advice = "Bee is not signed in. Run `bee` in a terminal and sign in there. It says: Use your hive key"
	begin(t, harness.Launch{}, "").fail(-32000).expect("Unusable", advice)
	begin(t, harness.Launch{Session: "s"}, `"loadSession":true`).fail(-32000).expect("Unusable", advice)
	bare(t).prompt(harness.Options{}).fail(-32000).expect(advice, `"Retire":true`)
}

func TestModesAndModelsWithMethodsOfTheirOwn(t *testing.T) {
	c := begin(t, harness.Launch{}, "").result(`{"sessionId":"s","modes":{"currentModeId":"code","availableModes":[{"id":"code"},{"id":"plan"}]},
		"models":{"currentModelId":"a","availableModels":[{"modelId":"a"},{"modelId":"b"}]}}`)
	for range maxPauses {
		c.expect(`"modeId":"code"`).result("{}")
	}
	c.expect(`"id":"a","label":"a","default":true`, "Ready")
	c.prompt(harness.Options{Model: "z"}).fail(-32602).expect(`Bee refused the model \"z\"`)
	c.prompt(harness.Options{Model: "b"}).did(c.Interrupt()).expect().result("{}").expect("stopped")
	c.prompt(harness.Options{Plan: true}).expect("session/set_model", `"modelId":"a"`).result("{}").expect(`"modeId":"plan"`).result("{}").expect("session/prompt")
	c.say(`{"id":"p","method":"session/request_permission","params":{"toolCall":{"toolCallId":"t","kind":"switch_mode","rawInput":{"plan":"Dig"}},
		"options":[{"optionId":"ever","name":"A","kind":"allow_always"},{"optionId":"once","name":"B","kind":"allow_once"}]}}`).expect(`"Plan":"Dig"`)
	c.did(c.Answer(`"p"`, harness.Decision{Verdict: harness.Allow})).expect(`"optionId":"once"`)
	c.tell("current_mode_update", `"currentModeId":"code"`).expect(`Planning{"On":false}`)
}

func TestAFormKeepsItsOrderAndTypes(t *testing.T) {
	const form = `{"id":7,"method":"elicitation/create","params":{"message":"Nest?","requestedSchema":{"properties":{
		"z":{"type":"string","oneOf":[{"const":"r","title":"Reed"}]},"n":{"type":"integer"},"b":{"type":"boolean"},"a":{"type":"array","items":{"enum":["x","y"]}}}}}}`
	c := bare(t).prompt(harness.Options{}).say(form).expect(`[{"text":"Nest?","choices":[{"label":"Reed"}]},{"text":"n"}`, `"multiple":true`)
	c.did(c.Answer("7", harness.Decision{Verdict: harness.Allow, Replies: [][]string{{"Reed"}, {"3"}, {"No"}, {"x", "y"}}})).expect(`{"a":["x","y"],"b":false,"n":3,"z":"r"}`)
	c.say(form).say(`{"method":"$/cancel_request","params":{"requestId":7}}`).expect("Withdrawn")
	c.say(form).did(c.Interrupt()).expect(`"action":"cancel"`, "Withdrawn")
}

func TestATurnIsChargedOnlyItsOwnCost(t *testing.T) {
	cost := func(c *talk, total string) *talk {
		return c.prompt(harness.Options{}).tell("usage_update", `"used":1,"size":9,"cost":{"currency":"USD","amount":`+total+`}`).
			result(`{"stopReason":"end_turn","usage":{"inputTokens":1,"outputTokens":2,"cachedReadTokens":4,"totalTokens":7}}`)
	}
	cost(cost(bare(t), "2").expect(`"usd":2`), "2.5").expect(`{"input":5,"cached":4,"output":2,"usd":0.5}`)
	resumed := begin(t, harness.Launch{Session: "s"}, `"loadSession":true`).result("{}")
	cost(cost(resumed, "9").expect(`"output":2}`), "10").expect(`"usd":1`)
}

func TestAVagueRequestIsJudgedAsItsCall(t *testing.T) {
	c := bare(t).prompt(harness.Options{}).tell("tool_call", `"toolCallId":"t","kind":"read","locations":[{"path":"/x/a"}]`)
	c.say(`{"id":1,"method":"session/request_permission","params":{"toolCall":{"toolCallId":"t","kind":"other","locations":[{"path":"/x"}]}}}`).
		expect(`Request{"ID":"1","Call":{"Kind":"`+string(wire.ToolRead), `"Subjects":["/x/a"]`)
}

func TestInspect(t *testing.T) {
	const hello = `read l; echo banner; echo '{"id":1,"result":{"protocolVersion":%d,"agentInfo":{"name":"b","version":"1.2"},"agentCapabilities":{%s}}}'; `
	for script, want := range map[string]harness.Condition{
		fmt.Sprintf(hello, 1, "") + "cat": {Version: "1.2"},
		fmt.Sprintf(hello, 9, ""):         {Version: "1.2", Problem: "speaks version 9"},
		"echo usage":                      {Problem: "did not answer in ACP"},
		fmt.Sprintf(hello, 1, `"auth":{"status":{}}`) + `read l; echo '{"id":2,"result":{"state":"unauthenticated"}}'`: {Version: "1.2", Problem: "not signed in"},
	} {
		got := Harness("bee", "Bee", []string{"sh", "-c", script}).Inspect(t.Context(), "/bin/sh", []string{"PATH=/bin:/usr/bin"})
		if got.Version != want.Version || !strings.Contains(got.Problem, want.Problem) || (got.Problem == "") != (want.Problem == "") {
			t.Errorf("%s gave %+v", script, got)
		}
	}
}
