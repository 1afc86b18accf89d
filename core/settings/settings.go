// Package settings reads settings.toml, the one file in the data folder that
// people edit. It never writes it, and imports only wire.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"osmia/core/wire"
)

const knownKeys = "park_after, default_harness, default_permissions and, under [harness.NAME], command"

// Settings are the owner's choices.
type Settings struct {
	// ParkAfter is how long a harness may be idle before its process is ended.
	ParkAfter time.Duration
	// Harness and Permissions are what a new thread gets unless it asks for others.
	Harness     string
	Permissions wire.Mode
	// Commands maps a harness's name to the program to run instead of the one on the PATH.
	Commands map[string]string
	// Fallback is the harness that takes over at a usage limit, and Reviewer the one
	// whose small model reviews undecided calls. Either may be empty.
	Fallback, Reviewer string
	AutoTitles         bool
	// HandoffAt is the percentage of context at which a conversation moves to a fresh session, or 0 for never.
	HandoffAt int
}

// Default is what an empty file means.
func Default() Settings {
	return Settings{ParkAfter: 10 * time.Minute, Harness: "claude", Permissions: wire.ModeEdits, AutoTitles: true, HandoffAt: 90, Commands: map[string]string{}}
}

// Load reads a settings file. A missing one means the defaults. An error names the
// line at fault, and comes with usable settings: what could be read, over the defaults.
func Load(path string) (Settings, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Default(), fmt.Errorf("cannot read the settings (%w); make the file readable, or remove it to use the defaults", err)
	}
	settings, err := parse(text)
	if err != nil {
		return settings, fmt.Errorf("%s, %w", path, err)
	}
	return settings, nil
}

// file is the layout of settings.toml.
type file[Duration, Word, Mode any] struct {
	ParkAfter   Duration `toml:"park_after"`
	Harness     Word     `toml:"default_harness"`
	Permissions Mode     `toml:"default_permissions"`
	Harnesses   map[string]struct {
		Command Word `toml:"command"`
	} `toml:"harness"`
}

func parse(text []byte) (Settings, error) {
	s := Default()
	f := file[duration, word, mode]{ParkAfter: duration{s.ParkAfter}, Harness: word{s.Harness}, Permissions: mode{s.Permissions}}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&f)

	s.ParkAfter, s.Harness, s.Permissions = f.ParkAfter.value, f.Harness.value, f.Permissions.value
	for name, harness := range f.Harnesses {
		if harness.Command.value != "" {
			s.Commands[name] = harness.Command.value
		}
	}
	return s, explain(text, err)
}

// explain words a decoding error for the person who edited the file.
func explain(text []byte, err error) error {
	if err == nil {
		return nil
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var faults []string
		for _, fault := range unknown.Errors {
			line, _ := fault.Position()
			faults = append(faults, fmt.Sprintf("line %d: %q is not a setting", line, strings.Join(fault.Key(), ".")))
		}
		return fmt.Errorf("%s; the settings are %s", strings.Join(faults, "; "), knownKeys)
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return fmt.Errorf("line %d: %s; correct or remove that line", line, strings.TrimPrefix(fault.Error(), "toml: "))
	}
	// The decoder gives no line when a check refuses a bare number, but it does for a number in place of a string.
	if fault, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal(text, &file[string, string, string]{})); ok {
		line, _ := fault.Position()
		return fmt.Errorf("line %d: %w; write the value in quotes", line, err)
	}
	return err
}
