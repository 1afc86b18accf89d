//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheWindowFindsInAThreadAndSavesIt(t *testing.T) {
	d := newDesktop(t)
	d.demoThread("Harvest", "!say Forty jars")
	d.startTray()
	d.chooseInTray("Harvest — Idle")
	d.see("Done at")

	d.focus("Osmia")
	d.press("ctrl+f")
	d.awaitFocus("Find in thread")
	d.typeText("JARS")
	d.see("2 of 2")

	d.press("ctrl+shift+k")
	d.see("Export thread")
	d.typeText("export")
	d.press("Return")
	d.awaitFocus("Markdown")
	d.press("Return")
	d.focus("Export Thread")
	d.push("Save")
	d.Await("the saved file", func() bool {
		saved, _ := filepath.Glob(filepath.Join(d.User, "*.md"))
		if len(saved) != 1 {
			return false
		}
		text, _ := os.ReadFile(saved[0])
		return strings.Contains(string(text), "Forty jars")
	})
}
