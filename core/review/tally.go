package review

import (
	"cmp"
	"slices"

	"osmia/core/wire"
)

// advance begins the next stage that has anything to decide.
func (r *run) advance() {
	alone := len(r.Team) == 1
	switch {
	case r.Stage == wire.Inspecting:
		// Whoever answered first, the numbers follow the team's order.
		slices.SortStableFunc(r.Candidates, func(a, b wire.Candidate) int { return a.Reviewer - b.Reviewer })
		for i := range r.Candidates {
			r.Candidates[i].Number = i + 1
		}
		if r.Stage = wire.Merging; alone || len(r.Candidates) < 2 {
			r.merge(nil)
			r.advance()
			return
		}
	case r.Stage == wire.Merging && !alone && len(r.kept()) > 0:
		r.Stage = wire.Voting
	default:
		if r.Stage == wire.Voting {
			r.tally()
		}
		r.turn(wire.ReviewerDone, wire.ReviewerIdle)
		r.propose("")
		return
	}
	r.turn(wire.ReviewerIdle, wire.ReviewerDone)
}

// merge makes a finding of each group, and of each candidate that is in none. The lead can join candidates, but never drop one.
func (r *run) merge(groups [][]int) {
	groupOf := map[int][]int{}
	for _, group := range groups {
		for _, number := range group {
			groupOf[number] = group
		}
	}
	for _, candidate := range r.Candidates {
		from, grouped := groupOf[candidate.Number]
		if !grouped {
			from = []int{candidate.Number}
		}
		if from[0] != candidate.Number {
			continue
		}
		finding := wire.Finding{Claim: candidate.Claim, Number: len(r.All) + 1, From: from}
		for _, number := range from {
			finding.Priority = min(finding.Priority, r.Candidates[number-1].Priority)
		}
		if r.repeats(finding.Claim) {
			finding.Excluded = wire.Repeated
		}
		r.All = append(r.All, finding)
	}
}

// tally keeps what a majority of the whole team agrees with, at the gravest priority that such a majority gives it.
func (r *run) tally() {
	for i := range r.All {
		finding := &r.All[i]
		slices.SortFunc(finding.Votes, func(a, b wire.Vote) int { return a.Reviewer - b.Reviewer })
		var priorities []wire.Priority
		for _, vote := range finding.Votes {
			if vote.Agree {
				priorities = append(priorities, cmp.Or(vote.Priority, finding.Priority))
			}
		}
		if slices.Sort(priorities); len(priorities) >= r.Majority {
			finding.Priority = priorities[r.Majority-1]
		} else {
			finding.Excluded = cmp.Or(finding.Excluded, wire.Outvoted)
		}
	}
}

// propose ends the run. The summary is Osmia's, since a reviewer's own could speak of findings that the team threw out.
func (r *run) propose(nothing string) {
	r.Stage, r.Revision = wire.Proposed, 1
	r.become(wire.ReviewReady, nothing)
	if r.Summary != "" || nothing != "" {
		return
	}
	r.Summary = "Reviewed by " + wire.Counted(len(r.Team), "model") + "."
	if len(r.Team) > 1 {
		r.Summary += " A finding needed " + wire.Counted(r.Majority, "vote") + "."
	}
}

// verdict never approves what no reviewer saw, nor past an earlier review's finding that still blocks.
func (r *run) verdict() wire.PullVerdict {
	kept := r.kept()
	switch {
	case r.Mine:
		return wire.PullComments
	case r.Chosen:
		return r.Verdict
	case len(kept) > 0 && kept[0].Priority.Blocks():
		return wire.PullObjects
	case len(kept) > 0 || r.Pages == 0 || r.Head != r.Commit || slices.ContainsFunc(r.standing(), func(c wire.Claim) bool { return c.Priority.Blocks() }):
		return wire.PullComments
	default:
		return wire.PullApproves
	}
}
