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
	want := Settings{10 * time.Minute, "claude", wire.ModeEdits, map[string]string{}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnEditorsHabitsChangeNothing(t *testing.T) {
	want := Settings{90 * time.Second, "demo", wire.ModeAsk, map[string]string{"claude": "/opt/my tools/claude"}}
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
		`park_afterr = "1m"`:          `"park_afterr" is not a setting; the settings are park_after,`,
		`[harnes.claude]`:             `"harnes.claude" is not a setting`,
		`park_after = "soon"`:         `"soon" is not a length of time`,
		`park_after = "-1m"`:          `"-1m" is not a length of time`,
		`park_after = 10`:             `"10" is not a length of time`,
		`default_permissions = "all"`: `"all" is not "ask", "edits" or "full"`,
		`default_harness = ""`:        `the value is empty`,
		`default_harness = claude`:    `correct or remove that line`,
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

func FuzzSettingsAreAlwaysUsable(f *testing.F) {
	for _, seed := range []string{clean, "park_after = {}", "[default_harness]", "[[park_after]]", "harness = 1"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if s, _ := parse(text); s.ParkAfter <= 0 || s.Harness == "" || s.Permissions == "" {
			t.Errorf("%q gave %+v", text, s)
		}
	})
}
