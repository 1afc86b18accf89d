package opencode

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

const (
	compact     = "compact"
	planAgent   = "plan"
	titleLength = 60
)

// The ids of orders whose response matters. The last two are followed by the turn's number or the prompt's id.
const (
	createOrder = "create"
	promptOrder = "prompt "
	steerOrder  = "steer "
)

func post(id, path string, body object) events {
	return events{harness.WriteJSON(order{ID: id, Path: path, Body: body})}
}

func (d *driver) path(action string) string {
	return "/session/" + url.PathEscape(d.Session) + "/" + action
}

func (d *driver) turnOrder() string { return promptOrder + strconv.Itoa(d.Turns) }

func (d *driver) Prompt(in harness.Input) events {
	d.Turns++
	d.Turn = newTurn()
	d.Turn.Options = in.Options
	if d.Session != "" {
		return d.send(in)
	}
	d.Turn.Unsent = &in
	// Given a title, OpenCode does not pay a model for one.
	return post(createOrder, "/session", object{"title": cmp.Or(harness.Headline(in.Text, titleLength), "Osmia")})
}

func (d *driver) send(in harness.Input) events {
	body := d.body(parts(in))
	switch command, arguments := d.command(in.Text); command {
	case "":
		return post(d.turnOrder(), d.path("message"), body)
	case compact:
		return post(d.turnOrder(), d.path("summarize"), d.modelRef())
	default:
		body["command"], body["arguments"], body["model"], body["parts"] = command, arguments, d.model(), images(in)
		delete(body, "system")
		return post(d.turnOrder(), d.path("command"), body)
	}
}

// command splits a prompt that is one of OpenCode's commands or skills.
func (d *driver) command(text string) (command, arguments string) {
	words := strings.Fields(text)
	if !strings.HasPrefix(text, "/") || !slices.Contains(d.Commands, words[0][1:]) {
		return "", ""
	}
	return words[0][1:], strings.TrimSpace(text[len(words[0]):])
}

// model is always named, since OpenCode would otherwise stay with the last turn's.
func (d *driver) model() string {
	if d.Turn.Options.Plan {
		return cmp.Or(d.Turn.Options.Model, d.PlanModel)
	}
	return cmp.Or(d.Turn.Options.Model, d.Model)
}

func (d *driver) modelRef() object {
	provider, model := splitModel(d.model())
	return object{"providerID": provider, "modelID": model}
}

// body is a message with the turn's options.
func (d *driver) body(parts []object) object {
	body := object{"parts": parts, "model": d.modelRef()}
	if effort := d.Turn.Options.Effort; effort != "" {
		body["variant"] = effort
	}
	if d.Turn.Options.Plan {
		body["agent"] = planAgent
	}
	if len(d.Folders) > 1 {
		body["system"] = "These folders are also part of your workspace:\n" + strings.Join(d.Folders[1:], "\n")
	}
	return body
}

func parts(in harness.Input) []object {
	return append([]object{{"type": "text", "text": in.Text}}, images(in)...)
}

func images(in harness.Input) []object {
	files := []object{}
	for _, image := range in.Images {
		files = append(files, object{
			"type": "file", "mime": image.MediaType, "filename": filepath.Base(image.Path),
			"url": "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data),
		})
	}
	return files
}

// Steer only adds a message to the session, which the running turn reads at its next step.
func (d *driver) Steer(in harness.Input) events {
	t := d.Turn
	if command, _ := d.command(in.Text); t == nil || !t.Working || t.Idle || t.Stopping || command != "" {
		return events{harness.Unsteered{ID: in.ID}}
	}
	t.Steering++
	body := d.body(parts(in))
	body["noReply"] = true
	return post(steerOrder+in.ID, d.path("message"), body)
}

// Interrupt waits for a turn that has yet to begin, since an abort before then does nothing.
func (d *driver) Interrupt() events {
	if d.Turn == nil {
		return nil
	}
	d.Turn.Stopping = true
	if !d.Turn.Working {
		return nil
	}
	return d.abort()
}

func (d *driver) abort() events { return post("", d.path("abort"), nil) }

func (d *driver) response(r response) events {
	t := d.Turn
	prompt, steered := strings.CutPrefix(r.Order, steerOrder)
	switch {
	case t == nil:
		return nil
	case steered:
		return d.steered(prompt, r)
	case r.Order == createOrder && r.Failure == "" && t.Unsent != nil:
		in := *t.Unsent
		d.Session, t.Unsent = r.Made, nil
		return append(events{harness.Session{ID: d.Session}}, d.send(in)...)
	case (r.Order == createOrder || r.Order == d.turnOrder()) && r.Failure != "" && !t.Working:
		d.Turn = nil
		return append(t.confirm(), harness.Ended{Outcome: wire.TurnFailed, Reason: "OpenCode refused the prompt: " + r.Failure})
	}
	return nil
}

func (d *driver) steered(prompt string, r response) events {
	d.Turn.Steering--
	if r.Failure != "" {
		return append(events{harness.Unsteered{ID: prompt}}, d.conclude()...)
	}
	d.Turn.Steered = max(d.Turn.Steered, r.Made)
	return append(events{harness.Steered{ID: prompt}}, d.conclude()...)
}

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }
