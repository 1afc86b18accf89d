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

// LineLimit is the longest line that a terminal's own line editing keeps, past which it
// drops what is typed. It is 0 while the program reads the keys itself.
func LineLimit(device string) int {
	fd, err := unix.Open(device, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0
	}
	defer func() { _ = unix.Close(fd) }()
	if settings, err := unix.IoctlGetTermios(fd, getTermios); err != nil || settings.Lflag&unix.ICANON == 0 {
		return 0
	}
	return maxLine
}
