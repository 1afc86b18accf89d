package cli

import "github.com/spf13/cobra"

func (a *app) parallelCommands() []*cobra.Command { return nil }
