package cli

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	columnGap = "  "
	// narrowest is as far as a column shrinks to fit the terminal. It leaves ids whole.
	narrowest = 16
)

// cell is one field of a table. Its text may come from anyone.
type cell struct {
	text   string
	colour colour
}

func toned[T ~string](word T) cell { return cell{string(word), tone(word)} }

// table describes how a list looks to people.
type table[T any] struct {
	headings []string
	row      func(T) []cell
	// empty is said instead of an empty table, and offers the next step.
	empty string
}

// list prints items as a JSON array under --json, and otherwise as a table.
func list[T any](a *app, items []T, t table[T]) error {
	if a.json {
		return a.printJSON(append([]T{}, items...))
	}
	if len(items) == 0 {
		a.note("%s", t.empty)
		return nil
	}
	rows := make([][]cell, 1, 1+len(items))
	for _, heading := range t.headings {
		rows[0] = append(rows[0], cell{heading, dim})
	}
	for _, item := range items {
		rows = append(rows, t.row(item))
	}
	a.out.printf("%s", a.out.layOut(rows, a.out.width()))
	return nil
}

// layOut aligns rows, and cuts the widest columns until they fit a limit other than 0.
func (s *screen) layOut(rows [][]cell, limit int) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i].text = oneLine(plain(row[i].text))
			widths[i] = max(widths[i], ansi.StringWidth(row[i].text))
		}
	}
	if limit > 0 {
		shrink(widths, limit-len(columnGap)*(len(widths)-1))
	}
	var text strings.Builder
	for _, row := range rows {
		fields := make([]string, len(row))
		for i, c := range row {
			field := ansi.Truncate(c.text, widths[i], "…")
			fields[i] = s.paint(c.colour, field) + strings.Repeat(" ", max(0, widths[i]-ansi.StringWidth(field)))
		}
		text.WriteString(strings.TrimRight(strings.Join(fields, columnGap), " ") + "\n")
	}
	return text.String()
}

func shrink(widths []int, room int) {
	for _, width := range widths {
		room -= width
	}
	for ; room < 0 && slices.Max(widths) > narrowest; room++ {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
}
