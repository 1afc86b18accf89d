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

// unseen keeps the hunks of now that before does not have. It compares edits and not commits,
// so a rebase, a force-push or a merge from the base brings in nothing by itself.
func unseen(before, now *github.Diff) *github.Diff {
	type edit struct{ path, lines string }
	seen := map[edit]int{}
	for i, file := range before.Files {
		_, hunks := hunksOf(before.Patches[i].Text)
		for _, hunk := range hunks {
			seen[edit{cmp.Or(file.From, file.Path), editOf(hunk)}]++
		}
	}
	var text []byte
	for i, file := range now.Files {
		header, hunks := hunksOf(now.Patches[i].Text)
		for _, hunk := range hunks {
			key := edit{cmp.Or(file.From, file.Path), editOf(hunk)}
			if seen[key]--; seen[key] < 0 {
				text, header = append(append(text, header...), hunk...), ""
			}
		}
	}
	return split(text)
}

// editOf is a hunk less its line numbers. Its context stays, so that an edit which moved elsewhere counts as new.
func editOf(hunk string) string {
	_, lines, _ := strings.Cut(hunk, "\n")
	return lines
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
