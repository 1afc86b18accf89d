package gate

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

// A part is a piece of a call that is judged by itself: a path, a host, a tool or one command of a line.
type part struct {
	kind wire.ToolKind
	// text is what an allow rule must match. Deny and ask rules match the aliases too.
	text    string
	aliases []string
	// implied parts follow from another, such as a command's files. They can stop a call, but need no allow rule.
	implied bool

	// path marks text as a resolved path, and inside is that path within the workspace, if it is there.
	path   bool
	inside string
	// exposed marks a path that is named to a command which may do more than read it.
	exposed bool
	// unknown marks a file whose name is only known once its command runs.
	unknown bool

	// exact commands do more than their words say, so no wildcard allows them.
	exact    bool
	readOnly bool
	// risk says why the command is asked about even in a sandbox.
	risk string
	// openings are the known beginnings of what it runs, where the rest is only known once it does.
	openings []string
}

func (p Policy) read(call harness.Call) (parts []part) {
	dir := p.resolve(p.Folders[0], cmp.Or(call.Dir, "."))
	if len(call.Subjects) == 0 {
		return []part{{kind: call.Kind, text: cmp.Or(call.Name, string(call.Kind))}}
	}
	for _, subject := range call.Subjects {
		switch call.Kind {
		case wire.ToolShell:
			parts = append(parts, p.readShell(subject, dir)...)
		case wire.ToolRead, wire.ToolEdit:
			parts = append(parts, p.file(call.Kind, dir, subject))
		default:
			parts = append(parts, part{kind: call.Kind, text: subject})
		}
	}
	return parts
}

// file has the aliases that let a rule such as `.env` or `secrets/*` catch a path.
func (p Policy) file(kind wire.ToolKind, dir, written string) part {
	path := p.resolve(dir, written)
	f := part{kind: kind, text: path, path: true, inside: p.within(path)}
	name := filepath.Base(path)
	f.aliases = []string{filepath.Clean(p.expandHome(written)), filepath.Base(written), name, strings.ToLower(name)}
	if f.inside != "" {
		f.aliases = append(f.aliases, f.inside)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		f.aliases = append(f.aliases, path+"/", cmp.Or(f.inside, path)+"/")
	}
	return f
}
