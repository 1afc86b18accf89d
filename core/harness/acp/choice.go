package acp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"osmia/core/harness"
	"osmia/core/wire"
)

type category = sdk.SessionConfigOptionCategory

const (
	model  = sdk.SessionConfigOptionCategoryModel
	effort = sdk.SessionConfigOptionCategoryThoughtLevel
	mode   = sdk.SessionConfigOptionCategoryMode

	// methodSetModel is from a draft of the protocol, which some agents still follow.
	methodSetModel = "session/set_model"
)

// choice is one of the session's options. It has no ID if it has a method of its own instead.
type choice struct {
	ID, Current string
	Values      []value
}

type value struct{ Value, Name, Description string }

type setting struct {
	Category category
	Value    string
}

// listing is what the agent says of a session's options, in any of the protocol's three ways.
type listing struct {
	ConfigOptions []struct {
		ID, Type, CurrentValue string
		Category               category
		// Each is a value, or a group of them.
		Options []struct {
			value
			Options []value
		}
	}
	Modes struct {
		CurrentModeID  string
		AvailableModes []struct{ ID, Name string }
	}
	Models struct {
		CurrentModelID  string
		AvailableModels []struct{ ModelID, Name, Description string }
	}
}

func (l listing) choices() map[category]choice {
	found := map[category]choice{}
	for _, m := range l.Modes.AvailableModes {
		found[mode] = choice{Current: l.Modes.CurrentModeID, Values: append(found[mode].Values, value{Value: m.ID, Name: m.Name})}
	}
	for _, m := range l.Models.AvailableModels {
		found[model] = choice{Current: l.Models.CurrentModelID, Values: append(found[model].Values, value{m.ModelID, m.Name, m.Description})}
	}
	for _, option := range slices.Backward(l.ConfigOptions) {
		c := choice{ID: option.ID, Current: option.CurrentValue}
		for _, entry := range option.Options {
			if c.Values = append(c.Values, entry.Options...); entry.Value != "" {
				c.Values = append(c.Values, entry.value)
			}
		}
		if option.Type == "select" {
			found[cmp.Or(option.Category, category(option.ID))] = c
		}
	}
	return found
}

// learn takes in a listing. Config options are always listed whole, so one that is missing has gone.
func (d *driver) learn(raw json.RawMessage) {
	var l listing
	_ = json.Unmarshal(raw, &l)
	found := l.choices()
	for _, kind := range []category{model, effort, mode} {
		if c, listed := found[kind]; listed {
			d.Choices[kind], d.Usual[kind] = c, cmp.Or(d.Usual[kind], c.Current)
		} else if l.ConfigOptions != nil && d.Choices[kind].ID != "" {
			delete(d.Choices, kind)
		}
	}
	var efforts []string
	for _, v := range d.Choices[effort].Values {
		if v.Value != "default" {
			efforts = append(efforts, v.Value)
		}
	}
	d.Efforts[d.Choices[model].Current] = efforts
}

func (d *driver) note(s setting) {
	if c, has := d.Choices[s.Category]; has {
		c.Current = s.Value
		d.Choices[s.Category] = c
	}
}

func (d *driver) set(s setting) events {
	d.Setting = &s
	switch id := d.Choices[s.Category].ID; {
	case id != "":
		return d.call(sdk.AgentMethodSessionSetConfigOption, object{"sessionId": d.Session, "configId": id, "value": s.Value})
	case s.Category == mode:
		return d.call(sdk.AgentMethodSessionSetMode, object{"sessionId": d.Session, "modeId": s.Value})
	default:
		return d.call(methodSetModel, object{"sessionId": d.Session, "modelId": s.Value})
	}
}

func (c choice) first(matches func(string) bool) string {
	if at := slices.IndexFunc(c.Values, func(v value) bool { return matches(v.Value) }); at >= 0 {
		return c.Values[at].Value
	}
	return ""
}

// plans recognises a plan mode. The protocol leaves the modes' names to the agent.
func plans(mode string) bool { return strings.EqualFold(mode, "plan") || mode == "architect" }

func (d *driver) planning() bool { return plans(d.Choices[mode].Current) }

// wanted is the value that a prompt's options call for, or else what the agent lacks. Both are empty if any will do.
func (d *driver) wanted(kind category, o harness.Options) (want, lack string) {
	c, has := d.Choices[kind]
	usual := c.first(func(v string) bool { return v == d.Usual[kind] })
	switch {
	case kind == model && o.Model != "" && !has:
		return "", "no choice of model; send `/model default` to go on without"
	case kind == model:
		return cmp.Or(o.Model, usual), ""
	case kind == effort && o.Effort != "" && !has:
		return "", "no choice of effort for this model; send `/effort default` to go on without"
	case kind == effort:
		return cmp.Or(o.Effort, usual), ""
	case o.Plan && c.first(plans) == "":
		return "", "no plan mode; send `/plan` to turn that off"
	case o.Plan:
		return c.first(plans), ""
	case !d.planning():
		return "", ""
	case usual != "" && !plans(usual):
		return usual, ""
	default:
		return c.first(func(v string) bool { return !plans(v) }), ""
	}
}

func (d *driver) offer() events {
	if !d.Ready {
		return nil
	}
	offer := wire.Offer{Commands: d.Commands}
	for _, v := range d.Choices[model].Values {
		efforts, seen := d.Efforts[v.Value]
		if !seen {
			efforts = d.Efforts[d.Usual[model]]
		}
		offer.Models = append(offer.Models, wire.Model{
			ID: v.Value, Label: cmp.Or(v.Name, v.Value), Description: v.Description,
			Default: v.Value == d.Usual[model], Efforts: efforts, TextOnly: !d.Able.Images,
		})
	}
	return events{harness.Offered{Offer: offer}}
}
