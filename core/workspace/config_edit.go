package workspace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"osmia/core/platform"
	"osmia/core/wire"
)

// editing keeps two edits of one file from losing each other.
var editing sync.Mutex

// EditConfig changes a folder's project file in one step. Whatever the edit does not name stays, in its order.
func (w Workspaces) EditConfig(_ context.Context, edit wire.ConfigEdit) (file wire.ConfigFile, err error) {
	folders, err := w.canonical([]string{edit.Folder})
	if err != nil {
		return file, err
	}
	editing.Lock()
	defer editing.Unlock()
	file, data := loadConfig(folders[0])
	switch {
	case data == nil && file.Problem != "":
		return file, wire.Errorf(wire.Conflict, "nothing was saved: %s", file.Problem)
	case edit.Version != nil && *edit.Version != file.Version:
		return file, wire.Errorf(wire.Conflict, "nothing was saved, since %s has changed meanwhile; look at it again, then repeat the edit", file.Path)
	}
	edited, err := editConfig(data, edit)
	if err != nil {
		return file, wire.Errorf(wire.Invalid, "nothing was saved to %s: %v", file.Path, err)
	}
	if !bytes.Equal(edited, data) {
		if err := platform.ReplaceFile(file.Path, string(edited), 0o644); err != nil {
			return file, wire.Errorf(wire.Conflict, "%s cannot be written (%v); check the folder's permissions and the disk's free space", file.Path, cmp.Or(errors.Unwrap(err), err))
		}
	}
	file, _ = loadConfig(folders[0])
	return file, nil
}

var indentation = regexp.MustCompile(`(?m)^[ \t]{1,8}`)

// editConfig returns data itself if the edit changes nothing.
func editConfig(data []byte, edit wire.ConfigEdit) ([]byte, error) {
	text, err := configText(data)
	if err = cmp.Or(err, checkEdit(edit)); err != nil {
		return nil, err
	}
	r := &configReader{text: text}
	file := members(r.inside(value{name: "the file", raw: text}, '{', "an object in { }"))
	if err := r.err(); err != nil {
		return nil, err
	}
	now, _ := parseConfig(data)
	before := file.json()
	if scripts := editedScripts(file.get("scripts"), edit); scripts != nil {
		file.set("scripts", scripts)
	}
	if edit.PreservePatterns != nil {
		file.set("preservePatterns", encode(edit.PreservePatterns))
	}
	if edit.Actions != nil && !slices.Equal(edit.Actions, now.Actions) {
		file.set("actions", editedActions(file.get("actions"), edit.Actions))
	}
	if bytes.Equal(encode(before), encode(file.json())) {
		return data, nil
	}
	var out bytes.Buffer
	if err := json.Indent(&out, file.json(), "", cmp.Or(string(indentation.Find(text)), "  ")); err != nil {
		return nil, err
	}
	out.WriteByte('\n')
	if data = out.Bytes(); bytes.Contains(text, []byte("\r\n")) {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	if len(data) > maxConfigBytes {
		return nil, errors.New("it would be over 1 MiB; move long scripts to files of their own")
	}
	return data, nil
}

func checkEdit(edit wire.ConfigEdit) (err error) {
	words := slices.Concat(edit.PreservePatterns, []string{*cmp.Or(edit.Setup, new("")), *cmp.Or(edit.Teardown, new(""))})
	if edit.SetupTimeoutSeconds != nil {
		err = checkTimeout(*edit.SetupTimeoutSeconds)
	}
	for _, pattern := range edit.PreservePatterns {
		err = cmp.Or(err, checkPattern(pattern))
	}
	for _, action := range edit.Actions {
		err, words = cmp.Or(err, checkAction(action)), append(words, action.Name, action.Command, action.Icon)
	}
	for _, word := range words {
		err = cmp.Or(err, checkText(word))
	}
	return err
}

// editedScripts is the scripts object after an edit, or nil if that leaves it alone.
func editedScripts(raw json.RawMessage, edit wire.ConfigEdit) json.RawMessage {
	scripts := members(split(raw, '{'))
	before := scripts.json()
	if edit.Setup != nil {
		scripts.setText("setup", *edit.Setup)
	}
	if edit.SetupTimeoutSeconds != nil {
		scripts.set("setupTimeoutSeconds", encode(*edit.SetupTimeoutSeconds))
	}
	if edit.Teardown != nil {
		scripts.setText("teardown", *edit.Teardown)
	}
	if bytes.Equal(before, scripts.json()) {
		return nil
	}
	return scripts.json()
}

// editedActions builds each action on the entry that it came from, which keeps that entry's other keys.
// An entry that could not be read was never offered for editing, so it stays.
func editedActions(raw json.RawMessage, actions []wire.Action) json.RawMessage {
	var unread []json.RawMessage
	var entries []value
	var was []wire.Action
	for _, entry := range split(raw, '[') {
		if action := (&configReader{text: raw}).action(entry); checkAction(action) == nil {
			entries, was = append(entries, entry), append(was, action)
		} else {
			unread = append(unread, entry.raw)
		}
	}
	origins := make([]json.RawMessage, len(actions))
	for _, same := range []func(i, j int) bool{
		func(i, j int) bool { return actions[i].Name == was[j].Name },
		func(i, j int) bool { return actions[i].Command == was[j].Command },
		func(i, j int) bool { return i == j && len(actions) == len(was) },
	} {
		for i := range actions {
			for j := range entries {
				if origins[i] == nil && entries[j].raw != nil && same(i, j) {
					origins[i], entries[j].raw = entries[j].raw, nil
				}
			}
		}
	}
	for i, action := range actions {
		entry := members(split(origins[i], '{'))
		entry.setText("name", action.Name)
		entry.setText("command", action.Command)
		entry.setText("icon", action.Icon)
		origins[i] = entry.json()
	}
	return encode(slices.Concat(origins, unread))
}

// split is the values in an object or a list. Anything else has none.
func split(raw json.RawMessage, opening json.Delim) []value {
	return (&configReader{text: raw}).inside(value{raw: raw}, opening, "")
}

// members is a JSON object that keeps its order.
type members []value

func (m members) index(name string) int {
	return slices.IndexFunc(m, func(v value) bool { return v.name == name })
}

func (m members) get(name string) json.RawMessage {
	if at := m.index(name); at >= 0 {
		return m[at].raw
	}
	return nil
}

func (m *members) set(name string, raw json.RawMessage) {
	if at := m.index(name); at >= 0 {
		(*m)[at].raw = raw
	} else {
		*m = append(*m, value{name: name, raw: raw})
	}
}

// setText removes the key for a blank text.
func (m *members) setText(name, text string) {
	if strings.TrimSpace(text) == "" {
		*m = slices.DeleteFunc(*m, func(v value) bool { return v.name == name })
	} else {
		m.set(name, encode(text))
	}
}

func (m members) json() json.RawMessage {
	pairs := make([][]byte, len(m))
	for i, v := range m {
		pairs[i] = slices.Concat(encode(v.name), []byte(":"), v.raw)
	}
	return slices.Concat([]byte("{"), bytes.Join(pairs, []byte(",")), []byte("}"))
}

// encode is compact, and leaves a script's && and > readable.
func encode(v any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // It is given only text, numbers and sound JSON.
	return bytes.TrimSpace(out.Bytes())
}
