// Bundle assembles Osmia.app from built programs. It runs on any system, so the layout is tested on all.
package main

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"osmia/app/mark"
	"osmia/core/platform"
	"osmia/core/wire"
)

// identifier is the app's, and the stem of the tray's. macOS files the owner's permissions under it, so it never changes.
const identifier = "app.osmia.Osmia"

// info fills Info.plist.tmpl.
type info struct {
	Name, Identifier, Executable, Version string
	MenuBarOnly                           bool
}

func main() {
	plist := flag.String("plist", "Info.plist.tmpl", "the template of both property lists")
	programs := flag.String("programs", "build/tools/parts", "the folder of the three built programs")
	out := flag.String("out", "build/bin/Osmia.app", "the bundle to make or update")
	flag.Parse()
	if err := assemble(*plist, *programs, *out); err != nil {
		fmt.Fprintln(os.Stderr, "bundle:", err)
		os.Exit(1)
	}
}

func assemble(plistPath, programs, out string) error {
	plist, err := template.ParseFiles(plistPath)
	if err != nil {
		return err
	}
	for _, program := range []platform.Program{platform.CLI, platform.Window, platform.Tray} {
		code, err := os.ReadFile(filepath.Join(programs, string(program)))
		if err != nil {
			return err
		}
		if err := replace(filepath.Join(out, program.InBundle()), code, 0o755); err != nil {
			return err
		}
	}
	// A bundle's version is three numbers and nothing else.
	version, _, _ := strings.Cut(wire.Version, "-")
	for _, app := range []info{
		{Name: "Osmia", Identifier: identifier, Executable: string(platform.Window), Version: version},
		{Name: "Osmia Menu", Identifier: identifier + ".tray", Executable: string(platform.Tray), Version: version, MenuBarOnly: true},
	} {
		contents := filepath.Join(out, platform.Program(app.Executable).InBundle(), "..", "..")
		if err := describe(contents, plist, app); err != nil {
			return err
		}
	}
	return nil
}

func describe(contents string, plist *template.Template, app info) error {
	var rendered bytes.Buffer
	if err := plist.Execute(&rendered, app); err != nil {
		return err
	}
	if err := replace(filepath.Join(contents, "Info.plist"), rendered.Bytes(), 0o644); err != nil {
		return err
	}
	icon := chunk("icns", append(chunk("ic08", mark.App(256)), chunk("ic09", mark.App(512))...))
	return replace(filepath.Join(contents, "Resources", "Osmia.icns"), icon, 0o644)
}

// chunk is the unit of an icon file: a type, a length that counts this header, and data.
func chunk(kind string, data []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(data))), data...)
}

// replace renames a new file into place, because macOS kills a running program whose file is overwritten.
// It leaves an unchanged file alone, so that its date says when it last changed.
func replace(path string, data []byte, mode os.FileMode) error {
	if present, err := os.ReadFile(path); err == nil && bytes.Equal(present, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, mode); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
