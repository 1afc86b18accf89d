package opencode_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"osmia/core/harness"
	"osmia/core/harness/opencode"
	"osmia/core/testbed"
	"osmia/core/wire"
)

const ownConfig = `{"permission":{"bash":{"*":"allow","touch asked*":"ask","touch denied":"deny"}},` +
	`"command":{"greet":{"template":"!say hello $ARGUMENTS"}}}`

// One server is shared, since it takes seconds to start.
func TestOnTheRealServer(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	r := start(t, bed, harness.Launch{}, "OPENCODE_CONFIG_CONTENT="+ownConfig)
	await[harness.Ready](r)
	for _, test := range []struct {
		name string
		run  func(*rig, *testbed.Bed)
	}{
		{"the server is closed to others", serverIsClosed},
		{"a denial lets the turn go on", denialGoesOn},
		{"the user's own rules hold", ownRulesHold},
		{"a call held at a stop never runs", heldCallNeverRuns},
		{"a file named to a subagent is a read", mentionIsARead},
		{"steering after the last step is answered", lateSteering},
		{"a command that times out has failed", timeoutFails},
		{"reading its own long output is harmless", longOutputIsHarmless},
		{"a command gets its arguments", commandRuns},
		{"the default model comes back", defaultModelReturns},
	} {
		if !t.Run(test.name, func(t *testing.T) { r.T = t; test.run(r, bed) }) {
			return
		}
	}
	if strings.Contains(r.journal.String(), "made-up-key") {
		t.Error("an API key is in the journal")
	}
}

func exists(bed *testbed.Bed, name string) bool {
	_, err := os.Stat(filepath.Join(bed.Dir, name))
	return err == nil
}

func serverIsClosed(r *rig, bed *testbed.Bed) {
	r.prompt(`!run echo "[$OPENCODE_SERVER_PASSWORD] $OPENCODE_CONFIG_CONTENT"; [ -p /dev/fd/3 ] && echo has the pipe`)
	if got := all[harness.ToolEnded](r.finish(wire.TurnCompleted))[0].Output; got != "[] "+ownConfig+"\n" {
		r.Errorf("the agent's shell saw %q", got)
	}
	args := strings.Join(bed.Running(" serve ")[0].Args, " ")
	port := regexp.MustCompile(`--hostname 127\.0\.0\.1 --port (\d+)`).FindStringSubmatch(args)[1]
	response, err := http.Get("http://127.0.0.1:" + port + "/session")
	if err != nil {
		r.Fatal(err)
	}
	if _ = response.Body.Close(); response.StatusCode != http.StatusUnauthorized {
		r.Errorf("with no password the server said %s", response.Status)
	}
}

func denialGoesOn(r *rig, bed *testbed.Bed) {
	r.prompt("!run touch refused", "!say going on")
	r.answer(await[harness.Request](r), harness.Decision{Reason: "use the other file"})
	events := r.finish(wire.TurnCompleted)
	if end := all[harness.ToolEnded](events)[0]; !end.Failed || end.Output != "use the other file" || reply(events) != "going on" || exists(bed, "refused") {
		r.Errorf("got %+v", events)
	}
}

func ownRulesHold(r *rig, bed *testbed.Bed) {
	r.prompt("!run touch asked", "!run touch asked-once", "!run touch denied", "!say going on")
	r.answer(await[harness.Request](r), harness.Decision{Verdict: harness.Allow})
	again := await[harness.Request](r)
	if !again.Insisted || again.Call.Input != "touch asked" {
		r.Fatalf("the user's ask rule gave %+v", again)
	}
	r.answer(again, harness.Decision{Reason: "no"})
	r.answer(await[harness.Request](r), harness.Decision{Verdict: harness.Allow, ByOwner: true})
	events := r.finish(wire.TurnCompleted)
	if len(all[harness.Request](events)) != 1 || reply(events) != "going on" {
		r.Errorf("got %+v", events)
	}
	if got := []bool{exists(bed, "asked"), exists(bed, "asked-once"), exists(bed, "denied")}; !slices.Equal(got, []bool{false, true, false}) {
		r.Errorf("the three files exist: %v", got)
	}
}

func heldCallNeverRuns(r *rig, bed *testbed.Bed) {
	r.prompt("!run touch stopped")
	held := await[harness.Request](r)
	r.apply(r.driver.Interrupt())
	if gone := all[harness.Withdrawn](r.finish(wire.TurnStopped)); len(gone) != 1 || gone[0].ID != held.ID {
		r.Errorf("withdrew %v", gone)
	}
	r.answer(held, harness.Decision{Verdict: harness.Allow})
	r.prompt("!hang")
	r.apply(r.driver.Interrupt())
	if r.finish(wire.TurnStopped); exists(bed, "stopped") {
		r.Error("the call ran")
	}
}

func mentionIsARead(r *rig, bed *testbed.Bed) {
	path := filepath.Join(bed.User, "diary.txt")
	if err := os.WriteFile(path, []byte("kept from the model"), 0o600); err != nil {
		r.Fatal(err)
	}
	r.prompt("!agent look at @" + path)
	r.answer(await[harness.Request](r), harness.Decision{Verdict: harness.Allow})
	read := await[harness.Request](r)
	if read.Call.Kind != wire.ToolRead || read.Call.Subjects[0] != path {
		r.Fatalf("got %+v", read)
	}
	r.answer(read, harness.Decision{Reason: "not that one"})
	if r.finish(wire.TurnCompleted); strings.Contains(fmt.Sprint(bed.Model.Requests()), "kept from the model") {
		r.Error("the model saw the file")
	}
}

func lateSteering(r *rig, bed *testbed.Bed) {
	r.prompt("!say first")
	await[harness.Delta](r)
	delayed := r.driver.(harness.Steerer).Steer(harness.Input{ID: "late", Text: "!say second"})
	for line := ""; !strings.Contains(line, `"idle"`); {
		line = r.read()
	}
	r.apply(delayed)
	events := r.finish(wire.TurnCompleted)
	if len(all[harness.Steered](events)) != 1 || len(all[harness.Received](events)) != 0 || reply(events) != "first|second" {
		r.Errorf("got %+v", events)
	}
	if prompts := lastRequest(bed).Prompts(); !slices.Equal(prompts[len(prompts)-2:], []string{"!say first", "!say second"}) {
		r.Errorf("the model got %q", prompts)
	}
}

func timeoutFails(r *rig, _ *testbed.Bed) {
	r.prompt(`!tool bash {"command":"sleep 7011","timeout":50}`, "!run true")
	if ends := all[harness.ToolEnded](r.finish(wire.TurnCompleted)); !ends[0].Failed || ends[1].Failed {
		r.Errorf("got %+v", ends)
	}
}

func longOutputIsHarmless(r *rig, _ *testbed.Bed) {
	r.prompt("!run seq 5000")
	saved := regexp.MustCompile(`/\S+/tool_\w+`).FindString(all[harness.ToolEnded](r.finish(wire.TurnCompleted))[0].Output)
	r.prompt("!read "+saved, "!read "+filepath.Dir(saved)+"/../auth.json")
	if reads := all[harness.Request](r.finish(wire.TurnCompleted)); !reads[0].Call.Harmless || reads[1].Call.Harmless {
		r.Errorf("got %+v", reads)
	}
}

func commandRuns(r *rig, _ *testbed.Bed) {
	r.prompt("/greet the hive")
	if got := reply(r.finish(wire.TurnCompleted)); got != "hello the hive" {
		r.Errorf("got %q", got)
	}
}

func defaultModelReturns(r *rig, bed *testbed.Bed) {
	for _, turn := range [][2]string{{"mock/small", "small"}, {"", "scripted"}} {
		r.apply(r.driver.Prompt(harness.Input{Text: "hello", Options: harness.Options{Model: turn[0]}}))
		if r.finish(wire.TurnCompleted); lastRequest(bed).Model != turn[1] {
			r.Errorf("%q went to %s", turn[0], lastRequest(bed).Model)
		}
	}
}

func lastRequest(bed *testbed.Bed) testbed.Request {
	requests := bed.Model.Requests()
	return requests[len(requests)-1]
}

func TestItIsUnusableWithoutThePlugin(t *testing.T) {
	t.Parallel()
	r := start(t, testbed.New(t), harness.Launch{}, "OPENCODE_PURE=1")
	if reason := await[harness.Unusable](r).Reason; !strings.Contains(reason, "unset OPENCODE_PURE") {
		t.Error(reason)
	}
}

func TestAMissingSessionIsLost(t *testing.T) {
	t.Parallel()
	r := start(t, testbed.New(t), harness.Launch{Session: "ses_gone"})
	if got := r.next(); got != (harness.SessionLost{}) {
		t.Errorf("got %#v", got)
	}
}

func TestInspectSaysWhatPays(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	program, _ := testbed.OpenCode()
	for auth, want := range map[string]wire.Billing{
		`{"openai":{"type":"api","key":"made-up"}}`:                                      wire.ByAPIKey,
		`{"openai":{"type":"oauth","access":"made-up","refresh":"made-up","expires":1}}`: wire.BySubscription,
	} {
		env := slices.Concat(bed.Env, bed.OpenCodeEnv(), []string{"OPENCODE_AUTH_CONTENT=" + auth})
		if got := opencode.Harness().Inspect(t.Context(), program, env); got.Billing != want || got.Problem != "" || !strings.HasPrefix(got.Version, "1.") {
			t.Errorf("%s gave %+v", auth, got)
		}
	}
}
