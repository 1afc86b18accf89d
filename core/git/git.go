// Package git asks the system's git about a folder.
package git

import (
	"context"
	"os/exec"
	"strings"
)

// Branch is the branch checked out in dir. It is empty outside a repository and on a detached head.
func Branch(ctx context.Context, dir string) string {
	command := exec.CommandContext(ctx, "git", "symbolic-ref", "--quiet", "--short", "HEAD")
	command.Dir = dir
	name, _ := command.Output()
	return strings.TrimSpace(string(name))
}
