package main

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const tray = "Contents/Library/LoginItems/Osmia Menu.app/"

func read(t *testing.T, parts ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// build assembles a bundle of programs that hold their own name and an edition.
func build(t *testing.T, out, edition string) {
	t.Helper()
	programs := t.TempDir()
	for _, name := range []string{"osmia", "osmia-window", "osmia-tray"} {
		if err := os.WriteFile(filepath.Join(programs, name), []byte(name+edition), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := assemble("../../Info.plist.tmpl", programs, out); err != nil {
		t.Fatal(err)
	}
}

// properties reads the top level of a property list. A boolean is its element's name.
func properties(t *testing.T, data []byte) map[string]string {
	t.Helper()
	var plist struct {
		Dict struct {
			Elements []struct {
				XMLName xml.Name
				Text    string `xml:",chardata"`
			} `xml:",any"`
		} `xml:"dict"`
	}
	if err := xml.Unmarshal(data, &plist); err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	for pair := range slices.Chunk(plist.Dict.Elements, 2) {
		if len(pair) != 2 || pair[0].XMLName.Local != "key" {
			t.Fatalf("not a key and a value: %v", pair)
		}
		values[pair[0].Text] = pair[1].XMLName.Local
		if pair[1].XMLName.Local == "string" {
			values[pair[0].Text] = pair[1].Text
		}
	}
	return values
}

func TestLayout(t *testing.T) {
	out := t.TempDir()
	build(t, out, "")
	var files []string
	spelling := map[string]string{}
	err := fs.WalkDir(os.DirFS(out), ".", func(path string, entry fs.DirEntry, err error) error {
		if other, clash := spelling[strings.ToLower(path)]; clash {
			t.Errorf("%s and %s are one file on a Mac", path, other)
		}
		spelling[strings.ToLower(path)] = path
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	want := []string{
		"Contents/Helpers/osmia",
		"Contents/Info.plist",
		tray + "Contents/Info.plist",
		tray + "Contents/MacOS/osmia-tray",
		tray + "Contents/Resources/Osmia.icns",
		"Contents/MacOS/osmia-window",
		"Contents/Resources/Osmia.icns",
	}
	if err != nil || !slices.Equal(files, want) {
		t.Fatalf("files = %q, %v", files, err)
	}
}

func TestPropertyLists(t *testing.T) {
	out := t.TempDir()
	build(t, out, "")
	for _, app := range []struct{ dir, identifier, menuBarOnly string }{
		{"", "app.osmia.Osmia", ""},
		{tray, "app.osmia.Osmia.tray", "true"},
	} {
		contents := filepath.Join(out, app.dir, "Contents")
		plist := properties(t, read(t, contents, "Info.plist"))
		if plist["CFBundleIdentifier"] != app.identifier || plist["LSUIElement"] != app.menuBarOnly ||
			!regexp.MustCompile(`^\d+\.\d+\.\d+$`).MatchString(plist["CFBundleVersion"]) {
			t.Errorf("%s: %v", app.identifier, plist)
		}
		if program, err := os.Stat(filepath.Join(contents, "MacOS", plist["CFBundleExecutable"])); err != nil || program.Mode()&0o100 == 0 {
			t.Errorf("%s has no executable: %v", app.identifier, err)
		}
		icon := read(t, contents, "Resources", plist["CFBundleIconFile"]+".icns")
		first, err := png.DecodeConfig(bytes.NewReader(icon[16:]))
		if string(icon[:4]) != "icns" || int(binary.BigEndian.Uint32(icon[4:])) != len(icon) || err != nil || first.Width != 256 {
			t.Errorf("%s has a malformed icon: %v", app.identifier, err)
		}
	}
}

func TestRebuildingReplacesOnlyWhatChangedAndNeverInPlace(t *testing.T) {
	out := t.TempDir()
	stat := func() os.FileInfo {
		info, err := os.Stat(filepath.Join(out, "Contents/Helpers/osmia"))
		if err != nil {
			t.Fatal(err)
		}
		return info
	}
	build(t, out, "1")
	first := stat()
	if build(t, out, "1"); !os.SameFile(first, stat()) {
		t.Error("an unchanged program was replaced")
	}
	if build(t, out, "2"); os.SameFile(first, stat()) || string(read(t, out, "Contents/Helpers/osmia")) != "osmia2" {
		t.Error("a changed program was not replaced by a new file")
	}
}
