package gate

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"osmia/core/wire"
)

// Bounds on the work for one line. A line past any of them is not understood.
const (
	maxScript  = 256 << 10
	maxNesting = 4
	maxParts   = 5000
	maxDirs    = 16
)

const notUnderstood = "Osmia cannot tell what this command would run."

// script reads one shell command line, or the script of a shell within it.
type script struct {
	Policy
	source string
	depth  int
	// budget counts down the parts, for a line and all the scripts within it.
	budget *int
	// dirs is where the next command may run, and visited wherever it may if a cd has failed.
	dirs, visited []string
	parts         []part
	// opaque is set by anything but plain commands joined with ; && || and |.
	opaque bool
}

func (p Policy) readShell(source, dir string) []part {
	budget := maxParts
	s := script{Policy: p, source: source, budget: &budget, dirs: []string{dir}}
	return s.read()
}

// read lists the parts. If their words do not tell the whole story, one for the whole line answers for them.
func (s *script) read() []part {
	if s.parse(); !s.opaque && slices.ContainsFunc(s.parts, func(p part) bool { return !p.implied }) {
		return s.parts
	}
	risk := imply(s.parts)
	return append(s.parts, part{kind: wire.ToolShell, text: s.source, exact: true, risk: risk})
}

// imply leaves parts to another that encloses them, which takes on their risk.
func imply(parts []part) (risk string) {
	for i := range parts {
		risk, parts[i].implied = cmp.Or(risk, parts[i].risk), true
	}
	return risk
}

func (s *script) add(p part) {
	*s.budget--
	s.parts = append(s.parts, p)
}

// giveUp records that the line could run anything.
func (s *script) giveUp() {
	s.opaque = true
	s.add(part{kind: wire.ToolShell, text: s.source, risk: notUnderstood, openings: []string{""}})
}

func (s *script) parse() {
	// Shells disagree with the parser about these two characters.
	if len(s.source) > maxScript || s.depth > maxNesting || strings.ContainsAny(s.source, "\r\x00") {
		s.giveUp()
	}
	if len(s.source) > maxScript || s.depth > maxNesting {
		return
	}
	s.visited = s.dirs
	// A shell runs the lines before one that it cannot parse.
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(s.source)) {
		if err != nil {
			s.giveUp()
			continue
		}
		s.dirs = s.visited
		syntax.Walk(statement, s.visit)
		if call, plain := statement.Cmd.(*syntax.CallExpr); plain && len(call.Args) > 0 && call.Args[0].Lit() == "cd" && allExist(s.dirs) {
			s.visited = s.dirs
		}
	}
	if *s.budget <= 0 {
		s.giveUp()
	}
}

func (s *script) visit(node syntax.Node) bool {
	if *s.budget <= 0 {
		return false
	}
	switch node := node.(type) {
	case nil, *syntax.Lit, *syntax.Comment, *syntax.SglQuoted, *syntax.DblQuoted:
	case *syntax.Stmt:
		s.statement(node)
		return false
	case *syntax.BinaryCmd:
		s.sequence(node)
		return false
	case *syntax.CallExpr:
		s.command(node)
	case *syntax.Assign:
		s.assignment(node)
	case *syntax.Word:
		s.notice(s.word(node))
	case *syntax.ExtGlob:
		// To zsh, this can be a qualifier that runs a command.
		s.giveUp()
	default:
		s.opaque = true
	}
	return true
}

func (s *script) statement(node *syntax.Stmt) {
	before := s.dirs
	s.opaque = s.opaque || node.Background || node.Coprocess || node.Disown
	for _, redirect := range node.Redirs {
		s.redirect(redirect)
	}
	if node.Cmd != nil {
		syntax.Walk(node.Cmd, s.visit)
	}
	_, plain := node.Cmd.(*syntax.CallExpr)
	_, joined := node.Cmd.(*syntax.BinaryCmd)
	if node.Negated || node.Background || !plain && !joined {
		s.dirs = union(before, s.dirs)
	}
}

// sequence follows cd through && || and |. Only after && has it certainly worked.
func (s *script) sequence(node *syntax.BinaryCmd) {
	before := s.dirs
	s.statement(node.X)
	switch node.Op {
	case syntax.AndStmt:
		s.statement(node.Y)
	case syntax.OrStmt:
		s.dirs = s.visited
		s.statement(node.Y)
		s.dirs = s.visited
	default:
		s.dirs = before
		s.statement(node.Y)
		s.dirs = union(before, s.dirs)
	}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (s *script) assignment(node *syntax.Assign) {
	s.opaque = s.opaque || node.Index != nil
	if node.Value == nil {
		return
	}
	// Arithmetic on a variable runs the substitutions in its text.
	if w := s.word(node.Value); !w.computed && (strings.Contains(w.value, "$(") || strings.Contains(w.value, "`")) {
		s.giveUp()
	}
}

func (s *script) redirect(r *syntax.Redirect) {
	syntax.Walk(r.Word, s.visit)
	target := s.word(r.Word)
	switch {
	case r.Hdoc != nil:
		s.opaque = true
		for _, piece := range r.Hdoc.Parts {
			syntax.Walk(piece, s.visit)
		}
	case r.N != nil && strings.HasPrefix(r.N.Value, "{"), r.Op == syntax.Hdoc, r.Op == syntax.DashHdoc, r.Op == syntax.WordHdoc:
		s.opaque = true
	case target.value == "/dev/null", (r.Op == syntax.DplOut || r.Op == syntax.DplIn) && slices.Contains([]string{"0", "1", "2", "-"}, target.value):
	case r.Op == syntax.RdrIn:
		s.opaque = true
		s.touch(wire.ToolRead, target)
	default:
		s.opaque = true
		s.touch(wire.ToolEdit, target)
	}
}

func (s *script) text(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.source))
	return s.source[min(int(node.Pos().Offset()), end):end]
}
