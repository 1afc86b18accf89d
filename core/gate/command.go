package gate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"osmia/core/wire"
)

var (
	// wrappers run a command that is among their arguments.
	wrappers = strings.Fields("sudo doas env command builtin exec nohup nice ionice time timeout xargs setsid stdbuf caffeinate arch flock busybox noglob nocorrect")
	shells   = strings.Fields("sh bash zsh dash ksh fish csh tcsh")
	// evaluators run their arguments as a script, now or later.
	evaluators  = strings.Fields("eval trap alias watch su script parallel hash")
	findActions = strings.Fields("-exec -execdir -ok -okdir")
)

// maxWrapped is how many of a wrapper's arguments are tried as the command.
const maxWrapped = 24

func (s *script) command(call *syntax.CallExpr) {
	var written []string
	for _, assign := range call.Assigns {
		written = append(written, s.text(assign))
	}
	words := make([]word, len(call.Args))
	for i, arg := range call.Args {
		written, words[i] = append(written, s.text(arg)), s.word(arg)
	}
	found, plain := part{kind: wire.ToolShell, text: strings.Join(written, " ")}, len(call.Assigns) == 0
	if len(words) == 0 {
		s.add(found)
		return
	}
	found.readOnly = plain && readOnly(words)
	first := len(s.parts)
	for _, at := range starts(words) {
		if *s.budget--; *s.budget > 0 {
			s.inspect(&found, words[at:], slices.ContainsFunc(words[:at], func(w word) bool { return filepath.Base(w.value) == "xargs" }))
		}
	}
	inner := s.parts[first:]
	if plain && onlyRunsItsScript(words) && !slices.ContainsFunc(inner, func(p part) bool { return p.exact }) {
		// The script's own commands answer for it.
		found.implied = true
	} else if slices.ContainsFunc(inner, func(p part) bool { return p.kind == wire.ToolShell }) {
		found.exact, found.risk = true, cmp.Or(found.risk, imply(inner))
	}
	for _, dir := range s.dirs {
		where := s.file(wire.ToolRead, "/", dir)
		where.implied, where.exposed = true, !found.readOnly && !found.implied
		s.add(where)
	}
	s.add(found)
}

// starts lists the words at which a command may begin, which lets a rule for `rm *` catch `sudo -u x rm`.
func starts(words []word) []int {
	found, tries := []int{0}, 0
	if slices.Contains(wrappers, filepath.Base(words[0].value)) && (words[0].value != "command" || len(words) < 2 || words[1].value != "-v") {
		tries = maxWrapped
	}
	for i := 1; i < len(words); i++ {
		option := strings.HasPrefix(words[i].value, "-") || strings.Index(words[i].value, "=") > 0 || words[i].value == "{}"
		switch {
		case slices.Contains(findActions, words[i-1].value):
			if found = append(found, i); slices.Contains(wrappers, filepath.Base(words[i].value)) {
				tries = maxWrapped
			}
		case tries > 0 && !option && (!words[i].wild || len(found) == 1):
			found, tries = append(found, i), tries-1
		}
	}
	return found
}

// inspect notes what a program would do with its arguments. One that is fed gets more of them from its input.
func (s *script) inspect(found *part, words []word, fed bool) {
	name, args := strings.ToLower(filepath.Base(words[0].value)), words[1:]
	if words[0].computed || words[0].wild || strings.Contains(name, "{}") {
		s.giveUp()
		return
	}
	for _, rest := range [][]word{args, withoutGitOptions(name, args)} {
		values := append([]string{name}, valuesOf(rest)...)
		found.aliases = append(found.aliases, strings.Join(values, " "))
		if at := slices.IndexFunc(rest, func(w word) bool { return w.computed }); at >= 0 {
			found.openings = append(found.openings, strings.Join(values[:at+1], " ")+" ")
		} else if fed {
			found.openings = append(found.openings, strings.Join(values, " ")+" ")
		}
	}
	found.exact = found.exact || disguised(name, args)
	found.risk = cmp.Or(found.risk, riskOf(name, withoutGitOptions(name, args)))
	switch {
	case slices.Contains(shells, name):
		s.shell(name, args, fed)
	case slices.Contains(evaluators, name):
		s.nest(strings.Join(valuesOf(args), " "))
		s.giveUp()
	case name == "source" || name == ".":
		s.sourced(args)
	case name == "env" && hasOption(args, "S", "--split-string"), fed && len(args) == 0 && slices.Contains(wrappers, name),
		name == "git" && slices.ContainsFunc(args, func(w word) bool { return strings.HasPrefix(w.value, "alias.") }):
		s.giveUp()
	case name == "cd" || name == "pushd":
		s.changeDir(args)
		return
	}
	s.operands(name, args, readOnly(append([]word{{value: name}}, args...)))
}

// shell reads the script that a shell is given with -c.
func (s *script) shell(name string, args []word, fed bool) {
	at := 0
	for ; at < len(args) && strings.IndexAny(args[at].value, "-+") == 0; at++ {
		if option := args[at].value; strings.HasSuffix(strings.ToLower(option), "o") || option == "--rcfile" || option == "--init-file" {
			at++
		}
	}
	at = min(at, len(args))
	switch options := args[:at]; {
	case at == 1 && len(args) == 1 && args[0].value == "--version":
	case at == len(args) || hasOption(options, "s"):
		s.giveUp()
	case !hasOption(options, "c", "--command"):
		s.sourced(args[at:])
	default:
		s.nest(args[at].value)
		if args[at].computed || args[at].wild || fed && len(args) == at+1 || name == "fish" || strings.HasSuffix(name, "csh") {
			s.giveUp()
		}
	}
}

// sourced takes a script in a file for a program like any other, unless the line itself supplies it.
func (s *script) sourced(args []word) {
	if len(args) == 0 || args[0].computed || strings.HasPrefix(args[0].value, "/dev/") {
		s.giveUp()
	}
}

func (s *script) nest(source string) {
	inner := script{Policy: s.Policy, source: source, depth: s.depth + 1, budget: s.budget, dirs: s.dirs}
	s.parts = append(s.parts, inner.read()...)
}

// onlyRunsItsScript recognises `bash -lc SCRIPT`, with the system's own shell.
func onlyRunsItsScript(words []word) bool {
	dir, name := filepath.Split(words[0].value)
	return len(words) == 3 && slices.Contains(shells, name) && slices.Contains([]string{"", "/bin/", "/usr/bin/"}, dir) &&
		slices.Contains([]string{"-c", "-lc", "-ec", "-euc"}, words[1].value)
}

// withoutGitOptions drops what comes before a subcommand, so that `git -C x push` is a `git push`.
func withoutGitOptions(name string, args []word) []word {
	for name == "git" && len(args) > 0 && strings.HasPrefix(args[0].value, "-") {
		if slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}, args[0].value) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// hasOption looks for any of some letters among the short options, or a long option by its beginning.
func hasOption(args []word, letters string, long ...string) bool {
	return slices.ContainsFunc(args, func(w word) bool {
		if strings.HasPrefix(w.value, "--") {
			name, _, _ := strings.Cut(w.value, "=")
			return len(name) > 2 && slices.ContainsFunc(long, func(option string) bool { return strings.HasPrefix(name, option) || strings.HasPrefix(option, name) })
		}
		return strings.HasPrefix(w.value, "-") && strings.ContainsAny(w.value, letters)
	})
}
