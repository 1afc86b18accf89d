package platform

import "golang.org/x/sys/unix"

// UTF8Locale is a locale that this system always has.
const UTF8Locale = "en_US.UTF-8"

const maxLine = 1023

const getTermios, setTermios = unix.TIOCGETA, unix.TIOCSETA

// ReadNow reads a descriptor that does not block.
func ReadNow(fd uintptr, p []byte) (int, error) { return unix.Read(int(fd), p) }
