package workspace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"osmia/core/wire"
)

const (
	maxFaults  = 5
	maxTimeout = 24 * 60 * 60
)

func defaultConfig() wire.FolderConfig {
	return wire.FolderConfig{
		Scripts:          wire.Scripts{SetupTimeoutSeconds: 300},
		PreservePatterns: []string{".env", ".env.local", ".env.development"},
	}
}

// parseConfig returns what it could read, even with an error, which names the lines at fault.
func parseConfig(data []byte) (wire.FolderConfig, error) {
	config := defaultConfig()
	text, err := configText(data)
	if err != nil {
		return config, err
	}
	r := &configReader{text: text}
	r.read(value{name: "the file", raw: text}, &config)
	return config, r.err()
}

// configText decodes a file, which must be JSON or blank.
func configText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return []byte("{}"), err
	}
	r := &configReader{text: text}
	if _, sound, err := transform.Bytes(encoding.UTF8Validator, text); err != nil {
		r.fault(sound, "this is not UTF-8; save the file as UTF-8")
	} else if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); bad {
		r.fault(int(syntax.Offset)-1, "this is not JSON (%v); look for a comment, or a missing or extra comma, quote or bracket", syntax)
	}
	return text, r.err()
}

// configReader walks valid JSON. The standard decoder would match keys in any case, and name no line.
type configReader struct {
	text   []byte
	faults []string
}

// value is a piece of the text, and where it begins.
type value struct {
	name string
	raw  json.RawMessage
	at   int
}

func (r *configReader) fault(at int, format string, args ...any) {
	if len(r.faults) < maxFaults {
		line := 1 + bytes.Count(r.text[:max(at, 0)], []byte("\n"))
		r.faults = append(r.faults, fmt.Sprintf("line %d: ", line)+fmt.Sprintf(format, args...))
	}
}

func (r *configReader) err() error {
	if len(r.faults) == 0 {
		return nil
	}
	return errors.New(strings.Join(r.faults, "; "))
}

func (r *configReader) read(file value, config *wire.FolderConfig) {
	r.object(file, fields{
		"scripts": func(v value) {
			r.object(v, fields{
				"setup":               r.words(&config.Scripts.Setup),
				"teardown":            r.words(&config.Scripts.Teardown),
				"setupTimeoutSeconds": r.seconds(&config.Scripts.SetupTimeoutSeconds),
			})
		},
		"preservePatterns": func(v value) {
			config.PreservePatterns = []string{}
			for _, item := range r.list(v) {
				var pattern string
				if r.words(&pattern)(item); pattern != "" && r.passes(item, checkPattern(pattern)) {
					config.PreservePatterns = append(config.PreservePatterns, pattern)
				}
			}
		},
		"actions": func(v value) {
			for _, item := range r.list(v) {
				before := len(r.faults)
				action := r.action(item)
				if err := checkAction(action); err == nil {
					config.Actions = append(config.Actions, action)
				} else if len(r.faults) == before {
					r.passes(item, err)
				}
			}
		},
		"shellSetup": r.words(&config.ShellSetup),
	})
}

func (r *configReader) action(v value) (action wire.Action) {
	r.object(v, fields{"name": r.words(&action.Name), "command": r.words(&action.Command), "icon": r.words(&action.Icon)})
	return action
}

func (r *configReader) passes(v value, err error) bool {
	if err != nil {
		r.fault(v.at, "%v", err)
	}
	return err == nil
}

type fields map[string]func(value)

func (r *configReader) object(v value, known fields) {
	seen := map[string]bool{}
	for _, member := range r.inside(v, '{', "an object in { }") {
		switch read := known[member.name]; {
		case member.name == "$schema" || strings.HasPrefix(member.name, "//"):
			// These are how JSON files address editors and people.
		case read == nil:
			r.fault(member.at, "%.60q is not a key here; use %s", member.name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		case seen[member.name]:
			r.fault(member.at, "%s is given twice; keep one", member.name)
		case string(member.raw) != "null":
			read(member)
		}
		seen[member.name] = true
	}
}

func (r *configReader) list(v value) []value { return r.inside(v, '[', "a list in [ ]") }

// inside splits an object or a list into its values.
func (r *configReader) inside(v value, opening json.Delim, wanted string) (parts []value) {
	decoder := json.NewDecoder(bytes.NewReader(v.raw))
	if first, _ := decoder.Token(); first != opening {
		r.fault(v.at, "%s must be %s", v.name, wanted)
		return nil
	}
	for decoder.More() {
		part := value{name: "each of " + v.name}
		if opening == '{' {
			key, _ := decoder.Token()
			part.name, _ = key.(string)
		}
		if decoder.Decode(&part.raw) != nil {
			break
		}
		part.at = v.at + int(decoder.InputOffset()) - len(part.raw)
		parts = append(parts, part)
	}
	return parts
}

func (r *configReader) words(into *string) func(value) {
	return func(v value) {
		if json.Unmarshal(v.raw, into) != nil {
			r.fault(v.at, "%s must be text in double quotes", v.name)
		} else if !r.passes(v, checkText(*into)) {
			*into = ""
		}
	}
}

func (r *configReader) seconds(into *int) func(value) {
	return func(v value) {
		var number float64
		_ = json.Unmarshal(v.raw, &number) // What is not a number stays 0, which is refused.
		if seconds := int(math.Ceil(min(max(number, 0), maxTimeout+1))); r.passes(v, checkTimeout(seconds)) {
			*into = seconds
		}
	}
}

func checkText(text string) error {
	if strings.ContainsRune(text, 0) {
		return fmt.Errorf("%.100q has a NUL character; take it out", text)
	}
	return nil
}

func checkTimeout(seconds int) error {
	if seconds < 1 || seconds > maxTimeout {
		return fmt.Errorf("setupTimeoutSeconds must be a whole number from 1 to %d", maxTimeout)
	}
	return nil
}

func checkPattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil || !filepath.IsLocal(pattern) {
		return fmt.Errorf("%.100q is not a path or pattern inside the folder; write one such as .env or config/*.json", pattern)
	}
	return nil
}

func checkAction(action wire.Action) error {
	if strings.TrimSpace(action.Name) == "" || strings.TrimSpace(action.Command) == "" {
		return errors.New("an action needs both a name and a command")
	}
	return nil
}
