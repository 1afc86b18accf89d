package changes

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"osmia/core/platform"
	"osmia/core/wire"
)

const (
	// writeLimit ends a hook or a transfer that will never finish.
	writeLimit = 15 * time.Minute
	// lockPatience is how long another git gets to let go of the index.
	lockPatience = 2 * time.Second
	lockPause    = 25 * time.Millisecond
)

// lane is a kind of work of which a checkout does one piece at a time. A slow remote holds up no commit.
type lane string

const (
	here   lane = ""
	abroad lane = "abroad"
)

// write runs work that changes a repository.
// Once begun it goes on when its caller leaves, since half a rebase is worse than a whole one.
func write[T any](ctx context.Context, c *Changes, ref wire.FolderRef, in lane, work func(context.Context, checkout) (T, error)) (none T, err error) {
	k, err := c.open(ctx, ref)
	if err != nil {
		return none, err
	}
	k.Repo = k.Unattended()
	release, err := c.Engine.Checkouts.Take(ctx, string(in)+k.Dir)
	if err != nil {
		return none, err
	}
	defer release()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeLimit)
	defer cancel()
	k.errand = &errand{Lane: in, Root: k.Dir, Began: time.Now(), file: c.errandFile(in, k.Dir)}
	if err := c.settle(ctx, k.errand.file); err != nil {
		return none, err
	}
	defer func() { _ = os.Remove(k.errand.file) }()
	return work(ctx, k)
}

// edit is write for work that needs the index.
func edit[T any](ctx context.Context, c *Changes, ref wire.FolderRef, work func(context.Context, checkout) (T, error)) (T, error) {
	return write(ctx, c, ref, here, func(ctx context.Context, k checkout) (none T, err error) {
		lock := filepath.Join(k.gitDir(ctx), "index.lock")
		for began := time.Now(); platform.Exists(lock); time.Sleep(lockPause) {
			if time.Since(began) > lockPatience {
				return none, wire.Errorf(wire.Conflict, "another git is using this repository; try again when it is done or, if none is running, delete %s", lock)
			}
		}
		return work(ctx, k)
	})
}

func (k checkout) gitDir(ctx context.Context) string {
	return k.ask(ctx, "rev-parse", "--absolute-git-dir")
}

// rejected matches a push that would have dropped the remote's commits.
const rejected = `\[rejected\].*\((fetch first|non-fast-forward|stale info)\)`

// diagnoses put in Osmia's words the failures whose fix is known.
var diagnoses = []struct{ pattern, advice string }{
	{`Please tell me who you are|unable to auto-detect email|empty ident name|auto-detection is disabled`, "git does not know who you are; set user.name and user.email with `git config --global`"},
	{`could not read (Username|Password)|Authentication failed|Permission denied \(publickey`, "the remote wants credentials that git does not have; store them with a credential helper or ssh-add"},
	{`Host key verification failed`, "ssh does not know or trust that host; connect to it once from a terminal"},
	{`gpg failed to sign|failed to write commit object`, "git could not sign it; unlock your signing key and try again"},
	{rejected, "the remote has commits that this branch lacks; pull them first"},
}

// failure is one sentence, a blank line and what git printed.
func failure(what, said string) error {
	advice := "mend what git reports and try again"
	for _, d := range diagnoses {
		if regexp.MustCompile(d.pattern).MatchString(said) {
			advice = d.advice
			break
		}
	}
	return wire.Errorf(wire.Conflict, "%s", strings.TrimSpace(what+": "+advice+"\n\n"+said))
}

// some names the first few of a list.
func some(names []string) string {
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
