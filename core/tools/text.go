package tools

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// maxResult bounds every result, in bytes.
	maxResult = 20_000
	// maxRows is how many threads or schedules a result lists.
	maxRows = 30
	maxName = 80
	cutMark = "… [cut]"
)

// clip keeps text within so many bytes, and says so if it had to cut.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := limit - len(cutMark)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + cutMark
}

// name is somebody's text on one short line.
func name(text string) string { return clip(strings.Join(strings.Fields(text), " "), maxName) }

// inset indents what another has written, so that no line of it can pass for one of ours.
func inset(text string) string {
	return strings.NewReplacer("\r", "", "\n", "\n  ").Replace(strings.TrimSpace(text))
}

// row joins the fields that are not empty.
func row(fields ...string) string {
	return strings.Join(slices.DeleteFunc(fields, func(field string) bool { return field == "" }), " | ")
}

// labelled is empty if the value is.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + name(value)
}

func flag(set bool, word string) string {
	if set {
		return word
	}
	return ""
}

func moment(t time.Time) string { return t.Format("Mon 2 Jan 2006 15:04:05 -07:00") }
