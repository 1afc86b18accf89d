package platform

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// UTF8Locale is a locale that this system always has.
const UTF8Locale = "C.UTF-8"

const maxLine = 4095

const getTermios, setTermios = unix.TCGETS, unix.TCSETS

// ReadNow reads a descriptor that does not block. It bypasses Go's scheduler, which would
// change threads for most reads of a busy PTY and so add a third to their cost.
func ReadNow(fd uintptr, p []byte) (int, error) {
	n, _, errno := unix.RawSyscall(unix.SYS_READ, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)))
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}
