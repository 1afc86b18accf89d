package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/client"
	"osmia/core/wire"
)

// completionLimit keeps a stuck daemon from freezing the user's prompt.
const completionLimit = 2 * time.Second

// offer completes from one of the daemon's lists, and never starts the daemon.
// describe gives an item's id and label, or an empty id to leave it out.
func offer[In, T any](a *app, op wire.Op[In, []T], in In, describe func(T) (id, label string)) cobra.CompletionFunc {
	return offerFrom(a, op, in, func(items []T) []T { return items }, describe)
}

// offerFrom is offer for a list that comes inside something else.
func offerFrom[In, Out, T any](a *app, op wire.Op[In, Out], in In, items func(Out) []T, describe func(T) (id, label string)) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), completionLimit)
		defer cancel()
		out, _ := client.Call(ctx, a.client, op, in)
		var offers []string
		for _, item := range items(out) {
			if id, label := describe(item); id != "" && strings.HasPrefix(id, typed) {
				offers = append(offers, cobra.CompletionWithDesc(id, oneLine(plain(label))))
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

// positions completes each argument with its own function, and later ones with nothing.
func positions(each ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return each[len(args)](command, args, typed)
	}
}

func completeFlag(command *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err)
	}
}

func folders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func (a *app) threads() cobra.CompletionFunc { return a.threadsIn(wire.ThreadFilter{}) }

func (a *app) threadsIn(filter wire.ThreadFilter) cobra.CompletionFunc {
	return offer(a, wire.ListThreads, filter, func(t wire.Thread) (string, string) { return t.ID, t.Title })
}

func (a *app) projects() cobra.CompletionFunc {
	return offer(a, wire.ListProjects, wire.None{}, func(p wire.Project) (string, string) { return p.ID, p.Name })
}
