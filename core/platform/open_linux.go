package platform

import "os"

const opener = "xdg-open"

// HasDisplay reports whether this process can show a window.
func HasDisplay() bool {
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
