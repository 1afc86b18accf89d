package settings

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const byteOrderMark = "\uFEFF"

// shape is what an entry holds.
type shape int

const (
	plain shape = iota
	header
	inlineTable
)

// entry is a key or a table as the file spells it. A decoder would forget where each one is.
type entry struct {
	path  []string
	shape shape
	// value is a string, a bool, an int or a []string, or nil for anything else.
	value any
	line  int
	// from and to bound a value, or a header's last key.
	from, to int
}

// scan lists the entries, up to the line where the text stops being TOML.
func scan(text string) (entries []entry, broken *fault) {
	// Spaces in place of the mark keep every offset true.
	if rest, marked := strings.CutPrefix(text, byteOrderMark); marked {
		text = strings.Repeat(" ", len(byteOrderMark)) + rest
	}
	s := scanner{text: text}
	s.parser.Reset([]byte(text))
	var table []string
	for s.parser.NextExpression() {
		if node := s.parser.Expression(); node.Kind == unstable.KeyValue {
			s.addPair(table, node)
		} else {
			e := s.named(nil, node)
			if table = e.path; node.Kind == unstable.Table {
				e.shape = header
			}
			s.entries = append(s.entries, e)
		}
	}
	err := toml.Unmarshal([]byte(text), &map[string]any{})
	if err == nil {
		return s.entries, nil
	}
	broken = &fault{line: 1, text: strings.TrimPrefix(err.Error(), "toml: ") + "; correct or remove that line"}
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		broken.line, _ = placed.Position()
	}
	return slices.DeleteFunc(s.entries, func(e entry) bool { return e.line >= broken.line }), broken
}

type scanner struct {
	text    string
	parser  unstable.Parser
	entries []entry
}

func (s *scanner) named(table []string, node *unstable.Node) entry {
	e := entry{path: slices.Clone(table)}
	for keys := node.Key(); keys.Next(); {
		e.path = append(e.path, string(keys.Node().Data))
		e.from, e.to = span(keys.Node())
	}
	e.line = 1 + strings.Count(s.text[:e.from], "\n")
	return e
}

func (s *scanner) addPair(table []string, node *unstable.Node) {
	e, value := s.named(table, node), node.Value()
	if e.from, _ = span(value); value.Kind == unstable.Array {
		// The parser gives an array no place of its own.
		e.from = e.to + strings.IndexByte(s.text[e.to:], '[')
	}
	_, e.to = span(node)
	if e.value = decode(value); value.Kind == unstable.InlineTable {
		e.shape = inlineTable
	}
	s.entries = append(s.entries, e)
	for pairs := value.Children(); e.shape == inlineTable && pairs.Next(); {
		s.addPair(e.path, pairs.Node())
	}
}

func span(node *unstable.Node) (from, to int) {
	return int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)
}

func decode(node *unstable.Node) any {
	switch data := string(node.Data); node.Kind {
	case unstable.String:
		return data
	case unstable.Bool:
		return data == "true"
	case unstable.Integer:
		if n, err := strconv.ParseInt(data, 0, 32); err == nil {
			return int(n)
		}
	case unstable.Array:
		words := []string{}
		for items := node.Children(); items.Next(); {
			if items.Node().Kind != unstable.String {
				return nil
			}
			words = append(words, string(items.Node().Data))
		}
		return words
	default:
	}
	return nil
}
