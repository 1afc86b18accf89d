package gate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"osmia/core/wire"
)

// maxScript bounds the parser's work, and how deep it can recurse.
const maxScript = 256 << 10

// script reads one shell command line.
type script struct {
	Policy
	source string
	dir    string
	read   reading
	// opaque is set by anything but plain commands joined with ; && || and |.
	opaque bool
}

func (p Policy) readShell(source, dir string) reading {
	s := script{Policy: p, source: source, dir: dir, opaque: true}
	if len(source) <= maxScript {
		if file, err := syntax.NewParser().Parse(strings.NewReader(source), ""); err == nil {
			s.opaque = false
			syntax.Walk(file, s.visit)
		}
	}
	if s.opaque {
		s.read.whole = source
	}
	return s.read
}

func (s *script) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case nil, *syntax.File, *syntax.BinaryCmd, *syntax.Lit, *syntax.Comment:
	case *syntax.SglQuoted:
		s.opaque = s.opaque || node.Dollar
	case *syntax.DblQuoted:
		s.opaque = s.opaque || node.Dollar
	case *syntax.Assign:
		s.opaque = s.opaque || node.Index != nil
	case *syntax.Stmt:
		s.opaque = s.opaque || node.Background || node.Coprocess
	case *syntax.Word:
		s.read.private = s.read.private || s.namesPrivate(node)
	case *syntax.Redirect:
		s.opaque = s.opaque || !harmlessRedirect(node)
	case *syntax.CallExpr:
		s.command(node)
	default:
		s.opaque = true
	}
	return true
}

func harmlessRedirect(r *syntax.Redirect) bool {
	target := r.Word.Lit()
	switch r.Op {
	case syntax.DplOut:
		return target == "1" || target == "2"
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.RdrIn:
		return target == "/dev/null"
	default:
		return false
	}
}

func (s *script) command(call *syntax.CallExpr) {
	var settings, written, words []string
	for _, assign := range call.Assigns {
		settings = append(settings, s.text(assign))
	}
	for _, word := range call.Args {
		written, words = append(written, s.text(word)), append(words, s.value(word))
	}
	found := part{text: strings.Join(append(settings, written...), " ")}
	if len(words) > 0 {
		found.aliases = spellings(words)
		found.routine = s.Mode == wire.ModeEdits && len(settings) == 0 && readOnly(words)
		if words[0] == "cd" {
			s.dir = s.resolve(s.dir, cmp.Or(strings.Join(words[1:], " "), "~"))
			_, inside := s.within(s.dir)
			// An allowed command must not be carried off to another project's scripts.
			found.routine = inside && len(settings) == 0 && len(words) == 2 && !strings.ContainsAny(words[1][:min(1, len(words[1]))], "-~+") && !strings.ContainsAny(words[1], "*?[{")
		}
	}
	s.read.parts = append(s.read.parts, found)
}

// wrappers run the command that follows them.
var wrappers = []string{"sudo", "env", "command", "exec", "nohup", "nice", "time", "timeout", "xargs", "setsid"}

// spellings lets a deny rule for `rm *` catch `/bin/rm`, `'rm'` and `sudo rm`.
func spellings(words []string) []string {
	const maxWrapped = 16
	starts := 1
	if slices.Contains(wrappers, filepath.Base(words[0])) {
		starts = min(len(words), maxWrapped)
	}
	var out []string
	for i := range starts {
		out = append(out, strings.Join(append([]string{filepath.Base(words[i])}, words[i+1:]...), " "))
	}
	return out
}

func (s *script) text(node syntax.Node) string {
	return s.source[node.Pos().Offset():node.End().Offset()]
}

// value is the word without its quotes and with the variables that lead to the state
// folder filled in. What cannot be known without running it stays as written.
func (s *script) value(word *syntax.Word) string {
	knowable := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.ParamExp:
			name := strings.Trim(s.text(node), "${}")
			knowable = knowable && (name == "HOME" || name == "OSMIA_HOME")
		default:
			knowable = false
		}
		return knowable
	})
	if !knowable {
		return s.text(word)
	}
	value, err := expand.Literal(&expand.Config{Env: expand.ListEnviron("HOME="+s.UserHome, "OSMIA_HOME="+filepath.Dir(s.Private))}, word)
	if err != nil {
		return s.text(word)
	}
	// Literal keeps the backslashes of an unquoted word.
	return strings.ReplaceAll(value, `\`, "")
}

func (s *script) namesPrivate(word *syntax.Word) bool {
	value := s.value(word)
	_, afterFlag, _ := strings.Cut(value, "=")
	return s.isPrivate(s.resolve(s.dir, value)) || afterFlag != "" && s.isPrivate(s.resolve(s.dir, afterFlag))
}
