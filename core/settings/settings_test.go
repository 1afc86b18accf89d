package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"osmia/core/wire"
)

const clean = `# Mine.
park_after = "90s"
default_harness = "demo"
default_permissions = "ask"

[harness.claude]
command = "/opt/my tools/claude"
`

func load(t *testing.T, text string) (Settings, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestAMissingFileMeansTheDefaults(t *testing.T) {
	got, err := Load(filepath.Join(t.TempDir(), "settings.toml"))
	if err != nil || got.ParkAfter != 10*time.Minute || got.Harness != "claude" || got.Permissions != wire.ModeEdits || !got.AutoTitles {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnEditorsHabitsChangeNothing(t *testing.T) {
	want := Default()
	want.ParkAfter, want.Harness, want.Permissions, want.Commands["claude"] = 90*time.Second, "demo", wire.ModeAsk, "/opt/my tools/claude"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for _, text := range []string{clean, "\uFEFF" + clean, crlf, "\uFEFF" + crlf} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
		got, err := load(t, text+"comand = 'x'")
		if err == nil || !strings.Contains(err.Error(), `line 8: "harness.claude.comand"`) || !reflect.DeepEqual(got, want) {
			t.Errorf("%q with a typo gave %+v, %v", text, got, err)
		}
	}
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	for line, want := range map[string]string{
		`park_afterr = "1m"`:                      `"park_afterr" is not a setting; the settings are park_after,`,
		`[harnes.claude]`:                         `"harnes.claude" is not a setting`,
		`park_after = "soon"`:                     `"soon" is not a length of time`,
		`park_after = "-1m"`:                      `"-1m" is not a length of time`,
		`park_after = 10`:                         `10 is not a length of time`,
		`default_permissions = "all"`:             `"all" is not "ask", "edits" or "full"`,
		`default_harness = ""`:                    `the value is empty`,
		`default_harness = "cluade"`:              `no harness named "cluade"; use one of: claude,`,
		`reviewer = 1`:                            `1 is not text in quotes`,
		`auto_titles = "no"`:                      `"no" is not true or false`,
		`handoff_at = 101`:                        `101 is not a whole number from 0 to 100`,
		`[harness.cluade]`:                        `"cluade" is not built in`,
		`harness.gemini.command = "g"`:            `write acp or terminal instead`,
		`harness.claude.acp = "c"`:                `claude is built in`,
		`harness."My agent".acp = "a"`:            `cannot name a harness`,
		`harness.a.acp = []`:                      `is not a command`,
		`harness.a.acp = ["a", 1]`:                `is not a command`,
		`harness.a.acp = "a $HOME"`:               `no shell runs it`,
		`harness.a.acp = "a | b"`:                 `no shell runs it`,
		`harness.a.acp = "a 'b"`:                  `no shell runs it`,
		`harness.a.acp = "KEY=1 a"`:               `put env before it`,
		`harness.a = { acp = "a", quiet = "1s" }`: `takes no quiet`,
		`[[harness.claude]]`:                      `"harness.claude" is not a setting`,
		`default_harness = claude`:                `correct or remove that line`,
	} {
		got, err := load(t, "\n\n"+line+"\n")
		if err == nil || !strings.Contains(err.Error(), "settings.toml, line 3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", line, err, want)
		}
		if !reflect.DeepEqual(got, Default()) {
			t.Errorf("%s gave %+v, want the defaults", line, got)
		}
	}
}

const own = `default_harness = "gemini"
fallback_harness = "aider"
reviewer = "codex"
auto_titles = false
handoff_at = 0

[harness.gemini]
acp = ["gemini", "--acp"]
label = "Gemini CLI"

[harness.aider]
terminal = """~/bin/aider --message "a b" 'c$d' e\\ f *.go"""
quiet = "5s"
enabled = false
`

func TestTheOwnerDefinesHarnesses(t *testing.T) {
	want := Default()
	want.Harness, want.Fallback, want.Reviewer, want.AutoTitles, want.HandoffAt = "gemini", "aider", "codex", false, 0
	want.Off["aider"], want.Commands["gemini"], want.Commands["aider"] = true, "gemini", "~/bin/aider"
	want.Defined = []Definition{
		{Name: "gemini", Label: "Gemini CLI", Command: []string{"gemini", "--acp"}},
		{Name: "aider", Label: "aider", Command: []string{"~/bin/aider", "--message", "a b", "c$d", "e f", "*.go"}, Terminal: true, Quiet: 5 * time.Second},
	}
	if got, err := load(t, own); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for last, fault := range map[string]string{`acp = "a"`: "line 15: a harness has either", "[oops": "line 15: ", `quiet = "1s"`: "line 15: "} {
		if got, err := load(t, own+last); err == nil || !strings.Contains(err.Error(), fault) || !reflect.DeepEqual(got, want) {
			t.Errorf("with %s, got %+v, %v", last, got, err)
		}
	}
}

func FuzzSettingsAreAlwaysUsable(f *testing.F) {
	for _, seed := range []string{clean, "park_after = {}", "[default_harness]", "[[park_after]]", "harness = 1", own} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, _ := parse(text); s.ParkAfter <= 0 || s.Harness == "" || s.Permissions == "" {
			t.Errorf("%q gave %+v", text, s)
		}
	})
}
