package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"osmia/core/wire"
)

const (
	// around is how many lines on each side tell two places with the same text apart.
	around = 3
	// distinctive is the length from which text is recognised with none of its neighbours.
	distinctive = 12
)

// hunk is the lines of one side of a hunk.
type hunk struct {
	first int
	lines []string
}

func hunksOf(patch string, old bool) (hunks []hunk) {
	kept := byte('+')
	if old {
		kept = '-'
	}
	inside := false
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "@@ "):
			var h hunk
			_, numbers, _ := strings.Cut(line, " "+string(kept))
			_, _ = fmt.Sscanf(numbers, "%d", &h.first)
			hunks, inside = append(hunks, h), true
		case line[0] == 'd':
			// A file that became a link has a second header.
			inside = false
		case inside && (line[0] == kept || line[0] == ' '):
			last := &hunks[len(hunks)-1]
			last.lines = append(last.lines, strings.TrimRight(line[1:], "\r\n"))
		}
	}
	return hunks
}

// span is some lines of a hunk, by their indexes.
type span struct {
	hunk
	from, to int
}

func (d *Diff) index(path string) int {
	return slices.IndexFunc(d.Files, func(f wire.ChangedFile) bool { return f.Path == path })
}

func (d *Diff) spanOf(place wire.DiffPlace) (span, bool) {
	if i := d.index(place.Path); i >= 0 {
		for _, h := range hunksOf(d.Patches[i].Text, place.Old) {
			s := span{h, cmp.Or(place.StartLine, place.Line) - h.first, place.Line + 1 - h.first}
			if 0 <= s.from && s.from < s.to && s.to <= len(h.lines) {
				return s, true
			}
		}
	}
	return span{}, false
}

// Quote gives the lines at a place, and whether GitHub takes a comment there: on a changed file, or within one hunk.
func (d *Diff) Quote(place wire.DiffPlace) (lines []string, ok bool) {
	if place.Line == 0 {
		return nil, place.StartLine == 0 && d.index(place.Path) >= 0
	}
	s, ok := d.spanOf(place)
	return s.lines[s.from:s.to], ok
}

// Follow finds in d the lines that a place had in an older diff, through a rename too.
// It fails if they have changed, or if two places fit equally well.
func (d *Diff) Follow(old *Diff, place wire.DiffPlace) (wire.DiffPlace, bool) {
	before, i := old.index(place.Path), d.index(place.Path)
	if before < 0 {
		return place, false
	}
	if i < 0 {
		origin := cmp.Or(old.Files[before].From, place.Path)
		i = slices.IndexFunc(d.Files, func(f wire.ChangedFile) bool { return cmp.Or(f.From, f.Path) == origin })
	}
	if i < 0 {
		return place, false
	}
	moved := place
	if moved.Path = d.Files[i].Path; place.Line == 0 {
		return moved, true
	}
	was, ok := old.spanOf(place)
	if !ok || d.Patches[i].Text == old.Patches[before].Text {
		return moved, ok
	}
	if moved.Line, ok = was.lastLineAmong(hunksOf(d.Patches[i].Text, place.Old)); !ok {
		return place, false
	}
	if place.StartLine > 0 {
		moved.StartLine += moved.Line - place.Line
	}
	return moved, true
}

// lastLineAmong is where the span's text ends, at the one place that has the most of its neighbours.
func (s span) lastLineAmong(hunks []hunk) (line int, found bool) {
	text, best := s.lines[s.from:s.to], 0
	if len(strings.TrimSpace(strings.Join(text, ""))) >= distinctive {
		best = -1
	}
	for _, h := range hunks {
		for from := 0; from+len(text) <= len(h.lines); from++ {
			if there := (span{h, from, from + len(text)}); slices.Equal(h.lines[there.from:there.to], text) {
				if score := s.likeness(there); score >= best {
					line, found, best = h.first+there.to-1, score > best, score
				}
			}
		}
	}
	return line, found
}

func (s span) likeness(other span) (score int) {
	for step := range around {
		for _, pair := range [][2]int{{s.from - 1 - step, other.from - 1 - step}, {s.to + step, other.to + step}} {
			if a, b := pair[0], pair[1]; min(a, b) >= 0 && a < len(s.lines) && b < len(other.lines) && s.lines[a] == other.lines[b] {
				score++
			}
		}
	}
	return score
}

// Parent is the commit that the old side of a commit's diff is at.
func (c *Client) Parent(ctx context.Context, repo wire.RepoName, commit string) (string, error) {
	if err := checkCommits(commit); err != nil {
		return "", err
	}
	return ask(ctx, c, repo.Host, repo, func(s *session) (string, error) {
		found, _, err := s.Repositories.GetCommit(ctx, repo.Owner, repo.Name, commit, nil)
		if err != nil || len(found.Parents) == 0 {
			return "", err
		}
		return found.Parents[0].GetSHA(), nil
	})
}
