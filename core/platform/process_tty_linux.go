package platform

import "golang.org/x/sys/unix"

// UTF8Locale is a locale that this system always has.
const UTF8Locale = "C.UTF-8"

const getTermios, setTermios = unix.TCGETS, unix.TCSETS
