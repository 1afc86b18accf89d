package cli

import "github.com/spf13/cobra"

func (a *app) changesCommands() []*cobra.Command { return nil }
