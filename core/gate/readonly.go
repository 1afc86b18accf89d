package gate

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// inert commands have no argument that makes them write or run another program.
var inert = strings.Fields("basename cat cmp comm cut df diff dirname du echo egrep false fgrep grep head id ls md5sum nl od paste pwd " +
	"readlink realpath rev seq sha256sum shasum sleep stat tac tail tr true uname wc which whoami")

// guard names the options that make a command do more than read: short ones by letter, and the others by their beginning.
type guard struct{ letters, options string }

var guarded = map[string]guard{
	"find":   {"", "-exec -ok -delete -fprint -fls"},
	"rg":     {"", "--pre --hostname-bin"},
	"sort":   {"oT", "--o --co --te"},
	"tree":   {"oR", ""},
	"file":   {"C", "--co"},
	"jq":     {},
	"printf": {"v", ""},
	"test":   {"vR", ""},
	"[":      {"vR", ""},

	"git status": {}, "git rev-parse": {}, "git ls-files": {}, "git ls-tree": {}, "git merge-base": {}, "git describe": {},
	"git diff": gitViewer, "git log": gitViewer, "git show": gitViewer, "git blame": gitViewer, "git shortlog": gitViewer, "git rev-list": gitViewer,
	"git grep": {"O", "--op"},
}

var gitViewer = guard{"", "--ou --ext"}

// listings only read when they are given nothing but these words.
var listings = map[string]string{
	"git branch": "-a -r -v -vv --all --list --remotes --show-current",
	"git remote": "-v",
	"git tag":    "-l --list",
	"date":       "-u",
	"uniq":       "-c -d -u -i",
}

// printsLines matches the sed scripts with which agents read part of a file.
var printsLines = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((\d+|\$)(,(\d+|\$))?p;?)+$`) })

func readOnly(words []word) bool {
	name, args := words[0].value, words[1:]
	if strings.Contains(name, " ") || slices.ContainsFunc(words, func(w word) bool { return w.computed }) {
		return false
	}
	if name == "git" {
		name, args = gitCommand(args)
	}
	// A wildcard could stand for a file that is named like an option.
	mayBeOption := func(w word) bool { return w.wild && strings.IndexAny(w.value, "*?[-") == 0 }
	option := func(w word) bool { return strings.HasPrefix(w.value, "-") }
	if allowed, lists := listings[name]; lists {
		return !slices.ContainsFunc(args, func(w word) bool { return !slices.Contains(strings.Fields(allowed), w.value) })
	}
	switch g, known := guarded[name]; {
	case slices.Contains(inert, name):
		return true
	case slices.ContainsFunc(args, mayBeOption):
		return false
	case name == "cd":
		return len(args) == 1 && !args[0].wild && strings.IndexAny(args[0].value, "-+") != 0
	case name == "sed":
		return len(args) > 1 && args[0].value == "-n" && printsLines().MatchString(args[1].value) && !slices.ContainsFunc(args[2:], option)
	default:
		return known && !g.tripped(args)
	}
}

func (g guard) tripped(args []word) bool {
	return hasOption(args, g.letters) || slices.ContainsFunc(args, func(w word) bool {
		return slices.ContainsFunc(strings.Fields(g.options), func(start string) bool { return strings.HasPrefix(w.value, start) })
	})
}

// disguised recognises a command that people know as a reader, with an option that makes it write or run something.
func disguised(name string, args []word) bool {
	if name == "git" {
		name, args = gitCommand(withoutGitOptions(name, args))
	}
	return guarded[name].tripped(args)
}

// gitCommand skips the options before a subcommand that cannot make git run another program.
func gitCommand(args []word) (string, []word) {
	for len(args) > 0 {
		switch first := args[0].value; {
		case first == "--no-pager":
			args = args[1:]
		case first == "-C" && len(args) > 1 && !args[1].wild:
			args = args[2:]
		default:
			return "git " + first, args[1:]
		}
	}
	return "git", nil
}
