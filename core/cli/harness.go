package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) harnessCommand() *cobra.Command {
	return group("harness", "See the coding agents and their models, and turn them on or off",
		&cobra.Command{
			Use: "list", Aliases: []string{"ls"}, Short: "List the harnesses, and whether each is ready",
			Example: "  osmia harness list", RunE: run(a.listHarnesses),
		},
		a.harnessModelsCommand(),
		a.harnessSwitchCommand("enable", "on", true),
		a.harnessSwitchCommand("disable", "off", false))
}

func (a *app) harnesses() cobra.CompletionFunc {
	return offer(a, wire.ListAbilities, wire.None{}, func(h wire.HarnessKind) (string, string) { return h.Name, h.Label })
}

func (a *app) listHarnesses(ctx context.Context, _ []string) error {
	progress := a.startProgress("Asking each harness")
	harnesses, err := persist(ctx, a, wire.ListHarnesses, wire.None{})
	progress.stop()
	if err != nil {
		return err
	}
	return list(a, harnesses, table[wire.Harness]{
		headings: []string{"NAME", "STATE", "VERSION", "PAID BY", "GATE SEES", "PROBLEM"},
		row: func(h wire.Harness) []cell {
			state, problem := cell{"ready", green}, h.Problem
			if !h.Enabled {
				state = cell{"off", dim}
			} else if !h.Ready {
				state = cell{"not ready", yellow}
			}
			if h.Fix != "" {
				problem += " Fix: " + h.Fix
			}
			return []cell{{h.Name, bold}, state, {text: h.Version}, {text: string(h.Billing)}, {text: string(h.Sight)}, {text: problem}}
		},
	})
}

func (a *app) harnessModelsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "models HARNESS", Short: "List the models and effort levels that a harness offers",
		Example: "  osmia harness models codex\n  osmia harness models opencode --project shop", ValidArgsFunction: positions(a.harnesses()),
	}
	var query wire.OfferQuery
	command.Flags().StringVar(&query.Project, "project", "", "as it is set up in this `project`")
	completeFlag(command, "project", a.projects())
	command.RunE = run(func(ctx context.Context, args []string) error {
		query.Harness = args[0]
		progress := a.startProgress("Asking " + args[0])
		offered, err := persist(ctx, a, wire.GetOffer, query)
		progress.stop()
		if err != nil {
			return err
		}
		return list(a, offered.Models, table[wire.Model]{
			headings: []string{"ID", "NAME", "EFFORTS", "ABOUT"},
			row: func(m wire.Model) []cell {
				name := cmp.Or(m.Label, m.ID)
				if m.Default && !strings.HasPrefix(name, "Default") {
					name += " (default)"
				}
				return []cell{{m.ID, bold}, {text: name}, {text: strings.Join(m.Efforts, ", ")}, {m.Description, dim}}
			},
			empty: "That harness lists no models.",
		})
	})
	return command
}

func (a *app) harnessSwitchCommand(verb, state string, enabled bool) *cobra.Command {
	return &cobra.Command{
		Use: verb + " HARNESS", Short: "Turn a harness " + state, Example: "  osmia harness " + verb + " codex", ValidArgsFunction: positions(a.harnesses()),
		RunE: run(func(ctx context.Context, args []string) error {
			if _, err := persist(ctx, a, wire.ChangeSettings, wire.SettingsEdit{Enabled: map[string]bool{args[0]: enabled}}); err != nil {
				return err
			}
			return a.show(struct {
				Name    string `json:"name"`
				Enabled bool   `json:"enabled"`
			}{args[0], enabled}, "%s is turned %s.", args[0], state)
		}),
	}
}
