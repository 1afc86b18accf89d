package forecast

import (
	"context"
	"fmt"
	"strings"
	"time"

	"osmia/core/wire"
)

// A lazy forecast trusts a look this long: briefly where an agent is at work, longer where none is.
const (
	busyTrust = 5 * time.Second
	idleTrust = time.Minute
)

// sight is what a look at a checkout found.
type sight struct {
	when time.Time
	// pulse is what was known without git, and print sums up the uncommitted files.
	pulse, print string
	// work is a commit of everything that `git add --all` would take. It is empty before the first commit.
	head, work string
}

// look brings seen up to date. It scans with one `git status`, and reads files only if they have changed.
func (c *checkout) look(ctx context.Context, lazy bool) error {
	pulse, trust := c.pulse()
	if lazy && pulse == c.seen.pulse && time.Since(c.seen.when) < trust {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	now, before := sight{when: time.Now(), pulse: pulse}, c.seen
	c.seen = sight{}
	state, err := c.survey(ctx)
	if err != nil {
		return err
	}
	if now.head = state.head; !state.unsettled {
		now.print = state.print
	}
	switch {
	case state.head == "" || !state.dirty:
		now.work = state.head
	case now.print != "" && now.print == before.print:
		now.work = before.work
	default:
		now.work, err = c.capture(ctx, state)
	}
	if err == nil {
		c.seen = now
	}
	return err
}

// pulse changes when a turn begins or ends, and when git stages, commits or moves the head.
func (c *checkout) pulse() (pulse string, trust time.Duration) {
	trust = idleTrust
	var signs strings.Builder
	for _, thread := range c.threads {
		fmt.Fprintln(&signs, thread.State, thread.Active.UnixMilli())
		if thread.State == wire.Working {
			trust = busyTrust
		}
	}
	for _, name := range []string{"index", "HEAD", "logs/HEAD"} {
		signs.WriteString(c.repo.In(c.gitDir).Stamp(name))
	}
	return signs.String(), trust
}
