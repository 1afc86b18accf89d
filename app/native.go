//go:build !(linux && desktop)

package main

import (
	"context"
	"os/exec"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"osmia/app/quit"
)

// darkTheme reports whether the system is dark. The setting is absent when it is light.
func darkTheme() (bool, error) {
	style, _ := exec.Command("/usr/bin/defaults", "read", "-g", "AppleInterfaceStyle").Output()
	return strings.TrimSpace(string(style)) == "Dark", nil
}

// askQuit returns the owner's choice, and false if they cancel.
func askQuit(ctx context.Context, detail string) (quit.Choice, bool) {
	answer, _ := runtime.MessageDialog(ctx, runtime.MessageDialogOptions{
		Type:          runtime.QuestionDialog,
		Title:         quit.Question,
		Message:       detail,
		Buttons:       []string{string(quit.KeepRunning), string(quit.StopEverything), "Cancel"},
		DefaultButton: string(quit.KeepRunning),
		CancelButton:  "Cancel",
	})
	choice := quit.Choice(answer)
	return choice, choice == quit.KeepRunning || choice == quit.StopEverything
}
