package gate

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word is one argument, as the command would get it.
type word struct {
	// value has no quotes. What cannot be known without running the line stays as written, and marks it computed.
	value    string
	computed bool
	// wild means that the shell matches it against file names.
	wild bool
}

func (s *script) word(node *syntax.Word) (w word) {
	var value, bare strings.Builder
	var add func(parts []syntax.WordPart, quoted bool)
	add = func(parts []syntax.WordPart, quoted bool) {
		for _, piece := range parts {
			text, known := s.text(piece), false
			switch piece := piece.(type) {
			case *syntax.Lit:
				if text, known = unescape(piece.Value, quoted), true; !quoted {
					bare.WriteString(piece.Value)
				}
			case *syntax.SglQuoted:
				text, known = piece.Value, !piece.Dollar
			case *syntax.DblQuoted:
				add(piece.Parts, true)
				text, known = "", !piece.Dollar
			case *syntax.ParamExp:
				// These two lead to the state folder.
				switch text {
				case "$HOME", "${HOME}":
					text, known = s.UserHome, true
				case "$OSMIA_HOME", "${OSMIA_HOME}":
					text, known = filepath.Dir(s.Private), true
				}
			}
			value.WriteString(text)
			w.computed = w.computed || !known
		}
	}
	add(node.Parts, false)
	w.value, w.wild = value.String(), strings.ContainsAny(bare.String(), "*?[") && value.Len() > 1 || bare.String() == "*" || bare.String() == "?"
	w.computed = w.computed || expands(bare.String(), w.value)
	return w
}

// expands reports braces, another user's home or zsh's =command, given the unquoted text of a word.
func expands(bare, value string) bool {
	_, braced, _ := strings.Cut(bare, "{")
	if strings.Contains(braced, "}") && (strings.Contains(braced, ",") || strings.Contains(braced, "..")) {
		return true
	}
	first, _, _ := strings.Cut(value, "/")
	return len(first) > 1 && bare != "" && bare[0] == first[0] && (first[0] == '~' || first[0] == '=' && first[1] != '=')
}

func unescape(text string, quoted bool) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func valuesOf(words []word) []string {
	values := make([]string, len(words))
	for i, w := range words {
		values[i] = w.value
	}
	return values
}
