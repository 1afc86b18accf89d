package workspace

import (
	"slices"
	"strings"
)

// The kinds of match, best first. Within a kind, a tighter match and then a shorter path wins.
const (
	wholeName = iota << 20
	startOfName
	inName
	inPath
	acrossName
	acrossPath
)

// gapCost is how many letters of a path's length one skipped letter is worth.
const gapCost = 4

type hit struct {
	path         string
	folder, cost int
}

// ranking holds the best hits so far, in order.
type ranking []hit

func (r *ranking) search(files []file, folder int, typed string) {
	letters := lettersOf(typed)
	for i := range files {
		f := &files[i]
		if f.letters&letters != letters {
			continue
		}
		cost, matches := f.cost(typed)
		if !matches || len(*r) == maxMatches && cost >= (*r)[maxMatches-1].cost {
			continue
		}
		at, _ := slices.BinarySearchFunc(*r, cost+1, func(h hit, cost int) int { return h.cost - cost })
		*r = slices.Insert((*r)[:min(len(*r), maxMatches-1)], at, hit{f.path, folder, cost})
	}
}

// lettersOf is a set of bytes, which rules most paths out at a glance.
func lettersOf(text string) (letters uint64) {
	for i := range len(text) {
		letters |= 1 << (text[i] % 64)
	}
	return letters
}

func (f *file) cost(typed string) (int, bool) {
	length, name := len(f.lower), f.lower[f.name:]
	if typed == "" {
		// With nothing to go by, the top of the folder comes first, and hidden files last.
		if f.lower[0] == '.' {
			return inName + length, true
		}
		return f.name*gapCost*gapCost + length, true
	}
	from, to, matches := span(f.lower, typed)
	if !matches {
		return 0, false
	}
	gaps := (to - from - len(typed)) * gapCost
	switch rest, starts := strings.CutPrefix(name, typed); {
	case starts && (rest == "" || rest[0] == '.'):
		return wholeName + length, true
	case starts:
		return startOfName + length, true
	case from >= f.name && strings.Contains(name, typed):
		return inName + length, true
	case strings.Contains(f.lower, typed):
		return inPath + length, true
	case from >= f.name:
		return acrossName + gaps + length, true
	default:
		return acrossPath + gaps + length, true
	}
}

// span finds typed's letters in order in text, as near its end as they can be.
func span(text, typed string) (from, to int, found bool) {
	from = len(text)
	for i := len(typed) - 1; i >= 0; i-- {
		if from = strings.LastIndexByte(text[:from], typed[i]); from < 0 {
			return 0, 0, false
		}
	}
	to = from
	for i := range len(typed) {
		to += strings.IndexByte(text[to:], typed[i]) + 1
	}
	return from, to, true
}
