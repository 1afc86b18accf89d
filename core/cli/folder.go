package cli

import "github.com/spf13/cobra"

func (a *app) folderCommands() []*cobra.Command { return nil }
