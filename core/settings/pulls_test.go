package settings

import (
	"cmp"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"osmia/core/wire"
)

func TestThePullSettingsReadBackAsTheyWereSet(t *testing.T) {
	want := wire.PullSettings{
		Review: wire.ByTeam, Reviewer: wire.Setup{Harness: "codex", Effort: "high"}, WakeOnChecks: true, Trust: wire.TrustMembers,
		Team:     []wire.Setup{{Harness: "opencode", Model: "ollama/qwen:7b"}, {Harness: "claude", Model: "opus", Effort: "max"}},
		Feedback: wire.Setup{Harness: "claude", Model: "sonnet", Permissions: wire.ModeFull},
	}
	for _, before := range []string{"", clean, "pulls = { team = ['claude', 'codex'] }\n", "[pulls]\r\nteam = [\r\n 'claude', # lead\r\n 'codex',\r\n] # ours\r\n"} {
		got, err := fileWith(t, before).Edit(wire.SettingsEdit{Pulls: wire.PullSettingsEdit{
			Review: &want.Review, Reviewer: &want.Reviewer, Team: want.Team, Feedback: &want.Feedback, WakeOnChecks: new(true), Trust: &want.Trust,
		}})
		if err != nil || !reflect.DeepEqual(got.Pulls, want) {
			t.Fatalf("%q gave %+v, %v", before, got.Pulls, err)
		}
		team, _ := got.Reviewers(nil)
		one, _ := got.Reviewers(new(false))
		if !reflect.DeepEqual(team, want.Team) || len(one) != 1 || one[0] != want.Reviewer {
			t.Errorf("the team is %+v, and the single reviewer %+v", team, one)
		}
	}
}

func TestAFaultyTeamOrPromptIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		`pulls.team = ["claude"]`:                               "2 to 5 members, and this one has 1",
		`pulls.team = ["claude:opus", "claude:opus high"]`:      `"claude:opus" is in the team twice`,
		`pulls.team = ["claude", ""]`:                           "member 2 of the team has no harness",
		`pulls.team = "claude"`:                                 "is not a list",
		`pulls.reviewer = "cluade:opus"`:                        `no harness named "cluade"`,
		`pulls.review = "both"`:                                 `is not "single" or "team"`,
		`pulls.wake = true`:                                     "[pulls] has review,",
		`prompts.title = "x"`:                                   "the prompts are review,",
		`prompts.review = "` + strings.Repeat("é", 20001) + `"`: "shorten it to 20000",
	} {
		if got, err := load(t, line); err == nil || !strings.Contains(err.Error(), want) || !reflect.DeepEqual(got, Default()) {
			t.Errorf("%.50s gave %v, want %s", line, err, want)
		}
	}
}

func TestAnyPromptIsKeptAndAnEmptyOneIsTheDefault(t *testing.T) {
	pieces := rapid.SliceOf(rapid.OneOf(rapid.SampledFrom([]string{`"""`, "'''", `\`, "\n", "\r\n", "\r", "\x00", "\x7f", "[pulls]", "#"}), rapid.String()))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"", clean, "prompts = {}\r\n"}).Draw(t, "file")
		for _, prompt := range []string{strings.Join(pieces.Draw(t, "first"), ""), strings.Join(pieces.Draw(t, "second"), ""), ""} {
			var err error
			if text, err = set(text, promptChanges(wire.PromptsEdit{Commit: &prompt})[0]); err != nil {
				t.Fatal(err)
			}
			if got, _ := parse(text); got.Prompts.Commit != cmp.Or(tidyPrompt(prompt), DefaultPrompts.Commit) {
				t.Fatalf("%q came back as %q", prompt, got.Prompts.Commit)
			}
		}
	})
}
