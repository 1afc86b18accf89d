package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) parallelCommands() []*cobra.Command {
	return []*cobra.Command{
		{
			Use: "forecast [THREAD]", Short: "Show which threads would conflict, and in which files",
			Long: "Merge each live thread's work, committed or not, with its base and with the other threads of its repository,\n" +
				"and list the files that would conflict. The repository is only read.",
			Example: "  osmia forecast\n  osmia forecast fix --json", ValidArgsFunction: positions(a.threads()), RunE: run(a.forecast),
		},
		a.contestCommand(),
	}
}

func (a *app) forecast(ctx context.Context, args []string) error {
	var query wire.ForecastQuery
	if len(args) > 0 {
		query.Thread = args[0]
	}
	progress := a.startProgress("Trying the merges")
	forecast, err := persist(ctx, a, wire.GetForecast, query)
	progress.stop()
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(forecast)
	}
	told := map[[2]string]bool{}
	for _, clash := range forecast.Conflicts {
		if !told[[2]string{clash.With, clash.Thread}] {
			told[[2]string{clash.Thread, clash.With}] = true
			a.printClash(clash)
		}
	}
	for _, thread := range forecast.Unchecked {
		a.note("%s was not fully checked: %s.", named(wire.Thread{ID: thread.Thread, Title: thread.Title}), thread.Reason)
	}
	if len(forecast.Conflicts) == 0 {
		a.out.printf("No conflicts found.\n")
	}
	return nil
}

func (a *app) printClash(clash wire.Clash) {
	other := "its base, " + clash.Base + ","
	if clash.With != "" {
		other = named(wire.Thread{ID: clash.With, Title: clash.WithTitle})
	}
	heading := fmt.Sprintf("%s would conflict with %s in %s:", named(wire.Thread{ID: clash.Thread, Title: clash.Title}), other, counted(clash.Count, "file"))
	a.out.printf("%s\n", a.out.paint(bold, plain(heading)))
	for _, path := range clash.Files {
		a.out.printf("  %s\n", oneLine(exact(path)))
	}
	if more := clash.Count - len(clash.Files); more > 0 {
		a.out.printf("  and %d more\n", more)
	}
}
