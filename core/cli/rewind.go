package cli

import "github.com/spf13/cobra"

func (a *app) rewindCommands() []*cobra.Command { return nil }
