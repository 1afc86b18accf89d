package tools

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"osmia/core/wire"
)

const (
	// maxResult bounds every result, in bytes.
	maxResult = 20_000
	// pageBytes leaves room for a footer.
	pageBytes = maxResult - 100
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

// pageOf cuts text into results, at the ends of lines where it can. Pages count from 1.
func pageOf(text string, number int) (string, error) {
	var pages []string
	for len(text) > pageBytes {
		end := strings.LastIndexByte(text[:pageBytes], '\n') + 1
		if end > 0 {
			pages, text = append(pages, text[:end]), text[end:]
			continue
		}
		for end = pageBytes; !utf8.RuneStart(text[end]); {
			end--
		}
		// Only what is quoted has so long a line, and its rest must stay marked.
		pages, text = append(pages, text[:end]), "> "+text[end:]
	}
	pages, number = append(pages, text), max(number, 1)
	if number > len(pages) {
		return "", wire.Errorf(wire.NotFound, "there is no page %d; the last is %d", number, len(pages))
	}
	return pages[number-1] + footer(number, len(pages)), nil
}

func footer(page, pages int) string {
	return flag(pages > 1, fmt.Sprintf("\n[Page %d of %d]", page, pages))
}
