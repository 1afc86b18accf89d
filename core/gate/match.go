package gate

import (
	"slices"
	"strings"

	"osmia/core/wire"
)

// restricting finds a deny or ask rule that covers any part, by any of its names.
func (j judgement) restricting(effect wire.Effect) (wire.NewRule, bool) {
	names := map[wire.ToolKind][]string{j.call.Kind: slices.Clone(j.call.Subjects)}
	for _, p := range j.parts {
		names[p.kind] = append(append(names[p.kind], p.text), p.aliases...)
	}
	for kind, texts := range names {
		slices.Sort(texts)
		names[kind] = slices.Compact(texts)
	}
	for _, rule := range j.Rules {
		if rule.Effect == effect && j.matches(rule, names[rule.Tool]...) {
			return rule, true
		}
	}
	return wire.NewRule{}, false
}

// concealable finds a deny or ask rule that a command could turn out to match once it runs.
func (j judgement) concealable() (wire.NewRule, bool) {
	for _, p := range j.parts {
		if p.unknown {
			if at := slices.IndexFunc(j.Rules, func(rule wire.NewRule) bool { return rule.Effect != wire.Allow && rule.Tool == p.kind }); at >= 0 {
				return j.Rules[at], true
			}
		}
		for _, opening := range p.openings {
			for _, rule := range j.Rules {
				head, _, wild := strings.Cut(rule.Pattern, "*")
				continues := strings.HasPrefix(head, opening) || wild && strings.HasPrefix(opening, head)
				// A command of which nothing is known could also open any file.
				if rule.Effect != wire.Allow && (rule.Tool == wire.ToolShell && continues || opening == "" && isFileKind(rule.Tool)) {
					return rule, true
				}
			}
		}
	}
	return wire.NewRule{}, false
}

func isFileKind(kind wire.ToolKind) bool { return kind == wire.ToolRead || kind == wire.ToolEdit }

// allowing finds an allow rule for a part.
func (j judgement) allowing(p part, exactly bool) (wire.NewRule, bool) {
	for _, rule := range j.Rules {
		// A path with no wildcard is as narrow as an exact rule.
		if rule.Tool == p.kind && rule.Effect == wire.Allow && (!exactly || rule.Exact || p.path && !strings.Contains(rule.Pattern, "*")) &&
			(j.matches(rule, p.text) || p.inside != "" && j.matches(rule, p.inside)) {
			return rule, true
		}
	}
	return wire.NewRule{}, false
}

func (p Policy) matches(rule wire.NewRule, texts ...string) bool {
	pattern := rule.Pattern
	if isFileKind(rule.Tool) && len(texts) > 0 {
		pattern = p.expandHome(pattern)
	}
	if rule.Exact {
		return slices.Contains(texts, pattern)
	}
	// `git log *` covers a bare `git log` too.
	bare, open := strings.CutSuffix(pattern, " *")
	for _, text := range texts {
		if wildcard(pattern, text) || open && rule.Tool == wire.ToolShell && wildcard(bare, text) {
			return true
		}
	}
	return false
}

// wildcard matches text against a pattern in which only * is special, and crosses slashes and spaces.
func wildcard(pattern, text string) bool {
	if pattern != "" && text != "" && pattern[0] != '*' && pattern[0] != text[0] {
		return false
	}
	piece, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return piece == text
	}
	text, ok := strings.CutPrefix(text, piece)
	for ok {
		if piece, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(text, piece)
		}
		_, text, ok = strings.Cut(text, piece)
	}
	return false
}
