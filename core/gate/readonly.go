package gate

import (
	"slices"
	"strings"
)

// inert commands have no argument that makes them write or run another program.
var inert = []string{"basename", "cat", "cmp", "cut", "df", "diff", "dirname", "du", "echo", "false", "grep", "head", "ls", "nl", "pwd", "realpath", "stat", "tail", "tr", "true", "uname", "wc", "which", "whoami"}

// guarded commands only read, unless an argument begins with one of these.
var guarded = map[string][]string{
	"find":          {"-exec", "-ok", "-delete", "-fprint", "-fls"},
	"rg":            {"--pre", "--hostname-bin"},
	"git status":    nil,
	"git rev-parse": nil,
	"git ls-files":  nil,
	"git diff":      {"--ou", "--ext"},
	"git log":       {"--ou", "--ext"},
	"git show":      {"--ou", "--ext"},
}

func readOnly(words []string) bool {
	name, args := words[0], words[1:]
	if slices.Contains(inert, name) {
		return true
	}
	if name == "git" && len(args) > 0 {
		name, args = "git "+args[0], args[1:]
	}
	dangers, known := guarded[name]
	return known && !strings.Contains(words[0], " ") && !slices.ContainsFunc(args, func(arg string) bool {
		// Braces and wildcards could expand to any of them.
		return strings.ContainsAny(arg, "{*?[") || slices.ContainsFunc(dangers, func(flag string) bool { return strings.HasPrefix(arg, flag) })
	})
}
