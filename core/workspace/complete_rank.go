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
	noMatch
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
	letters, limit := lettersOf(typed), r.limit()
	for i := range files {
		f := &files[i]
		if f.letters&letters != letters {
			continue
		}
		cost := f.cost(typed, limit)
		if cost >= limit {
			continue
		}
		at, _ := slices.BinarySearchFunc(*r, cost+1, func(h hit, cost int) int { return h.cost - cost })
		*r = slices.Insert((*r)[:min(len(*r), maxMatches-1)], at, hit{f.path, folder, cost})
		limit = r.limit()
	}
}

// limit is the cost that a hit must beat.
func (r *ranking) limit() int {
	if len(*r) < maxMatches {
		return noMatch
	}
	return (*r)[maxMatches-1].cost
}

// lettersOf is a set of bytes, which rules most paths out at a glance.
func lettersOf(text string) (letters uint64) {
	for i := range len(text) {
		letters |= 1 << (text[i] % 64)
	}
	return letters
}

// cost tries the kinds of match in order, and stops where none that is left could beat limit.
func (f *file) cost(typed string, limit int) int {
	length, name := len(f.lower), f.lower[f.name:]
	switch rest, starts := strings.CutPrefix(name, typed); {
	// With nothing to go by, the top of the folder comes first, and hidden files last.
	case typed == "" && f.lower[0] == '.':
		return inName + length
	case typed == "":
		return f.name*gapCost*gapCost + length
	case starts && (rest == "" || rest[0] == '.'):
		return wholeName + length
	case starts:
		return startOfName + length
	case inName+length < limit && strings.Contains(name, typed):
		return inName + length
	case inPath+length < limit && strings.Contains(f.lower, typed):
		return inPath + length
	case acrossName+length >= limit:
		return noMatch
	}
	if from, to, found := span(name, typed); found {
		return acrossName + (to-from-len(typed))*gapCost + length
	}
	if acrossPath+length < limit {
		if from, to, found := span(f.lower, typed); found {
			return acrossPath + (to-from-len(typed))*gapCost + length
		}
	}
	return noMatch
}

// span finds typed's letters in order in text: the shortest stretch that ends soonest.
func span(text, typed string) (from, to int, found bool) {
	for i := range len(typed) {
		at := strings.IndexByte(text[to:], typed[i])
		if at < 0 {
			return 0, 0, false
		}
		to += at + 1
	}
	from = to
	for i := len(typed) - 1; i >= 0; i-- {
		from = strings.LastIndexByte(text[:from], typed[i])
	}
	return from, to, true
}
