package gate

import (
	"strings"

	"osmia/core/wire"
)

func (p Policy) matches(rule wire.NewRule, text string) bool {
	pattern := rule.Pattern
	switch {
	case rule.Exact:
		return pattern == text
	case rule.Tool == wire.ToolShell:
		// `git log *` covers a bare `git log` too.
		if bare, open := strings.CutSuffix(pattern, " *"); open && wildcard(bare, text) {
			return true
		}
	case rule.Tool == wire.ToolRead || rule.Tool == wire.ToolEdit:
		pattern = p.expandHome(pattern)
	}
	return wildcard(pattern, text)
}

// wildcard matches text against a pattern in which only * is special, and crosses slashes and spaces.
func wildcard(pattern, text string) bool {
	pieces := strings.Split(pattern, "*")
	last := len(pieces) - 1
	if last == 0 {
		return pattern == text
	}
	rest, ok := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1:last] {
		if ok {
			_, rest, ok = strings.Cut(rest, piece)
		}
	}
	return ok && strings.HasSuffix(rest, pieces[last])
}
