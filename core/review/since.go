package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"osmia/core/github"
	"osmia/core/store"
	"osmia/core/wire"
)

// sinceLast narrows a diff to what the last review of the same subject did not see, and takes over that one's findings.
func (s *Reviews) sinceLast(ctx context.Context, r *run, whole *github.Diff) (*github.Diff, error) {
	id, err := s.Engine.Store.LastFinishedReview(ctx, r.Subject)
	if store.Missing(err) {
		return whole, nil
	} else if err != nil {
		return nil, err
	}
	last, placed, err := s.headDiff(ctx, id)
	if err != nil {
		return nil, err
	}
	seen, err := s.diff(id, last.Commit)
	if err != nil {
		return nil, err
	}
	earlier := slices.DeleteFunc(slices.Concat(last.Known, last.All), func(f wire.Finding) bool {
		return f.Outdated || f.Excluded == wire.Outvoted || f.Excluded == wire.Repeated
	})
	r.Since, r.Known = id, survivors(earlier, placed, whole)
	return unseen(seen, whole), nil
}

// survivors are the findings whose lines are still there, at their new places.
func survivors(findings []wire.Finding, from, to *github.Diff) (left []wire.Finding) {
	for _, finding := range findings {
		var found bool
		if finding.DiffPlace, found = to.Follow(from, finding.DiffPlace); found {
			left = append(left, finding)
		}
	}
	return left
}

// around is how many lines a re-review is shown on each side of one that is new to it.
const around = 5

// pair is two lines of a hunk in a row, of which at least one is added or removed. An empty line stands for the hunk's edge.
type pair struct{ path, above, line string }

// eachPair visits a hunk's pairs, with the index of the second line. The lines follow the hunk's header.
func eachPair(file wire.ChangedFile, lines []string, visit func(pair, int)) {
	edited := func(line string) bool { return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") }
	above := ""
	for i, line := range append(slices.Clone(lines), "") {
		if edited(above) || edited(line) {
			visit(pair{cmp.Or(file.From, file.Path), above, line}, i)
		}
		above = line
	}
}

func linesOf(hunk string) []string { return slices.Collect(strings.Lines(hunk))[1:] }

// unseen keeps the stretches of now that before does not have. It compares edits and not commits,
// so a rebase, a force-push or a merge from the base brings in nothing by itself.
func unseen(before, now *github.Diff) *github.Diff {
	seen := map[pair]int{}
	for i, file := range before.Files {
		_, hunks := hunksOf(before.Patches[i].Text)
		for _, hunk := range hunks {
			eachPair(file, linesOf(hunk), func(p pair, _ int) { seen[p]++ })
		}
	}
	var text []byte
	for i, file := range now.Files {
		header, hunks := hunksOf(now.Patches[i].Text)
		for _, hunk := range hunks {
			lines := linesOf(hunk)
			wanted := make([]bool, len(lines))
			eachPair(file, lines, func(p pair, at int) {
				if seen[p]--; seen[p] < 0 {
					for near := max(at-around, 0); near < min(at+around, len(lines)); near++ {
						wanted[near] = true
					}
				}
			})
			if slices.Contains(wanted, true) {
				text, header = appendStretches(append(text, header...), hunk, lines, wanted), ""
			}
		}
	}
	return split(text)
}

// appendStretches writes each run of wanted lines as a hunk of its own.
func appendStretches(text []byte, hunk string, lines []string, wanted []bool) []byte {
	before, after := firstLine(hunk, " -"), firstLine(hunk, " +")
	for from, to := 0, 0; from < len(lines); from = to {
		left, right := 0, 0
		for ; to < len(lines) && wanted[to] == wanted[from]; to++ {
			onOld, onNew := sidesOf(lines[to])
			left, right = left+onOld, right+onNew
		}
		if wanted[from] {
			text = fmt.Appendf(text, "@@ -%d,%d +%d,%d @@\n%s", before, left, after, right, strings.Join(lines[from:to], ""))
		}
		before, after = before+left, after+right
	}
	return text
}

// repeats reports whether an earlier review has made a claim at least as grave on the same, unchanged line.
func (r *run) repeats(claim wire.Claim) bool {
	return slices.ContainsFunc(r.Known, func(f wire.Finding) bool {
		return f.Path == claim.Path && f.Line == claim.Line && f.Old == claim.Old && f.Priority <= claim.Priority
	})
}

func (r *run) standing() (claims []wire.Claim) {
	for _, finding := range r.Known {
		if finding.Excluded == "" {
			claims = append(claims, finding.Claim)
		}
	}
	return claims
}

func describeKnown(known []wire.Finding) (text string) {
	for _, finding := range known {
		text += fmt.Sprintf("\n%s on %q:\n%s\n", finding.Priority, finding.Location(), quoted(finding.Title+"\n"+finding.Body))
	}
	if text == "" {
		return ""
	}
	return "\n## Findings of earlier reviews\n" + text
}
