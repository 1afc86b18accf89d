package workspace

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"osmia/core/wire"
)

const sample = `{
    "scripts": {
        "setup": "npm ci && echo café >log",
        "setupTimeoutSeconds": 60,
        "teardown": "make clean"
    },
    "preservePatterns": [
        ".env",
        "config/*.json"
    ],
    "actions": [
        {
            "name": "Test",
            "command": "npm test",
            "icon": "checkmark.circle"
        }
    ]
}
`

var sampleConfig = wire.FolderConfig{
	Scripts:          wire.Scripts{Setup: "npm ci && echo café >log", SetupTimeoutSeconds: 60, Teardown: "make clean"},
	PreservePatterns: []string{".env", "config/*.json"},
	Actions:          []wire.Action{{Name: "Test", Command: "npm test", Icon: "checkmark.circle"}},
}

func folderWith(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAProjectFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(sample)
	annotated := strings.Replace(sample, "{", `{"$schema": "x", "//": "a note", "shellSetup": null,`, 1)
	for form, text := range map[string]string{"clean": sample, "BOM": "\ufeff" + sample, "CRLF": crlf, "UTF-16LE": little, "UTF-16BE": big, "annotated": annotated, "with a point": strings.Replace(sample, "60", "60.0", 1)} {
		for _, name := range configNames {
			if got, err := ReadConfig(folderWith(t, name, text)); err != nil || !reflect.DeepEqual(got, sampleConfig) {
				t.Errorf("%s, %s: %+v, %v", name, form, got, err)
			}
		}
	}
	for _, files := range [][]string{nil, {".osmia.json", " \n"}, {".osmia.json", "{}", ".alveary.json", sample}} {
		if got, err := ReadConfig(folderWith(t, files...)); err != nil || !reflect.DeepEqual(got, defaultConfig()) {
			t.Errorf("%q: %+v, %v", files, got, err)
		}
	}
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct {
		from, to, want string
		restIsRead     bool
	}{
		{`"teardown"`, `"tearDown"`, `line 5: "tearDown" is not a key here; use setup, setupTimeoutSeconds, teardown`, true},
		{`"command"`, `"comand"`, `line 14: "comand" is not a key`, true},
		{`"npm test"`, `" "`, "line 12: an action needs both", true},
		{"60", `"60"`, "line 4: setupTimeoutSeconds must be a whole number", true},
		{`".env"`, `"../.env"`, `line 8: "../.env" is not a path or pattern inside`, true},
		{`"teardown"`, `"setup"`, "line 5: setup is given twice", true},
		{`clean"`, `clean",`, "line 6: this is not JSON", false},
		{"é", "\xe9", "line 3: this is not UTF-8", false},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(strings.Replace(sample, c.from, c.to, 1), "\n", newline)
			got, err := ReadConfig(folderWith(t, ".osmia.json", "\ufeff"+text))
			if err == nil || !strings.Contains(err.Error(), ".osmia.json, "+c.want) || (got.Scripts.Setup == sampleConfig.Scripts.Setup) != c.restIsRead {
				t.Errorf("%s: %+v, %v", c.to, got, err)
			}
		}
	}
}

func TestOnlyASmallPlainFileIsRead(t *testing.T) {
	pipe := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(pipe, ".osmia.json"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{pipe, folderWith(t, ".osmia.json", strings.Repeat(" ", maxConfigBytes+1))} {
		if _, err := ReadConfig(dir); err == nil || !strings.Contains(err.Error(), "plain file of at most 1 MiB") {
			t.Error(err)
		}
	}
}

func TestAnEditChangesOnlyWhatItNames(t *testing.T) {
	foreign := strings.NewReplacer(
		`    "scripts": {`, "    \"zone\": 1e400,\n    \"scripts\": {\n        \"run\": \"\\u00e9\",",
		`"icon"`, "\"key\": \"t\",\n            \"icon\"",
	).Replace(sample)
	before := strings.ReplaceAll(foreign, "\n", "\r\n")
	got, err := editConfig([]byte(before), wire.ConfigEdit{
		Teardown: new("a && b >c"), Actions: []wire.Action{{Name: "Check", Command: "go test", Icon: "checkmark.circle"}},
	})
	if want := strings.NewReplacer("make clean", "a && b >c", "Test", "Check", "npm test", "go test").Replace(before); err != nil || string(got) != want {
		t.Errorf("%v:\n%s", err, got)
	}

	const terse = `{"scripts":{"setup":"x"}, "actions":[{"name":"A","comand":"typo"},{"name":"B","command":"b","key":1},{"name":"C","command":"c"}]}`
	if got, _ := editConfig([]byte(terse), wire.ConfigEdit{Setup: new("x"), Teardown: new("")}); string(got) != terse {
		t.Errorf("an edit that changes nothing wrote %s", got)
	}
	got, _ = editConfig([]byte(terse), wire.ConfigEdit{Setup: new(""), Actions: []wire.Action{{Name: "C", Command: "c"}, {Name: "D", Command: "b"}}})
	if want := `{"scripts":{},"actions":[{"name":"C","command":"c"},{"name":"D","command":"b","key":1},{"name":"A","comand":"typo"}]}`; string(encode(json.RawMessage(got))) != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsSavedIsWhatIsRead(t *testing.T) {
	text := rapid.String().Filter(func(s string) bool { return strings.TrimSpace(s) != "" && !strings.ContainsRune(s, 0) })
	action := rapid.Custom(func(t *rapid.T) wire.Action {
		return wire.Action{Name: text.Draw(t, "name"), Command: text.Draw(t, "command")}
	})
	rapid.Check(t, func(t *rapid.T) {
		want := sampleConfig
		want.Scripts.Setup, want.Actions = text.Draw(t, "setup"), rapid.SliceOfN(action, 1, 4).Draw(t, "actions")
		data, err := editConfig([]byte(sample), wire.ConfigEdit{Setup: &want.Scripts.Setup, Actions: want.Actions})
		if got, fault := parseConfig(data); err != nil || fault != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: %v, %v", data, err, fault)
		}
	})
}

// FuzzConfig checks that any file gives a usable config, and that an edit is refused or takes effect alone.
func FuzzConfig(f *testing.F) {
	for _, seed := range []string{sample, "", "[]", "null", "\xff\xfe{\x00}\x00", `{"scripts":3,"actions":[1,{"name":[]}]}`, `{"scripts":null,"scripts":{"setup":"x"}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		want, fault := parseConfig(data)
		if checkTimeout(want.Scripts.SetupTimeoutSeconds) != nil || fault != nil && !strings.HasPrefix(fault.Error(), "line ") {
			t.Fatalf("%+v, %v", want, fault)
		}
		want.Scripts.Setup, want.Actions = "new", append(want.Actions, wire.Action{Name: "New", Command: "new"})
		edited, err := editConfig(data, wire.ConfigEdit{Setup: new("new"), Actions: want.Actions})
		if err != nil && fault != nil {
			return
		}
		if got, _ := parseConfig(edited); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s gives %+v, want %+v (%v)", edited, got, want, err)
		}
	})
}
