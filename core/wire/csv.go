package wire

import (
	"encoding/csv"
	"strings"
)

// CSVLine is one record of an export. It puts an apostrophe before a cell that a spreadsheet would take for a formula.
func CSVLine(cells ...string) string {
	for i, cell := range cells {
		if strings.IndexAny(strings.TrimSpace(cell), "=+-@＝＋－＠") == 0 || strings.IndexAny(cell, "\t\r") == 0 {
			cells[i] = "'" + cell
		}
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // A Builder takes every write.
	return line.String()
}
