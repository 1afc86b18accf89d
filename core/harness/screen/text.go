package screen

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

const (
	frame = "│┃║|"
	// wrappedEcho is how much of a prompt's line must end a row for that to count as the start of its echo.
	wrappedEcho = 16
)

// paste is the keys that enter a prompt, but for the last Enter. A control character goes as its symbol.
func paste(prompt string, brackets bool) string {
	keys := strings.Map(func(r rune) rune {
		switch {
		case (r == '\n' || r == '\t') && !brackets:
			return ' '
		case r == '\n':
			return '\r'
		case r == '\t' || !unicode.IsControl(r):
			return r
		case r < ' ':
			return '␀' + r
		default:
			return unicode.ReplacementChar
		}
	}, strings.ReplaceAll(prompt, "\r\n", "\n"))
	if brackets {
		return ansi.BracketedPasteStart + keys + ansi.BracketedPasteEnd
	}
	return keys
}

var yesOrNo = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)([\[(]\s*y(es)?\s*(/|or)\s*no?\b|\(y\)es\s*/\s*\(n\)o\b).*[\])?:>]$|\by(es)?/no?\s*[?:>]$`)
})

// asks reports whether the program waits for a yes or a no, at the cursor or on the line above it.
func (p picture) asks() bool {
	line := p.cursorLine()
	if last := len(p.lines) - 1; line == "" && last >= 0 && (p.full || p.row == last+1) {
		line = p.lines[last]
	}
	return yesOrNo().MatchString(strings.TrimRight(line, " "+frame))
}

// prompting reports whether the cursor stands after something like ">>>" on the last line.
func (p picture) prompting() bool {
	line := []rune(p.cursorLine())
	return !p.full && p.row == len(p.lines)-1 && len(line) > 0 && len(line) <= 60 && strings.ContainsRune(">$#:❯›»", line[len(line)-1])
}

// since lists the lines that an earlier picture lacks, without the program's own prompt for input.
func (p picture) since(before picture) []string {
	old, lines := before.lines, slices.Clone(p.lines)
	if p.prompting() && !p.asks() {
		lines = lines[:p.row]
	}
	for len(old) > 0 && len(lines) > 0 && old[0] == lines[0] {
		old, lines = old[1:], lines[1:]
	}
	for len(old) > 0 && len(lines) > 0 && old[len(old)-1] == lines[len(lines)-1] {
		old, lines = old[:len(old)-1], lines[:len(lines)-1]
	}
	if !p.full {
		return lines
	}
	// A full-screen program moves its old lines about.
	left := map[string]int{}
	for _, line := range old {
		left[line]++
	}
	return slices.DeleteFunc(lines, func(line string) bool {
		left[line]--
		return left[line] >= 0
	})
}

func squeeze(text string) string {
	return strings.Join(strings.Fields(strings.Trim(text, " "+frame)), "")
}

// withoutEcho drops the rows that repeat what was pasted, however they are wrapped. Cue is what the cursor stood after.
func withoutEcho(rows []string, pasted, cue string) []string {
	pasted = strings.TrimSuffix(strings.TrimPrefix(pasted, ansi.BracketedPasteStart), ansi.BracketedPasteEnd)
	var awaited []string
	for line := range strings.SplitSeq(pasted, "\r") {
		if line = squeeze(line); line != "" {
			awaited = append(awaited, line)
		}
	}
	midway := false
	return slices.DeleteFunc(rows, func(row string) bool {
		if len(awaited) == 0 {
			return false
		}
		echoed := echoIn(squeeze(row), awaited[0], squeeze(cue))
		if !midway && len(echoed) < min(wrappedEcho, len(awaited[0])) || echoed == "" {
			return false
		}
		awaited[0] = awaited[0][len(echoed):]
		if midway = awaited[0] != ""; !midway {
			awaited = awaited[1:]
		}
		return true
	})
}

// echoIn is the start of line that row holds, after nothing but the cue or some punctuation.
func echoIn(row, line, cue string) string {
	if rest, cued := strings.CutPrefix(row, cue); cued && strings.HasPrefix(line, rest) {
		return rest
	}
	for at, r := range row {
		if strings.HasPrefix(line, row[at:]) {
			return row[at:]
		}
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			break
		}
	}
	return ""
}
