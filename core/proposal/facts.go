package proposal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"osmia/core/wire"
)

const nextRun = "Next run"

var modeWords = map[wire.Mode]string{
	wire.ModeOutsider: "Asks before any change, and before reading outside its folders",
	wire.ModeAsk:      "Asks before any change",
	wire.ModeEdits:    "Edits its own folders without asking",
	wire.ModeFull:     "Does anything without asking",
}

// facts says all that a schedule is set to do.
func (s seen) facts() []wire.Fact {
	facts := []wire.Fact{{Label: "Name", Value: s.Name}, {Label: "When", Value: s.Words + " (" + s.Zone + ")"}}
	add := func(label, value string) { facts = append(facts, wire.Fact{Label: label, Value: value}) }
	if s.Next != nil && s.Repeats {
		add(nextRun, s.Next.Format("Mon 2 Jan 2006 at 15:04"))
	}
	if s.Trigger != nil && s.When != "" {
		add("Also", s.Trigger.Words())
	}
	add("Where", s.Target)
	if t := s.NewThread; t != nil {
		add("Agent", strings.Join(strings.Fields(t.Harness+" "+t.Model+" "+t.Effort), " "))
		add("Base branch", t.Base)
	}
	add("Permissions", s.permissions())
	add("Prompt", s.Prompt)
	if s.Check != nil {
		add("Check", fmt.Sprintf("%s\n(a command that runs unasked after each run, for up to %d s)", s.Check.Command, s.Check.Seconds))
	}
	return slices.DeleteFunc(facts, func(f wire.Fact) bool { return f.Value == "" })
}

// permissions mentions a ceiling above the mode, which comes into play if the owner raises that mode.
func (s seen) permissions() string {
	switch {
	case s.Ceiling == s.mode || s.NewThread != nil:
		return modeWords[s.mode]
	case s.Ceiling == wire.ModeFull:
		return modeWords[s.mode] + ", as its tab does"
	default:
		return fmt.Sprintf("%s, as its tab does (at most %s mode)", modeWords[s.mode], s.Ceiling)
	}
}

// compare marks what differs, and adds what is taken away.
func compare(before, after []wire.Fact) []wire.Fact {
	for i, fact := range after {
		if was := valueOf(before, fact.Label); was != fact.Value && fact.Label != nextRun {
			after[i].Was = cmp.Or(was, "None")
		}
	}
	for _, fact := range before {
		if valueOf(after, fact.Label) == "" && fact.Label != nextRun {
			after = append(after, wire.Fact{Label: fact.Label, Value: "None", Was: fact.Value})
		}
	}
	return after
}

func valueOf(facts []wire.Fact, label string) string {
	if at := slices.IndexFunc(facts, func(f wire.Fact) bool { return f.Label == label }); at >= 0 {
		return facts[at].Value
	}
	return ""
}

// inWords is the card as text. Further lines are indented, so that a prompt cannot add a fact of its own.
func inWords(facts []wire.Fact) string {
	var lines []string
	for _, fact := range facts {
		if lines = append(lines, fact.Label+": "+fact.Value); fact.Was != "" {
			lines = append(lines, fact.Label+" until now: "+fact.Was)
		}
	}
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(line, "\n", "\n    ")
	}
	return strings.Join(lines, "\n")
}
