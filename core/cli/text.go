package cli

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"osmia/core/wire"
)

// escapes matches whole CSI and OSC sequences. One that never ends loses only its ESC, so it swallows no text.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(\a|\x1b\\))`)
})

// controls reports whether a terminal would act on r, or reorder text for it, instead of showing it.
func controls(r rune) bool {
	reorders := r >= 0x202A && r <= 0x202E || r >= 0x2066 && r <= 0x2069
	return reorders || unicode.IsControl(r) && r != '\n' && r != '\t'
}

// plain strips terminal control codes from text that Osmia did not write.
func plain(text string) string {
	if strings.ContainsRune(text, '\x1b') {
		text = escapes().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		if controls(r) {
			return -1
		}
		return r
	}, text)
}

// exact spells control codes out instead. It is for what the owner approves, where nothing may be hidden.
func exact(text string) string {
	var spelled strings.Builder
	for _, r := range text {
		if controls(r) {
			spelled.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\t' }), " ")
}

// indent puts prefix before each line, and ends the last one.
func indent(text, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+prefix) + "\n"
}

// relative is a time as "5m ago" or "in 2h".
func relative(t time.Time) string {
	distance := time.Until(t)
	var amount string
	switch size := distance.Abs().Round(time.Second); {
	case size == 0:
		return "now"
	case size < time.Minute:
		amount = fmt.Sprintf("%.0fs", size.Seconds())
	case size < 100*time.Minute:
		amount = fmt.Sprintf("%.0fm", size.Minutes())
	case size < 48*time.Hour:
		amount = fmt.Sprintf("%.0fh", size.Hours())
	default:
		amount = fmt.Sprintf("%.0fd", size.Hours()/24)
	}
	if distance > 0 {
		return "in " + amount
	}
	return amount + " ago"
}

// moment is a time on the local clock, and how far off it is.
func moment(t time.Time) string {
	return stamp(t) + " (" + relative(t) + ")"
}

func stamp(t time.Time) string { return t.Local().Format("Mon 2 Jan 15:04:05") }

func counted(n int, noun string) string {
	return wire.Counted(n, noun)
}
