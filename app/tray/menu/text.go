package menu

import (
	"cmp"
	"strings"
	"time"
	"unicode"
)

// Plain makes anyone's text one line of at most limit characters, with nothing in it that moves or reorders the rest.
func Plain(text string, limit int) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
	runes := []rune(strings.Join(strings.Fields(visible), " "))
	if len(runes) > limit {
		return strings.TrimSpace(string(runes[:limit-1])) + "…"
	}
	return string(runes)
}

func title(text string) string { return cmp.Or(Plain(text, titleLength), "New thread") }

// when names a time by the calendar of now's zone.
func when(due, now time.Time) string {
	due = due.In(now.Location())
	before := func(days int) bool {
		return due.Before(time.Date(now.Year(), now.Month(), now.Day()+days, 0, 0, 0, 0, now.Location()))
	}
	switch {
	case !due.After(now):
		return "now"
	case before(1):
		return due.Format("at 15:04")
	case before(2):
		return due.Format("tomorrow at 15:04")
	case before(7):
		return due.Format("on Monday at 15:04")
	case due.Year() == now.Year():
		return due.Format("on Jan 2 at 15:04")
	default:
		return due.Format("on Jan 2, 2006")
	}
}
