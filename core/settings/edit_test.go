package settings

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"osmia/core/wire"
)

func fileWith(t *testing.T, text string) *File {
	t.Helper()
	f := &File{Path: filepath.Join(t.TempDir(), "settings.toml")}
	rewrite(t, f, text)
	return f
}

func rewrite(t *testing.T, f *File, text string) {
	t.Helper()
	if err := os.WriteFile(f.Path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

var (
	codexOff = wire.SettingsEdit{Enabled: map[string]bool{"codex": false}}
	askFirst = wire.SettingsEdit{Permissions: new(wire.ModeAsk)}
)

func TestAnEditLeavesTheRestAlone(t *testing.T) {
	const asks = "default_permissions = \"ask\"\n"
	for _, c := range []struct {
		edit          wire.SettingsEdit
		before, after string
	}{
		{askFirst, "# a\n", "# a\n" + asks},
		{askFirst, "default_permissions  =  'full' # why\n", "default_permissions  =  \"ask\" # why\n"},
		{askFirst, "default_permissions = 'ask'\n", "default_permissions = 'ask'\n"},
		{askFirst, "# a\nhandoff_at = 5 # b", "# a\nhandoff_at = 5 # b\n" + asks},
		{askFirst, "handoff_at = 5\n\n# b\n[harness.codex]\n", "handoff_at = 5\n" + asks + "\n# b\n[harness.codex]\n"},
		{askFirst, "# a\n\n# b\n[harness.codex]\n", "# a\n\n" + asks + "# b\n[harness.codex]\n"},
		{askFirst, "[harness.codex]\n", asks + "[harness.codex]\n"},
		{codexOff, "handoff_at = 5\n", "handoff_at = 5\n\n[harness.codex]\nenabled = false\n"},
		{codexOff, "[harness.codex] # a\ncommand = 'c'\n", "[harness.codex] # a\nenabled = false\ncommand = 'c'\n"},
		{codexOff, "[harness.\"codex\"]\nenabled = true#a\n", "[harness.\"codex\"]\nenabled = false#a\n"},
		{codexOff, "harness.codex.command = 'c'\n", "harness.codex.command = 'c'\nharness.codex.enabled = false\n"},
		{codexOff, "[harness]\ncodex = { command = 'c' }\n", "[harness]\ncodex = { enabled = false, command = 'c' }\n"},
		{codexOff, "harness = { }\n", "harness = { codex.enabled = false }\n"},
	} {
		for _, habit := range []func(string) string{
			func(text string) string { return text },
			func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			f := fileWith(t, habit(c.before))
			_, err := f.Edit(c.edit)
			if got, _ := readText(f.Path); err != nil || got != habit(c.after) {
				t.Errorf("%q became %q, %v; want %q", habit(c.before), got, err, habit(c.after))
			}
		}
	}
}

func TestARefusedEditChangesNothing(t *testing.T) {
	for _, c := range []struct {
		text string
		edit wire.SettingsEdit
		want string
	}{
		{"\nparkafter = 1\n", askFirst, "needs mending first"},
		{"", wire.SettingsEdit{Permissions: new(wire.ModeAsk), Fallback: new("nobody")}, `no harness named "nobody"`},
		{"", wire.SettingsEdit{Harness: new("a\"\nreviewer = \"codex")}, "no harness named"},
		{"", wire.SettingsEdit{Enabled: map[string]bool{"codex]\n[harness.claude": false}}, "cannot be set"},
		{"", wire.SettingsEdit{HandoffAt: new(-1)}, "from 0 to 100"},
	} {
		f := fileWith(t, c.text)
		_, err := f.Edit(c.edit)
		if got, _ := readText(f.Path); err == nil || !strings.Contains(err.Error(), c.want) || got != c.text {
			t.Errorf("got %q, %v; want %s", got, err, c.want)
		}
	}
}

func TestALinkedFileStaysLinked(t *testing.T) {
	target := fileWith(t, "")
	link := &File{Path: filepath.Join(t.TempDir(), "settings.toml")}
	err := os.Symlink(target.Path, link.Path)
	_, edited := link.Edit(askFirst)
	if got, read := target.Read(); errors.Join(err, edited, read) != nil || got.Permissions != wire.ModeAsk {
		t.Errorf("got %+v, %v", got, errors.Join(err, edited, read))
	}
}

func TestAFaultKeepsTheLastSoundSettings(t *testing.T) {
	f := fileWith(t, "")
	for _, step := range []struct {
		text   string
		want   int
		faulty bool
	}{{"handoff_at = 1\noops", 1, true}, {"handoff_at = 2", 2, false}, {"handoff_at = 3", 3, false}, {"oops", 3, true}, {"", 90, false}} {
		rewrite(t, f, step.text)
		if got, err := f.Read(); got.HandoffAt != step.want || (err != nil) != step.faulty {
			t.Errorf("%q gave %d, %v", step.text, got.HandoffAt, err)
		}
	}
}

func FuzzASoundFileTakesAnyEdit(f *testing.F) {
	for _, seed := range []string{"", clean, own, "harness = {codex = {}}", "[harness]\ncodex.command = 'c'"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := parse(text)
		if err != nil {
			return
		}
		want.Off["codex"], want.Permissions = true, wire.ModeAsk
		edited := text
		for _, c := range append(changes(codexOff), changes(askFirst)...) {
			if edited, err = set(edited, c); err != nil {
				t.Fatalf("%q: %v", text, err)
			}
		}
		if got, err := parse(edited); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q became %q: %v", text, edited, err)
		}
	})
}
