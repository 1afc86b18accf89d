package git

import (
	"context"
	"os/exec"
)

// Files lists the files under dir that git tracks or does not ignore. It fails outside a repository.
func Files(ctx context.Context, dir string) ([]string, error) {
	// A repository's settings can name a program as its file monitor.
	command := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate")
	command.Dir = dir
	listed, err := command.Output()
	return SplitPaths(listed), err
}
