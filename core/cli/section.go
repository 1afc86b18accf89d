package cli

import "github.com/spf13/cobra"

func (a *app) sectionCommands() []*cobra.Command { return nil }
