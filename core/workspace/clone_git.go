package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"osmia/core/platform"
	"osmia/core/wire"
)

// giveUp makes a web server fail that has been silent for two minutes.
var giveUp = []string{"GIT_HTTP_LOW_SPEED_LIMIT=1", "GIT_HTTP_LOW_SPEED_TIME=120"}

// advice goes with the first of these that git's complaint contains.
var advice = []struct{ said, fix string }{
	{"terminal prompts disabled", signIn},
	{"Authentication failed", signIn},
	{"Host key verification failed", "connect to that host once with ssh in a terminal to accept its key, then try again"},
	{"Permission denied (", "load a key that the host knows with `ssh-add`, then try again"},
	{"No space left", "free some disk space, then try again"},
	{"submodule", "clone it in a terminal without its submodules, then add the folder"},
	{"", "check the address, your access to it and the network"},
}

const signIn = "it needs a login or does not exist, so check the address and give git a credential helper, as `gh auth login` does"

// clone fills an empty folder, and reports each step of git's progress.
func (w Workspaces) clone(ctx context.Context, url, dir string, report func(stage string, percent int)) error {
	repo, err := w.Git.At(ctx, filepath.Dir(dir))
	if err != nil {
		return err
	}
	said := &cloneOutput{report: report}
	command := repo.Unattended().With(giveUp...).Command(ctx, "clone", "--progress", "--recurse-submodules", "--", url, dir)
	command.Stderr = said
	if err := command.Start(); err != nil {
		return err
	}
	process, _, _ := platform.Inspect(command.Process.Pid)
	_ = w.note(making{Stage: dir, Git: process}) // The first note is enough to remove the folder.
	if err = command.Wait(); err == nil || errors.Is(err, exec.ErrWaitDelay) || ctx.Err() != nil {
		return ctx.Err()
	}
	said.line()
	complaint := cmp.Or(strings.ReplaceAll(redact(strings.Join(said.complaints, " ")), dir+"/", ""), err.Error())
	for _, a := range advice {
		if strings.Contains(complaint, a.said) {
			return wire.Errorf(wire.Conflict, "%s could not be cloned (%.600s); %s", redact(url), strings.TrimSuffix(complaint, "."), a.fix)
		}
	}
	return err
}

const (
	maxComplaints = 6
	maxLine       = 1000
)

var (
	progressLine = regexp.MustCompile(`^(?:remote: )?([A-Z][a-z]+(?: [a-z]+)+): +(?:(\d{1,3})%|\d+)`)
	chatter      = regexp.MustCompile(`^(Cloning into|done\.|remote: Total|Please make sure|and the repository exists|Submodule )`)
)

// cloneOutput sorts git's standard error into progress and the last few complaints.
type cloneOutput struct {
	report     func(stage string, percent int)
	partial    []byte
	complaints []string
}

func (o *cloneOutput) Write(data []byte) (int, error) {
	for _, b := range data {
		if b == '\r' || b == '\n' {
			o.line()
		} else if len(o.partial) < maxLine {
			o.partial = append(o.partial, b)
		}
	}
	return len(data), nil
}

func (o *cloneOutput) line() {
	line := string(bytes.TrimSpace(o.partial))
	o.partial = o.partial[:0]
	if match := progressLine.FindStringSubmatch(line); match != nil {
		percent, _ := strconv.Atoi(match[2])
		o.report(match[1], min(percent, 100))
	} else if line != "" && !chatter.MatchString(line) {
		o.complaints = append(o.complaints[max(0, len(o.complaints)-maxComplaints+1):], strings.TrimPrefix(line, "fatal: "))
	}
}
