package conversation

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

func optionsOf(c store.Conversation) harness.Options {
	return harness.Options{Model: c.Model, Effort: c.Effort, Plan: c.Planning, Fast: c.Fast, Mode: modeOf(c).Choosable()}
}

func setOptions(ctx context.Context, tx *store.Tx, id string, o harness.Options) error {
	return tx.SetOptions(ctx, store.SetOptionsParams{ID: id, Model: o.Model, Effort: o.Effort, Planning: o.Plan, Fast: o.Fast})
}

// checkOptions refuses what the harness does not have.
func checkOptions(kind harness.Harness, o harness.Options) error {
	switch {
	case o.Plan && !kind.Can.Plan:
		return lacks(kind, "plan mode")
	case o.Fast && !kind.Can.Fast:
		return lacks(kind, "fast mode")
	case o.Model+o.Effort != "" && !kind.Can.Models:
		return lacks(kind, "choice of model or effort")
	}
	return nil
}

func lacks(kind harness.Harness, what string) error {
	return wire.Errorf(wire.Invalid, "%s has no %s; do without, or change to another harness", kind.Label, what)
}

// editedOptions checks an edit against what the harness last offered. A model that it did not
// list passes only with a version in its name, as harnesses take older ones than they list.
func editedOptions(ctx context.Context, q *store.Queries, kind harness.Harness, row store.GetConversationRow, edit wire.TabEdit) (harness.Options, error) {
	o := optionsOf(row.Conversation)
	o.Model, o.Effort = strings.TrimSpace(*cmp.Or(edit.Model, &o.Model)), strings.TrimSpace(*cmp.Or(edit.Effort, &o.Effort))
	o.Plan, o.Fast = *cmp.Or(edit.Plan, &o.Plan), *cmp.Or(edit.Fast, &o.Fast)
	model, listed := findModel(ctx, q, row, o.Model)
	if listed && o.Model != "" {
		o.Model = model.ID
	}
	if names := modelNames(ctx, q, row); !listed && edit.Model != nil && o.Model != "" && len(names) > 0 && !strings.ContainsAny(o.Model, "0123456789") {
		return o, wire.Errorf(wire.Invalid, "%s has no model %.100q; it has %s", kind.Label, o.Model, harness.Headline(strings.Join(names, ", "), 2*summaryLength))
	}
	if listed && o.Effort != "" {
		at := slices.IndexFunc(model.Efforts, func(effort string) bool { return strings.EqualFold(effort, o.Effort) })
		switch {
		case at >= 0:
			o.Effort = model.Efforts[at]
		case edit.Effort == nil:
			o.Effort = ""
		default:
			return o, wire.Errorf(wire.Invalid, "%s has no effort level %q; it has %s", model.Label, o.Effort, cmp.Or(strings.Join(model.Efforts, ", "), "none"))
		}
	}
	if listed && o.Fast && kind.Can.Fast && !model.Fast {
		if o.Fast = false; edit.Fast != nil {
			return o, wire.Errorf(wire.Invalid, "%s has no fast mode; choose another model first", model.Label)
		}
	}
	return o, checkOptions(kind, o)
}

func lastOffer(ctx context.Context, q *store.Queries, row store.GetConversationRow) wire.Offer {
	data, _ := q.GetOffer(ctx, row.Conversation.Harness, row.Thread.Folders[0])
	return store.Decode[wire.Offer](data)
}

func modelNames(ctx context.Context, q *store.Queries, row store.GetConversationRow) (names []string) {
	for _, model := range lastOffer(ctx, q, row).Models {
		names = append(names, model.ID)
	}
	return names
}

// checkSetup is editedOptions for a conversation that is about to be made.
func (e *Engine) checkSetup(ctx context.Context, tab *store.AddConversationParams, folders []string) error {
	kind, err := e.Harnesses().Find(tab.Harness)
	if err != nil {
		return err
	}
	row := store.GetConversationRow{Conversation: store.Conversation{Harness: tab.Harness}, Thread: store.Thread{Folders: folders}}
	o, err := editedOptions(ctx, e.Store.Queries, kind, row, wire.TabEdit{Model: &tab.Model, Effort: &tab.Effort, Plan: &tab.Planning})
	tab.Model, tab.Effort = o.Model, o.Effort
	return err
}

// findModel looks a model up by id or label. An empty name is the default one.
func findModel(ctx context.Context, q *store.Queries, row store.GetConversationRow, name string) (wire.Model, bool) {
	models := lastOffer(ctx, q, row).Models
	for _, matches := range []func(wire.Model) bool{
		func(m wire.Model) bool { return name == "" && m.Default || name != "" && m.ID == name },
		func(m wire.Model) bool {
			return name != "" && (strings.EqualFold(m.ID, name) || strings.EqualFold(m.Label, name))
		},
	} {
		if at := slices.IndexFunc(models, matches); at >= 0 {
			return models[at], true
		}
	}
	return wire.Model{}, false
}
