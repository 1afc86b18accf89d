package platform

import (
	"os/exec"
	"strings"
)

const opener = "/usr/bin/open"

// HasDisplay reports whether this process can show a window, which it cannot over SSH.
func HasDisplay() bool {
	name, err := exec.Command("/bin/launchctl", "managername").Output()
	return err == nil && strings.TrimSpace(string(name)) == "Aqua"
}
