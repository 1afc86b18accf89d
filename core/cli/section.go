package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) sectionCommands() []*cobra.Command {
	return []*cobra.Command{group("section", "Group threads in the sidebar, whatever their projects",
		&cobra.Command{Use: "add NAME", Short: "Add a section after the others", Example: `  osmia section add "To review"`, RunE: run(a.addSection)},
		&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List the sections in order", Example: "  osmia section list", RunE: run(a.listSections)},
		&cobra.Command{
			Use: "show SECTION", Short: "List a section's threads in order", Example: "  osmia section show Later",
			ValidArgsFunction: positions(a.sections()), RunE: run(a.showSection),
		},
		&cobra.Command{
			Use: "rename SECTION NAME", Short: "Give a section another name", Example: "  osmia section rename Later Someday",
			ValidArgsFunction: positions(a.sections()), RunE: run(a.renameSection),
		},
		&cobra.Command{
			Use: "move SECTION POSITION", Short: "Move a section among the others; 1 is the top", Example: "  osmia section move Later 1",
			ValidArgsFunction: positions(a.sections()), RunE: run(a.moveSection),
		},
		&cobra.Command{
			Use: "rm SECTION", Short: "Remove a section; its threads go back under their projects", Example: "  osmia section rm Later",
			ValidArgsFunction: positions(a.sections()), RunE: run(a.removeSection),
		})}
}

func (a *app) sections() cobra.CompletionFunc {
	return offer(a, wire.ListSections, wire.None{}, func(s wire.Section) (string, string) { return s.ID, s.Name })
}

func (a *app) addSection(ctx context.Context, args []string) error {
	s, err := persist(ctx, a, wire.AddSection, wire.NewSection{Name: args[0]})
	if err != nil {
		return err
	}
	return a.show(s, "Section %[1]s (%[2]s).\nPut a thread in it with: osmia thread move THREAD --section %[2]s", s.Name, s.ID)
}

func (a *app) listSections(ctx context.Context, _ []string) error {
	sections, err := persist(ctx, a, wire.ListSections, wire.None{})
	if err != nil {
		return err
	}
	return list(a, sections, table[wire.Section]{
		headings: []string{"ID", "POSITION", "NAME"},
		row: func(s wire.Section) []cell {
			return []cell{{text: s.ID}, {text: strconv.FormatInt(s.Position, 10)}, {s.Name, bold}}
		},
		empty: "No sections yet. Add one with `osmia section add NAME`.",
	})
}

func (a *app) showSection(ctx context.Context, args []string) error {
	threads, err := persist(ctx, a, wire.SectionThreads, wire.SectionRef{Section: args[0]})
	if err != nil {
		return err
	}
	return list(a, threads, table[wire.Thread]{
		headings: []string{"ID", "TITLE", "STATE", "ACTIVE"},
		row: func(t wire.Thread) []cell {
			return []cell{{text: t.ID}, {t.Title, bold}, toned(t.State), {text: relative(t.Active)}}
		},
		empty: "No threads in this section. Put one there with `osmia thread move THREAD --section SECTION`.",
	})
}

func (a *app) renameSection(ctx context.Context, args []string) error {
	s, err := call(ctx, a, wire.EditSection, wire.SectionEdit{SectionRef: wire.SectionRef{Section: args[0]}, Name: &args[1]})
	if err != nil {
		return err
	}
	return a.show(s, "Renamed to %s (%s).", s.Name, s.ID)
}

func (a *app) moveSection(ctx context.Context, args []string) error {
	position, err := strconv.ParseInt(args[1], 10, 64)
	if err != nil || position < 1 {
		return usagef("%q is not a position; give a number from 1", args[1])
	}
	s, err := persist(ctx, a, wire.EditSection, wire.SectionEdit{SectionRef: wire.SectionRef{Section: args[0]}, Position: position})
	if err != nil {
		return err
	}
	return a.show(s, "Section %s is now number %d.", s.Name, s.Position)
}

func (a *app) removeSection(ctx context.Context, args []string) error {
	s, err := call(ctx, a, wire.RemoveSection, wire.SectionRef{Section: args[0]})
	if err != nil {
		return err
	}
	return a.show(s, "Removed section %s. Its threads are back under their projects.", s.Name)
}
