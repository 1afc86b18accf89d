package main

import (
	"fmt"
	"strconv"
)

const rowFormat = "%-14s %-38s %11s %11s  %-16s %6s  %-6s  %s\n"

// row is one figure beside its baseline, both in the same unit.
type row struct {
	what     string
	ours     float64
	baseline float64
	unit     string
	// against names the baseline, and target says in words what met was decided by.
	against string
	target  string
	met     bool
}

func printHeadings() {
	fmt.Printf(rowFormat, "NAME", "WHAT", "OSMIA", "BASELINE", "", "RATIO", "RESULT", "TARGET")
}

func (r row) print(name string) {
	ratio, result := "-", "missed"
	if r.baseline != 0 {
		ratio = fmt.Sprintf("%.2fx", r.ours/r.baseline)
	}
	if r.met {
		result = "met"
	}
	fmt.Printf(rowFormat, name, r.what, figure(r.ours)+" "+r.unit, figure(r.baseline)+" "+r.unit, r.against, ratio, result, r.target)
}

func figure(value float64) string {
	if value < 10 {
		return strconv.FormatFloat(value, 'f', 2, 64)
	}
	return strconv.FormatFloat(value, 'f', 1, 64)
}
