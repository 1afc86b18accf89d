package daemon

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"osmia/core/settings"
	"osmia/core/wire"
)

func TestTheSettingsKnowEveryBuiltInHarness(t *testing.T) {
	var names []string
	for _, h := range new(daemon).catalogOf(settings.Default()) {
		names = append(names, h.Name)
	}
	if !slices.Equal(names, settings.BuiltIn) {
		t.Errorf("the catalog has %v, and the settings %v", names, settings.BuiltIn)
	}
}

// abilityRows words each field of wire.Abilities for the manual.
var abilityRows = map[string]string{
	"Steer": "Steering a running turn", "Fork": "Fork with its own history", "Plan": "Plan mode", "Questions": "Questions with choices",
	"Todos": "To-do list", "Subagents": "Nested subagents", "Images": "Images", "Compact": "`/compact`", "Fast": "`/fast`", "Goal": "`/goal`",
	"Models": "Models and efforts", "Context": "Context meter", "Cost": "Price of a turn", "Quota": "Waiting out a usage limit",
	"Tools": "Osmia's MCP tools", "Jobs": "Titles and reviews", "Terminal": "Switching to its TUI",
}

func TestTheManualListsWhatEachDriverDeclares(t *testing.T) {
	catalog := append(builtIn(),
		define(settings.Definition{Label: "ACP agent", Command: []string{"a"}}),
		define(settings.Definition{Label: "Terminal program", Command: []string{"t"}, Terminal: true}))
	var table strings.Builder
	row := func(title string, cell func(at int) string) {
		table.WriteString("| " + title + " |")
		for at := range catalog {
			fmt.Fprintf(&table, " %s |", cmp.Or(cell(at), "–"))
		}
		table.WriteString("\n")
	}
	row("Ability", func(at int) string { return catalog[at].Label })
	row("---", func(int) string { return "---" })
	for field := range reflect.TypeFor[wire.Abilities]().Fields() {
		row(cmp.Or(abilityRows[field.Name], field.Name), func(at int) string {
			switch {
			case !reflect.ValueOf(catalog[at].Can).FieldByIndex(field.Index).Bool():
				return ""
			case catalog[at].Name == "":
				return "if offered"
			default:
				return "yes"
			}
		})
	}
	row("The gate sees, in chat", func(at int) string { return string(catalog[at].Sight) })
	row("The gate sees, in its TUI", func(at int) string { return string(catalog[at].TerminalSight) })
	row("Oldest version", func(at int) string { return catalog[at].Oldest })

	manual, err := os.ReadFile("../../docs/harnesses.md")
	if err != nil || !strings.Contains(string(manual), "\n\n"+table.String()+"\n") {
		t.Errorf("docs/harnesses.md (%v) must hold this table:\n%s", err, table.String())
	}
}
