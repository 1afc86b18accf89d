package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// runsLater names what makes git, a harness or Osmia run code. Editing one is never routine.
var runsLater = []string{".git", ".claude", ".codex", ".opencode", "opencode.json", ".mcp.json", ".osmia.json", ".alveary.json", ".envrc", ".husky"}

const (
	maxLinks = 40
	// No system opens a longer path.
	maxPath = 4096
)

func (p Policy) expandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return p.UserHome + path[1:]
	}
	return path
}

// resolve gives the file that the system would open. Unlike filepath.EvalSymlinks,
// it follows a link to a file that does not exist yet, as a write would.
func (p Policy) resolve(dir, path string) string {
	if path = p.expandHome(path); !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	if len(path) > maxPath {
		return filepath.Clean(path)
	}
	resolved, rest := "/", strings.Split(path, "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(resolved, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil || links == maxLinks {
			resolved = next
			continue
		}
		links++
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return resolved
}

// isPrivate takes a resolved path, which may hold a shell's wildcards. It ignores
// case, as a Mac's disk does.
func (p Policy) isPrivate(path string) bool {
	private := strings.Split(strings.ToLower(p.resolve("/", p.Private)), "/")
	names := strings.Split(strings.ToLower(path), "/")
	return len(names) >= len(private) && slices.EqualFunc(names[:len(private)], private, func(pattern, name string) bool {
		// A shell's wildcard skips hidden names unless it begins with the dot.
		matched, _ := filepath.Match(pattern, name)
		return pattern == name || matched && strings.HasPrefix(pattern, ".") == strings.HasPrefix(name, ".")
	})
}

// within gives a resolved path relative to the workspace folder that holds it.
func (p Policy) within(path string) (string, bool) {
	for _, folder := range p.Folders {
		if inside, err := filepath.Rel(p.resolve("/", folder), path); err == nil && filepath.IsLocal(inside) {
			return inside, true
		}
	}
	return "", false
}

func (p Policy) editable(path string) bool {
	inside, ok := p.within(path)
	return ok && !slices.ContainsFunc(strings.Split(strings.ToLower(inside), "/"), func(name string) bool { return slices.Contains(runsLater, name) })
}

// otherNames lets a rule such as `.env` or `secrets/*` catch a path.
func (p Policy) otherNames(written, resolved string) []string {
	names := []string{p.expandHome(written), filepath.Base(resolved)}
	if inside, ok := p.within(resolved); ok {
		names = append(names, inside)
	}
	return names
}
