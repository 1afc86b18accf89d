package wire

import "strconv"

// Counted writes a number with its noun, as "1 file" or "2 files".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
