package codex_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/harness/codex"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// escalated is a command that asks to leave the sandbox.
func escalated(command string) string {
	return fmt.Sprintf(`!tool exec_command {"cmd":%q,"sandbox_permissions":"require_escalated","justification":"It must."}`, command)
}

func lastRequest(bed *testbed.Bed) string {
	requests := bed.Model.Requests()
	return fmt.Sprint(requests[len(requests)-1])
}

func TestACommandLeavesTheSandboxOnlyIfTheGateAgrees(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	config := must(os.ReadFile(bed.CodexConfig()))
	// The gate cannot see what a script does.
	write(t, filepath.Join(bed.Dir, "both.sh"), "touch inside\ntouch ../outside\n")
	inside, outside := filepath.Join(bed.Dir, "inside"), filepath.Join(bed.Dir, "..", "outside")
	thread := bed.NewThread("codex", wire.ModeEdits)

	thread.Ask("!run sh both.sh")
	if tool := thread.Log(wire.KindTool)[0].Tool; !exists(inside) || exists(outside) || !tool.Failed {
		t.Fatalf("a confined command: inside %v, outside %v, %+v", exists(inside), exists(outside), tool)
	}

	prompt := thread.Send(escalated("sh both.sh"))
	card := thread.Approval()
	testbed.Call(bed, wire.AnswerInbox, wire.InboxAnswer{ByID: wire.ByID{ID: card.ID}, Answer: wire.AnswerDeny, Reason: "Stay at home."})
	thread.Finish(prompt)
	if card.Summary != "Outside the sandbox: sh both.sh" || exists(outside) || !strings.Contains(lastRequest(bed), "Stay at home.") {
		t.Fatalf("a denial: card %q, outside %v, request %s", card.Summary, exists(outside), lastRequest(bed))
	}

	// A command that the owner is asked about in any case gets one card, not two.
	testbed.Call(bed, wire.AddRule, wire.NewRule{Effect: wire.Ask, Tool: wire.ToolShell, Pattern: "sh *"})
	prompt = thread.Send(escalated("sh both.sh"))
	thread.Answer(wire.AnswerAllow)
	if thread.Finish(prompt); !exists(outside) {
		t.Fatal("an allowed command stayed in the sandbox")
	}
	if after := must(os.ReadFile(bed.CodexConfig())); !bytes.Equal(after, config) {
		t.Errorf("the user's configuration became:\n%s", after)
	}

	// The scripted provider's key is in the configuration, which the driver asks for.
	_ = filepath.WalkDir(bed.Home.State(), func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() && strings.Contains(path, "holders") {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("experimental_bearer_token")) {
				t.Errorf("%s holds the user's configuration", path)
			}
		}
		return nil
	})
}

func TestTheUsersOwnPromptRuleIsAskedEvenInFullMode(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	write(t, filepath.Join(bed.User, ".codex", "rules", "own.rules"), `prefix_rule(pattern=["touch"], decision="prompt")`)
	thread := bed.NewThread("codex", wire.ModeFull)
	prompt := thread.Send("!run mkdir ../free", "!run touch asked")
	card := thread.Answer(wire.AnswerDeny)
	thread.Finish(prompt)
	if card.Input != "touch asked" || exists(filepath.Join(bed.Dir, "asked")) || !exists(filepath.Join(bed.Dir, "..", "free")) {
		t.Fatalf("card %+v, log %+v", card, thread.Log(wire.KindTool))
	}
}

// Codex's default models call tools from JavaScript, and have other tools for subagents.
func TestTheGateSeesTheCallsOfNewerModels(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("codex", wire.ModeEdits)
	testbed.Call(bed, wire.EditTab, wire.TabEdit{Target: thread.Target, Model: new("gpt-6.1-sol")})
	testbed.Call(bed, wire.AddRule, wire.NewRule{Effect: wire.Deny, Tool: wire.ToolShell, Pattern: "touch *"})
	thread.Ask(`!tool exec await tools.exec_command({cmd: "echo hi"}); await tools.exec_command({cmd: "touch a"})`, "!agent !run touch b")
	tools := thread.Log(wire.KindTool)
	if len(tools) != 4 || tools[0].Tool.Output != "hi\n" || !tools[1].Tool.Failed || !tools[2].Tool.Failed || tools[2].Parent != tools[3].ID {
		t.Fatalf("got %+v", tools)
	}
	if exists(filepath.Join(bed.Dir, "a")) || exists(filepath.Join(bed.Dir, "b")) {
		t.Fatal("a denied command ran")
	}
}

func TestSkillsAndCommands(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	write(t, filepath.Join(bed.Dir, ".agents", "skills", "greet", "SKILL.md"), "---\nname: greet\ndescription: Greets.\n---\nSay hello in Welsh.\n")
	thread := bed.NewThread("codex", wire.ModeEdits)
	thread.Ask("/greet the baker")
	if sent := lastRequest(bed); !strings.Contains(sent, "$greet the baker") || !strings.Contains(sent, "Say hello in Welsh.") {
		t.Errorf("the skill did not reach the model: %s", sent)
	}
	offer := testbed.Call(bed, wire.GetOffer, wire.OfferQuery{Harness: "codex", Place: wire.Place{Thread: thread.ID}})
	if !slices.Contains(offer.Commands, wire.Command{Name: "greet", Description: "Greets."}) {
		t.Errorf("got %+v", offer.Commands)
	}
	if reply := thread.Ask("/review !say Nothing is wrong."); reply != "Nothing is wrong." {
		t.Errorf("the review said %q", reply)
	}

	bed.Model.On("never done", "!say Working", "!hang")
	prompt := thread.Send("/goal never done")
	thread.Streaming()
	if goal := thread.Now().Conversations[0].Goal; goal != "never done" {
		t.Errorf("the goal is %q", goal)
	}
	testbed.Call(bed, wire.StopThread, thread.Target)
	thread.Finish(prompt)
	thread.Ask("/goal")
	if notices := thread.Log(wire.KindNotice); !strings.Contains(notices[len(notices)-1].Text, "on hold") {
		t.Errorf("stopping did not pause the goal: %+v", notices)
	}
}

func TestSignInIsReportedWithoutTheKey(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	config := string(must(os.ReadFile(bed.CodexConfig())))
	inspect := func() string {
		return fmt.Sprint(codex.Harness().Inspect(t.Context(), must(testbed.Codex()), bed.Env))
	}
	write(t, bed.CodexConfig(), config+"requires_openai_auth = true\n")
	if found := inspect(); found != "{0.169.0 Codex is not signed in. codex login }" {
		t.Errorf("signed out: %s", found)
	}
	write(t, filepath.Join(bed.User, ".codex", "auth.json"), `{"OPENAI_API_KEY":"made-up"}`)
	if found := inspect(); found != "{0.169.0   api-key}" {
		t.Errorf("with a key: %s", found)
	}

	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "Wrong key: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer refusing.Close()
	write(t, bed.CodexConfig(), strings.Replace(config, bed.Model.URL, refusing.URL, 1))
	thread := bed.NewThread("codex", wire.ModeEdits)
	if done := thread.Finish(thread.Send("hello")); !strings.Contains(done.Reason, "codex login") || strings.Contains(done.Reason, "made-up") {
		t.Errorf("got %+v", done)
	}
}

func TestACommandOutlivesItsTurnAndALaterStop(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("codex", wire.ModeEdits)
	thread.Ask(`!tool exec_command {"cmd":"until [ -e go ]; do sleep 0.02; done; echo finished","yield_time_ms":250}`)
	prompt := thread.Send("!run true", "!say half", "!hang")
	thread.Until("the second reply", func(e wire.Event) bool { return e.Item != nil && e.Item.Text == "half" })
	testbed.Call(bed, wire.StopThread, thread.Target)
	if thread.Finish(prompt); len(bed.Running("until [ -e go ]")) == 0 {
		t.Fatal("the stop ended an earlier turn's command")
	}
	if thread.Ask("!callback in 1 hour | later"); len(thread.Log(wire.KindSchedule)) != 1 {
		t.Fatal("the stop ended the MCP server")
	}

	thread.Mark()
	thread.Ask(`!tool exec_command {"cmd":"until [ -e go ]; do sleep 0.02; done; echo late","yield_time_ms":250}`)
	write(t, filepath.Join(bed.Dir, "go"), "")
	thread.Until("its output", func(e wire.Event) bool { return e.Item != nil && e.Item.Tool != nil && e.Item.Tool.Output == "late\n" })
}
