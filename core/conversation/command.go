package conversation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// splitCommand reads "/name argument". The name is empty for any other prompt.
func splitCommand(text string) (name, argument string) {
	rest, slashed := strings.CutPrefix(strings.TrimSpace(text), "/")
	if !slashed {
		return "", ""
	}
	end := strings.IndexFunc(rest+" ", unicode.IsSpace)
	if strings.Contains(rest[:end], "/") {
		return "", "" // It is a path.
	}
	return rest[:end], strings.TrimSpace(rest[end:])
}

// ownCommand is a slash command that Osmia offers on every harness that can.
type ownCommand struct {
	wire.Command
	can func(wire.Abilities) bool
	// forwarded commands are the driver's to carry out.
	forwarded bool
}

var ownCommands = []ownCommand{
	{Command: wire.Command{Name: "plan", Description: "Turn plan mode on or off", Hint: "what to plan"}, can: func(a wire.Abilities) bool { return a.Plan }},
	{Command: wire.Command{Name: "model", Description: "Show or change the model", Hint: "name"}, can: func(a wire.Abilities) bool { return a.Models }},
	{Command: wire.Command{Name: "effort", Description: "Show or change the effort", Hint: "level"}, can: func(a wire.Abilities) bool { return a.Models }},
	{Command: wire.Command{Name: "fast", Description: "Turn fast mode on or off"}, can: func(a wire.Abilities) bool { return a.Fast }},
	{Command: wire.Command{Name: "handoff", Description: "Go on in a fresh session, from a brief", Hint: "harness"}, can: func(wire.Abilities) bool { return true }},
	{Command: wire.Command{Name: "goal", Description: "Work until an objective is met", Hint: "objective"}, can: func(a wire.Abilities) bool { return a.Goal }, forwarded: true},
	{Command: wire.Command{Name: "compact", Description: "Shorten the context"}, can: func(a wire.Abilities) bool { return a.Compact }, forwarded: true},
}

func isOwnCommand(name string) bool {
	return slices.ContainsFunc(ownCommands, func(own ownCommand) bool { return own.Name == name })
}

// takesBrief reports whether a brief can follow a command, as more of its argument.
func takesBrief(name string) bool { return name != "goal" && name != "compact" && name != "clear" }

// ownCommandIn finds the command of Osmia's that a prompt holds. A terminal program keeps its own of the same names.
func ownCommandIn(kind harness.Harness, text string) (command ownCommand, argument string, found bool) {
	name, argument := splitCommand(text)
	at := slices.IndexFunc(ownCommands, func(c ownCommand) bool { return c.Name == name })
	if at < 0 || kind.OnScreen && !ownCommands[at].can(kind.Can) {
		return command, "", false
	}
	return ownCommands[at], argument, true
}

// withOwnCommands puts Osmia's commands ahead of a harness's, in place of any with the same name.
func withOwnCommands(kind harness.Harness, offer wire.Offer) wire.Offer {
	var commands []wire.Command
	for _, c := range ownCommands {
		if c.can(kind.Can) {
			commands = append(commands, c.Command)
		}
	}
	for _, c := range offer.Commands {
		if _, _, own := ownCommandIn(kind, "/"+c.Name); !own {
			commands = append(commands, c)
		}
	}
	return wire.Offer{Models: append([]wire.Model{}, offer.Models...), Commands: commands}
}

// obey carries out a command in its place in the queue, with no harness. It reports
// false if the prompt is for the harness: "/plan TEXT" is, once plan mode is on.
func (r *runner) obey(ctx context.Context, kind harness.Harness, prompt store.Prompt) (bool, error) {
	command, argument, found := ownCommandIn(kind, prompt.Text)
	if !found || command.forwarded || prompt.Resumed {
		return false, nil
	}
	if command.Name == "plan" && argument != "" {
		if r.row.Conversation.Planning {
			return false, nil
		}
		r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetPlanning(ctx, true, r.id) })
		r.stale = true
		return true, nil
	}
	said, change, err := r.interpretCommand(ctx, kind, command.Name, argument)
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		r.drop(prompt, wire.TurnFailed, refusal.Message)
		return true, nil
	} else if err != nil {
		return false, err
	}
	r.stillQueued(prompt)
	r.logPrompt(prompt.ID, wire.Detail{Delivery: wire.Delivered})
	r.record(wire.Item{ID: prompt.ID + "-said", Kind: wire.KindNotice, Text: said, Time: time.Now(), Prompt: prompt.ID})
	r.also(change)
	r.finish(wire.Item{Prompt: prompt.ID, Text: said, Time: time.Now(), Detail: wire.Detail{Outcome: wire.TurnCompleted, Delivery: wire.Delivered}})
	return true, nil
}

// obeyOutOfTurn carries out a command that is a way out of a usage limit, and so must not wait behind it.
func (r *runner) obeyOutOfTurn(ctx context.Context, kind harness.Harness) error {
	queue, err := r.Store.ListQueue(ctx, r.id)
	for _, prompt := range queue {
		if name, _ := splitCommand(prompt.Text); prompt.Stage == wire.Queued && (name == "handoff" || name == "model") {
			_, err = r.obey(ctx, kind, prompt)
			break
		}
	}
	return err
}

func (r *runner) interpretCommand(ctx context.Context, kind harness.Harness, name, argument string) (said string, change effect, err error) {
	c := r.row.Conversation
	var edit wire.TabEdit
	choice := &argument
	if argument == "" {
		choice = nil
	} else if strings.EqualFold(argument, "default") {
		choice = new("")
	}
	switch name {
	case "handoff":
		to, err := r.Harnesses().Usable(cmp.Or(argument, c.Harness))
		return "The brief goes with your next prompt.", func(ctx context.Context, tx *store.Tx) error { return r.handOff(ctx, tx, r.id, move{to: to}) }, err
	case "plan":
		edit.Plan = new(!c.Planning)
	case "fast":
		edit.Fast = new(argument == "on" || argument != "off" && !c.Fast)
	case "model":
		edit.Model = choice
	case "effort":
		edit.Effort = choice
	}
	o, err := editedOptions(ctx, r.Store.Queries, kind, r.row, edit)
	return r.describeOption(ctx, name, o, choice == nil), func(ctx context.Context, tx *store.Tx) error { return setOptions(ctx, tx, r.id, o) }, err
}

func (r *runner) describeOption(ctx context.Context, name string, o harness.Options, withChoices bool) string {
	state := map[bool]string{true: "on.", false: "off."}
	model, _ := findModel(ctx, r.Store.Queries, r.row, o.Model)
	said, choices := "The effort is "+cmp.Or(o.Effort, "the default")+".", model.Efforts
	switch name {
	case "plan":
		return "Plan mode is " + state[o.Plan]
	case "fast":
		return "Fast mode is " + state[o.Fast]
	case "model":
		said, choices = "The model is "+cmp.Or(model.Label, o.Model, "the default")+".", modelNames(ctx, r.Store.Queries, r.row)
	}
	if withChoices && len(choices) > 0 {
		said += " The choices are " + strings.Join(choices, ", ") + "."
	}
	return said
}
