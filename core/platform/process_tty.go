package platform

import (
	"os"

	"golang.org/x/sys/unix"
)

// EditAsUTF8 makes a terminal's own line editing erase whole characters, not bytes.
func EditAsUTF8(tty *os.File) error {
	settings, err := unix.IoctlGetTermios(int(tty.Fd()), getTermios)
	if err != nil {
		return err
	}
	settings.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(int(tty.Fd()), setTermios, settings)
}
