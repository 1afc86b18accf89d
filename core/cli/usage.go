package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"osmia/core/wire"
)

// usageError is a mistake in the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// run adapts a command's body to cobra.
func run(body func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error { return body(command.Context(), args) }
}

// group is a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short}
	command.AddCommand(commands...)
	refuseUnknown(command)
	return command
}

// refuseUnknown makes a mistyped subcommand wrong usage. Left alone, cobra prints help and succeeds.
func refuseUnknown(group *cobra.Command) {
	group.SuggestionsMinimumDistance = 2
	group.RunE = func(*cobra.Command, []string) error { return group.Help() }
	group.Args = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		if near := group.SuggestionsFor(args[0]); len(near) > 0 {
			return fmt.Errorf("there is no command %q, but there is %q", args[0], near[0])
		}
		return fmt.Errorf("there is no command %q", args[0])
	}
}

// addBuiltIns adds cobra's help and completion, and holds them to the same rules as the rest.
func addBuiltIns(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "completion":
			refuseUnknown(command)
		case "help":
			command.Example = "  osmia help thread new"
			command.Args = func(_ *cobra.Command, args []string) error {
				if _, rest, _ := root.Find(args); len(rest) > 0 {
					return fmt.Errorf("there is no command %q", rest[0])
				}
				return nil
			}
		}
	}
}

func flagError(_ *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && strings.Contains(unknown.GetSpecifiedName()+unknown.GetSpecifiedShortnames(), " ") {
		return usagef("text that begins with a dash was taken for a flag, so put -- before it")
	}
	return usageError{err}
}

// checkFlags refuses an empty value where an unset shell variable would silently
// widen a rule, move a thread or send a prompt twice.
func checkFlags(command *cobra.Command) error {
	for _, name := range []string{"project", "thread", "dir", "key", "prompt", "tab", "before", "find", "when", "tz"} {
		if flag := command.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	return command.ValidateFlagGroups()
}

// applyUseLines checks each command's arguments by its Use line, unless it has a check of its own,
// and keeps the shell from offering file names where none belongs.
func applyUseLines(command *cobra.Command) {
	check := command.Args
	if check == nil {
		check = matchUseLine
	}
	command.Args = func(command *cobra.Command, args []string) error {
		if err := check(command, args); err != nil {
			return usageError{err}
		}
		return nil
	}
	command.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	for _, child := range command.Commands() {
		applyUseLines(child)
	}
}

// matchUseLine reads NAME as required, [NAME] as optional and NAME... as repeating.
func matchUseLine(command *cobra.Command, args []string) error {
	names := strings.Fields(command.Use)[1:]
	if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
		return fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
	}
	if len(args) > len(names) && !strings.Contains(command.Use, "...") {
		return fmt.Errorf("%q is one argument too many (text with spaces needs quotes)", args[len(names)])
	}
	// An empty argument is nearly always a shell variable that was never set.
	if i := slices.Index(args, ""); i >= 0 && i < len(names) && !strings.HasPrefix(names[i], "TEXT") {
		return fmt.Errorf("%s is empty", strings.Trim(names[i], "[.]"))
	}
	return nil
}

// choice is one of a few words, as a flag or as an argument.
type choice[T ~string] struct {
	value *T
	among []T
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return strings.Join(c.words(), "|") }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.among, T(word)) {
		return usagef("%q is not one of %s", word, strings.Join(c.words(), ", "))
	}
	*c.value = T(word)
	return nil
}

func (c choice[T]) words() []string {
	words := make([]string, len(c.among))
	for i, word := range c.among {
		words[i] = string(word)
	}
	return words
}

func (c choice[T]) complete(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return c.words(), cobra.ShellCompDirectiveNoFileComp
}

func (c choice[T]) addFlag(command *cobra.Command, name, usage string) {
	command.Flags().Var(c, name, usage)
	completeFlag(command, name, c.complete)
}

func modeChoice(mode *wire.Mode) choice[wire.Mode] {
	return choice[wire.Mode]{mode, []wire.Mode{wire.ModeAsk, wire.ModeEdits, wire.ModeFull}}
}

// tabFlag adds --tab, and returns what turns a THREAD argument into the conversation that is meant.
func tabFlag(command *cobra.Command) func(thread string) wire.Target {
	tab := command.Flags().String("tab", "", "the `tab`: its number from 1, title or id (default: the first)")
	return func(thread string) wire.Target { return wire.Target{Thread: thread, Tab: *tab} }
}
