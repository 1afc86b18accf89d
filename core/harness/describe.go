package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Headline shortens text to one line of at most limit characters, and marks a cut.
func Headline(text string, limit int) string {
	line, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	line = strings.TrimSpace(line)
	count := 0
	for at := range line {
		if count++; count > limit {
			return line[:at] + "…"
		}
	}
	if rest != "" {
		return line + " …"
	}
	return line
}

// Change shows an edit as the lines that go, marked -, and those that come, marked +.
func Change(before, after string) string {
	return marked("-", before) + marked("+", after)
}

func marked(mark, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}

// Fields shows a tool's arguments, one to a line.
func Fields(input map[string]any) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(input)) {
		value, plain := input[name].(string)
		if !plain {
			value = strings.TrimSpace(string(WriteJSON(input[name]).Line))
		}
		lines = append(lines, fmt.Sprintf("%s: %s", name, value))
	}
	return strings.Join(lines, "\n")
}
