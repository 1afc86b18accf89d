// Package gate makes the one decision about every tool call that a harness shows:
// allow it, deny it, or ask the owner. It also keeps the owner's rules, and the
// history of what was decided.
package gate

import (
	"fmt"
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
	// Undecided runs if the user's own harness settings or the reviewer allow it, and is asked otherwise.
	Undecided
	Allow
	Deny
)

// Decision is a verdict and what goes with it.
type Decision struct {
	Verdict Verdict
	// By is what settled an Allow or a Deny.
	By wire.Decider
	// Why is a sentence for the card, the history and, on a denial, the agent.
	Why string
	// Always holds the narrowest rules that would let this call pass next time.
	Always []wire.NewRule
}

// Policy is everything that a decision depends on.
type Policy struct {
	Mode wire.Mode
	Plan bool
	// Folders is the workspace. The first is the working directory.
	Folders []string
	Rules   []wire.NewRule
	// Private is Osmia's state folder, which no agent may touch, but to read the folders in Attachments.
	Private     string
	Attachments []string
	// UserHome is what ~ means.
	UserHome string
}

// judgement is the work on one call. The folders in its Policy are resolved.
type judgement struct {
	Policy
	call  harness.Call
	parts []part
}

// Decide applies, in order: the state folder's ban, the owner's deny rules, plan mode's
// ban on edits, their ask rules, the workspace boundary, their allow rules, and the mode.
func (p Policy) Decide(call harness.Call) Decision {
	p.Folders, p.Private = p.resolveAll(p.Folders), p.resolve("/", p.Private)
	j := judgement{Policy: p, call: call, parts: p.read(call)}
	if decision, restricted := j.restrict(); restricted {
		return decision
	}
	switch tool, own := ownTool(call); {
	case own:
		return j.weighOwn(tool)
	case call.Harmless || call.Kind == wire.ToolAgent:
		return Decision{Verdict: Allow, By: wire.ByMode, Why: "It changes nothing by itself."}
	case p.Mode == wire.ModeFull && !p.Plan:
		return Decision{Verdict: Allow, By: wire.ByMode, Why: fullAllows}
	}
	return j.weigh()
}

const fullAllows = "The mode is full, and no rule forbids it."

// restrict applies what holds in every mode, and what no allow rule lifts.
func (j judgement) restrict() (Decision, bool) {
	if slices.ContainsFunc(j.parts, j.touchesPrivate) {
		return Decision{Verdict: Deny, By: wire.ByOsmia, Why: "Osmia's own state folder is closed to agents."}, true
	}
	if rule, found := j.restricting(wire.Deny); found {
		return Decision{Verdict: Deny, By: wire.ByRule, Why: "The owner's rule " + quote(rule) + " forbids this."}, true
	}
	if j.Plan && !j.call.Harmless && slices.ContainsFunc(j.parts, func(p part) bool { return p.kind == wire.ToolEdit && p.inside != "" }) {
		return Decision{Verdict: Deny, By: wire.ByMode, Why: "Plan mode changes no file in the workspace until the plan is approved."}, true
	}
	if rule, found := j.restricting(wire.Ask); found {
		return Decision{Verdict: Ask, Why: "Your rule " + quote(rule) + " covers this."}, true
	}
	if rule, found := j.concealable(); found {
		return Decision{Verdict: Ask, Why: "Part of this command is only known once it runs, so it could hide what your rule " + quote(rule) + " covers."}, true
	}
	return Decision{}, false
}

// weight orders what can be said of a part. The heaviest part decides the call.
type weight int

const (
	incidental weight = iota
	routine
	ruled
	undecided
	asked
	outside
)

func (j judgement) weigh() (d Decision) {
	heaviest := incidental
	for _, part := range j.parts {
		crosses := j.Mode != wire.ModeFull && j.crosses(part)
		if crosses {
			// What a command may change takes the same leave as an edit.
			part.kind = wire.ToolEdit
		}
		w, why := j.weighPart(part, crosses)
		if w > heaviest || d.Why == "" {
			heaviest, d.Why = w, why
		}
		if w < undecided {
			continue
		}
		if rule := (wire.NewRule{Effect: wire.Allow, Tool: part.kind, Pattern: part.text, Exact: true}); !slices.Contains(d.Always, rule) {
			d.Always = append(d.Always, rule)
		}
	}
	if len(d.Always) > maxAlways {
		d.Always = nil
	}
	switch heaviest {
	case incidental, routine:
		d.Verdict, d.By = Allow, wire.ByMode
	case ruled:
		d.Verdict, d.By = Allow, wire.ByRule
	case undecided:
		d.Verdict = Undecided
	default:
		d.Verdict = Ask
	}
	return d
}

func (j judgement) weighPart(p part, crosses bool) (weight, string) {
	guarded := j.Mode != wire.ModeFull && p.kind == wire.ToolEdit && runsLater(p.inside)
	pries := j.Mode == wire.ModeOutsider && j.readsOutside(p)
	if p.implied && !crosses && !guarded && !pries {
		return incidental, ""
	}
	rule, allowed := j.allowing(p, crosses || pries || p.exact)
	switch {
	case allowed:
		return ruled, "The rule " + quote(rule) + " covers it."
	case crosses:
		return outside, "It could change " + harness.Headline(p.text, quoteLength) + ", which is outside this thread's folders."
	case pries:
		return outside, "An outsider's text led to this turn, and " + harness.Headline(p.text, quoteLength) + " is outside this thread's folders."
	case guarded:
		return asked, harness.Headline(p.inside, quoteLength) + " can make git, a harness or a shell run code later."
	}
	return j.byMode(p)
}

// byMode gives the defaults, for a part that no rule covers.
func (j judgement) byMode(p part) (weight, string) {
	switch {
	case p.kind == wire.ToolRead:
		return routine, "It only reads."
	case j.Mode == wire.ModeOutsider:
		return asked, "An outsider's text led to this turn, and no rule allows this."
	case j.Mode == wire.ModeAsk:
		return asked, "The mode is ask, and no rule allows this."
	case j.Plan && j.call.Harmless:
		return asked, "This is plan mode, and the tool starts or changes work elsewhere."
	case p.readOnly:
		return routine, "The command only reads."
	case j.Plan && p.kind == wire.ToolShell:
		return asked, "This is plan mode, and the command may change files."
	case j.Mode == wire.ModeFull:
		return routine, fullAllows
	case p.risk != "":
		return asked, p.risk
	case p.kind == wire.ToolEdit && p.inside != "":
		return routine, "The mode is edits, and the file is in the workspace."
	case p.kind == wire.ToolShell && j.call.Sandboxed:
		return routine, "It runs inside the harness's sandbox."
	case p.exact:
		return undecided, "It has a redirection, a substitution, control flow or an option that writes, so only a rule for this exact line can allow it."
	case p.kind == wire.ToolShell:
		return undecided, "No rule allows “" + harness.Headline(p.text, quoteLength) + "”, and it is not known to only read."
	default:
		return undecided, "No rule allows this, and it may reach beyond the workspace."
	}
}

const (
	quoteLength = 120
	// maxAlways is the most rules that a card offers to add.
	maxAlways = 20
)

func quote(rule wire.NewRule) string {
	return fmt.Sprintf("“%s %s %s”", rule.Effect, rule.Tool, harness.Headline(rule.Pattern, quoteLength))
}
