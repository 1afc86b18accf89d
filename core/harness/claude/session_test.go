package claude_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"osmia/core/harness"
	"osmia/core/harness/claude"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestClearChangesTheSessionThatIsResumed(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Configure(`park_after = "1s"`)
	r := start(t, bed, wire.ModeEdits)
	r.Send("heron", "!todo a | b")
	r.Send("/clear")
	r.Ask("egret")
	r.logged(wire.KindNotice, "cleared its context")
	expect(t, "to-dos", len(r.tab().Todos), 0)
	expect(t, "the turn after has a cost", r.turn(3).Usage.USD > 0, true)

	r.Parked()
	r.Ask("which bird")
	mentions(t, r.history(), "egret")
	expect(t, "the model still hears of the heron", strings.Contains(r.history(), "heron"), false)
}

func TestACallWaitsOutADeadDaemon(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	// Only the gate stands in the way of these.
	ownSettings(t, bed, `{"permissions":{"allow":["Bash"]},"disableAllHooks":true}`)
	r := start(t, bed, wire.ModeFull)
	r.deny("touch forbidden")
	prompt := r.Send("!run until [ -e release ]; do sleep 0.1; done", "!run touch forbidden", "!run touch allowed")
	bed.Await("the first command", func() bool { return len(bed.Running("-e release")) > 0 })
	bed.Kill()
	r.touch("release")
	bed.Await("the second call", func() bool { return r.lastRequest().Calls() == 1 && len(bed.Running("-e release")) == 0 })

	expect(t, "outcome", r.Finish(prompt).Outcome, wire.TurnCompleted)
	expect(t, "the denied command ran", r.has("forbidden"), false)
	expect(t, "the next command ran", r.has("allowed"), true)
}

func TestOptionsChangeBetweenTurnsAndGoBackToTheUsersOwn(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Configure(`park_after = "1s"`)
	ownSettings(t, bed, `{"model":"sonnet"}`)
	r := start(t, bed, wire.ModeEdits)
	choose := func(model, effort string, fast bool) {
		testbed.Call(bed, wire.EditTab, wire.TabEdit{Target: r.Target, Model: &model, Effort: &effort, Fast: &fast})
	}
	used := func() string {
		r.Ask("go")
		return fmt.Sprint(r.lastRequest().Model, " ", r.lastRequest().Config.Effort, " ", r.lastRequest().Speed)
	}
	own := used()
	mentions(t, own, "sonnet")
	choose("opus", "max", true)
	chosen := used()
	mentions(t, chosen, "opus")
	mentions(t, chosen, " max fast")
	choose("", "", false)
	expect(t, "options", used(), own)

	choose("opus", "max", true)
	expect(t, "options", used(), chosen)
	r.Parked()
	choose("", "", false)
	expect(t, "options after resuming", used(), own)

	// Claude Code tries out a name that it does not know, and the prompt must not go to the old model meanwhile.
	bed.Model.OnJob("Hi", "!fail there is no such model")
	choose("nonesuch-1", "", false)
	mentions(t, r.Finish(r.Send("unheard")).Reason, "nonesuch-1")
	expect(t, "the latest prompt that a model had", r.lastRequest().Prompt(), "go")
}

func TestBillingFollowsTheCredential(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	program, err := testbed.Claude()
	expect(t, "finding Claude Code", err, nil)
	for credential, want := range map[string]wire.Billing{
		"ANTHROPIC_API_KEY": wire.ByAPIKey, "ANTHROPIC_AUTH_TOKEN": wire.ByAPIKey, "CLAUDE_CODE_OAUTH_TOKEN": wire.BySubscription,
	} {
		env := slices.DeleteFunc(slices.Concat(bed.Env, bed.ClaudeEnv()), func(entry string) bool { return strings.HasPrefix(entry, "ANTHROPIC_API_KEY=") })
		found := claude.Harness().Inspect(t.Context(), program, append(env, credential+"=made-up", "HTTPS_PROXY="+bed.Model.URL))
		expect(t, credential, found, harness.Condition{Version: found.Version, Billing: want})
	}
}

func TestAPlanIsWrittenToItsFileWithoutACard(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	r := start(t, bed, wire.ModeAsk)
	testbed.Call(bed, wire.EditTab, wire.TabEdit{Target: r.Target, Plan: new(true)})
	r.Ask("think ahead")
	told, err := json.Marshal(r.lastRequest().Messages)
	expect(t, "encoding the request", err, nil)
	file := regexp.MustCompile(regexp.QuoteMeta(bed.User) + `/\.claude/plans/[\w-]+\.md`).Find(told)

	prompt := r.Send("!write "+string(file)+" First this, then that.", "!tool ExitPlanMode {}")
	card := r.card(wire.InboxPlan)
	expect(t, "plan", card.Input, "First this, then that.")
	r.settle(card, wire.InboxAnswer{Answer: wire.AnswerAllow})
	expect(t, "outcome", r.Finish(prompt).Outcome, wire.TurnCompleted)
	expect(t, "planning", r.tab().Plan, false)

	r.Ask("!tool EnterPlanMode {}")
	expect(t, "planning by its own choice", r.tab().Plan, true)
}

func TestOnlyItsOwnMemoryIsWrittenWithoutACard(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	r := start(t, bed, wire.ModeEdits)
	r.Ask("hello")
	projects, _ := filepath.Glob(filepath.Join(bed.User, ".claude", "projects", "*"))
	own, other := filepath.Join(projects[0], "memory", "birds.md"), filepath.Join(projects[0]+"-other", "memory", "birds.md")

	prompt := r.Send("!write "+own+" herons", "!write "+other+" egrets")
	mentions(t, r.Answer(wire.AnswerDeny).Input, "egrets")
	r.Finish(prompt)
	remembered, _ := os.ReadFile(own)
	expect(t, "memory", string(remembered), "herons")
}

func TestAGoalHoldsUntilItIsMetOrCleared(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Model.OnJob(testbed.GoalCheck, `{"ok":false,"reason":"not there yet"}`)
	bed.Model.On("not there yet", "!say trying again", "!hang")
	r := start(t, bed, wire.ModeEdits)
	pursue := func() {
		r.Send("/goal the tests pass")
		r.Until("a second try", func(e wire.Event) bool {
			return e.Topic == wire.TopicLive && e.Item != nil && strings.HasPrefix(e.Item.Text, "trying")
		})
		r.stop()
		expect(t, "goal", r.tab().Goal, "the tests pass")
	}
	pursue()
	r.Ask("/goal clear")
	expect(t, "a cleared goal", r.tab().Goal, "")

	pursue()
	bed.Model.OnJob(testbed.GoalCheck, `{"ok":true,"reason":"they pass"}`)
	r.Ask("go on")
	expect(t, "a goal that is met", r.tab().Goal, "")
}

func TestTheSandboxStandsInForACardUnderEdits(t *testing.T) {
	t.Parallel()
	socat, err := exec.LookPath("socat")
	if runtime.GOOS == "linux" && (err != nil || exec.Command("bwrap", "--ro-bind", "/", "/", "--unshare-net", "true").Run() != nil) {
		t.Skip("Claude Code's sandbox needs socat and bubblewrap")
	}
	bed := testbed.New(t)
	if err == nil {
		expect(t, "placing socat", os.Symlink(socat, filepath.Join(bed.User, ".local", "bin", "socat")), nil)
	}
	ownSettings(t, bed, `{}`)
	r := start(t, bed, wire.ModeEdits)
	expect(t, "writing a script", os.WriteFile(filepath.Join(bed.Dir, "build.sh"), []byte("touch inside ../outside"), 0o600), nil)
	r.Ask("!run sh build.sh")
	expect(t, "wrote inside the workspace", r.has("inside"), true)
	expect(t, "wrote outside it", r.has("../outside"), false)

	prompt := r.Send(`!tool Bash {"command":"sh build.sh","dangerouslyDisableSandbox":true}`)
	r.Answer(wire.AnswerAllow)
	r.Finish(prompt)
	expect(t, "wrote outside it once allowed", r.has("../outside"), true)
}
