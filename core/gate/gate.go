// Package gate makes the one decision about every tool call that a harness shows:
// allow it, deny it, or ask the owner. It also keeps the owner's rules.
package gate

import (
	"slices"

	"osmia/core/harness"
	"osmia/core/wire"
)

// Verdict is what the gate says about a call.
type Verdict int

// The verdicts.
const (
	// Ask needs the owner's answer, whatever the harness's own settings allow.
	Ask Verdict = iota
	// Undecided runs if the user's own harness settings allow it, and is asked otherwise.
	Undecided
	Allow
	Deny
)

// Decision is a verdict and what goes with it.
type Decision struct {
	Verdict Verdict
	// Reason is what the agent is told about a denial.
	Reason string
	// Always holds the narrowest patterns that would let this call pass next time.
	Always []string
}

// Policy is everything that a decision depends on.
type Policy struct {
	Mode wire.Mode
	// Folders is the workspace. The first is the working directory.
	Folders []string
	Rules   []wire.NewRule
	// Private is Osmia's state folder, which no agent may touch.
	Private string
	// UserHome is what ~ means.
	UserHome string
}

// A part is a piece of a call that is judged by itself: one path, or one command of a pipeline.
type part struct {
	// text is what an allow rule must match. Deny and ask rules match the aliases too.
	text    string
	aliases []string
	// routine parts need no rule in this mode.
	routine bool
}

// reading is what the gate makes of a call.
type reading struct {
	parts []part
	// whole is set when the parts do not tell the whole story. Only an exact rule for it allows the call.
	whole   string
	private bool
}

// Decide applies, in order: the state folder's ban, the owner's deny rules, their
// ask rules, their allow rules, and the mode.
func (p Policy) Decide(call harness.Call) Decision {
	read := p.read(call)
	if read.private {
		return Decision{Verdict: Deny, Reason: "Osmia's own state folder is closed to agents."}
	}
	if rule, found := p.restricting(wire.Deny, call, read); found {
		return Decision{Verdict: Deny, Reason: "The owner has a rule that denies this: " + rule.Pattern}
	}
	if _, found := p.restricting(wire.Ask, call, read); found {
		return Decision{Verdict: Ask}
	}
	if p.Mode == wire.ModeFull || call.Harmless {
		return Decision{Verdict: Allow}
	}
	missing := p.unallowed(call.Kind, read)
	switch {
	case len(missing) == 0:
		return Decision{Verdict: Allow}
	case p.Mode == wire.ModeEdits:
		return Decision{Verdict: Undecided, Always: missing}
	default:
		return Decision{Verdict: Ask, Always: missing}
	}
}

func (p Policy) read(call harness.Call) (read reading) {
	dir := call.Dir
	if dir == "" {
		dir = p.Folders[0]
	}
	if len(call.Subjects) == 0 {
		return reading{parts: []part{{text: call.Name}}}
	}
	if call.Kind == wire.ToolShell {
		return p.readShell(call.Subjects[0], dir)
	}
	for _, subject := range call.Subjects {
		if call.Kind != wire.ToolRead && call.Kind != wire.ToolEdit {
			read.parts = append(read.parts, part{text: subject})
			continue
		}
		path := p.resolve(dir, subject)
		read.private = read.private || p.isPrivate(path)
		read.parts = append(read.parts, part{
			text:    path,
			aliases: p.otherNames(subject, path),
			routine: call.Kind == wire.ToolRead || p.Mode == wire.ModeEdits && p.editable(path),
		})
	}
	return read
}

func (p Policy) restricting(effect wire.Effect, call harness.Call, read reading) (wire.NewRule, bool) {
	texts := slices.Clone(call.Subjects)
	for _, part := range read.parts {
		texts = append(append(texts, part.text), part.aliases...)
	}
	for _, rule := range p.Rules {
		if rule.Effect == effect && rule.Tool == call.Kind && slices.ContainsFunc(texts, func(text string) bool { return p.matches(rule, text) }) {
			return rule, true
		}
	}
	return wire.NewRule{}, false
}

func (p Policy) unallowed(kind wire.ToolKind, read reading) (missing []string) {
	allowed := func(text string, exactly bool) bool {
		return slices.ContainsFunc(p.Rules, func(rule wire.NewRule) bool {
			return rule.Effect == wire.Allow && rule.Tool == kind && (rule.Exact || !exactly) && p.matches(rule, text)
		})
	}
	if read.whole != "" {
		if allowed(read.whole, true) {
			return nil
		}
		return []string{read.whole}
	}
	for _, part := range read.parts {
		if !part.routine && !allowed(part.text, false) && !slices.Contains(missing, part.text) {
			missing = append(missing, part.text)
		}
	}
	return missing
}
