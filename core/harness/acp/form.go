package acp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"osmia/core/harness"
	"osmia/core/wire"
)

// field is a property of a form that the agent wants filled in.
type field struct {
	Key, Type, Title, Description string
	enumeration
	Items enumeration
}

type enumeration struct {
	Enum         []string
	OneOf, AnyOf []option
}

type option struct{ Const, Title, Description string }

func (f field) options() []option {
	if f.Type == "boolean" {
		return []option{{Const: "true", Title: "Yes"}, {Const: "false", Title: "No"}}
	}
	options := slices.Concat(f.OneOf, f.Items.AnyOf)
	for _, name := range slices.Concat(f.Enum, f.Items.Enum) {
		options = append(options, option{Const: name, Title: name})
	}
	return options
}

// fieldsOf keeps the agent's order, which a map would lose.
func fieldsOf(properties json.RawMessage) (fields []field) {
	decoder := json.NewDecoder(bytes.NewReader(properties))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		var f field
		key, _ := decoder.Token()
		if decoder.Decode(&f) != nil {
			return nil
		}
		f.Key, _ = key.(string)
		fields = append(fields, f)
	}
	return fields
}

// form puts the agent's form to the owner, a question to a field.
func (d *driver) form(m message) events {
	var request struct {
		Message         string
		RequestedSchema struct{ Properties json.RawMessage }
	}
	_ = json.Unmarshal(m.Params, &request)
	fields := fieldsOf(request.RequestedSchema.Properties)
	if len(fields) == 0 || d.Method != sdk.AgentMethodSessionPrompt {
		return events{d.settle(string(m.ID), object{"action": "decline"})}
	}
	questions := make([]wire.Question, len(fields))
	for i, f := range fields {
		q := wire.Question{Header: f.Title, Text: cmp.Or(f.Description, f.Title, f.Key), Multiple: f.Type == "array"}
		if i == 0 && request.Message != "" {
			q.Text = strings.TrimSpace(request.Message + "\n" + f.Description)
		}
		for _, o := range f.options() {
			q.Choices = append(q.Choices, wire.Choice{Label: o.Title, Description: o.Description})
		}
		questions[i] = q
	}
	d.Asked[string(m.ID)] = asked{Fields: fields}
	return append(d.turnTo(""), harness.Request{ID: string(m.ID), Questions: questions})
}

func fill(fields []field, decision harness.Decision) object {
	if decision.Verdict != harness.Allow {
		return object{"action": "decline"}
	}
	content := object{}
	for i, reply := range decision.Replies {
		if i < len(fields) && len(reply) > 0 {
			content[fields[i].Key] = fields[i].value(reply)
		}
	}
	return object{"action": "accept", "content": content}
}

// value types a reply as the field wants it. Words of the owner's own that do not fit go as they are.
func (f field) value(reply []string) any {
	values, options := slices.Clone(reply), f.options()
	for i, label := range reply {
		if at := slices.IndexFunc(options, func(o option) bool { return strings.EqualFold(o.Title, label) }); at >= 0 {
			values[i] = options[at].Const
		}
	}
	text := strings.Join(values, ", ")
	var number json.Number
	switch on, err := strconv.ParseBool(text); {
	case f.Type == "array":
		return values
	case f.Type == "boolean" && err == nil:
		return on
	case (f.Type == "number" || f.Type == "integer") && json.Unmarshal([]byte(text), &number) == nil:
		return number
	default:
		return text
	}
}
