package changes

import (
	"cmp"
	"context"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
)

const ghLimit = time.Minute

// Propose pushes the branch and opens a pull request, or else gives the form that does.
func (c *Changes) Propose(ctx context.Context, in wire.NewPullRequest) (wire.OpenedPullRequest, error) {
	return write(ctx, c, in.FolderRef, abroad, func(ctx context.Context, k checkout) (none wire.OpenedPullRequest, err error) {
		p, err := k.proposal(ctx, in)
		if err != nil {
			return none, err
		}
		if _, err := k.push(ctx, false); err != nil {
			return none, err
		}
		env, err := c.Engine.Environ(ctx)
		if err != nil {
			return none, err
		}
		address, err := k.openWithGH(ctx, env, p, in.Draft)
		if address == "" {
			return wire.OpenedPullRequest{URL: p.form(), Form: true}, err
		}
		return wire.OpenedPullRequest{URL: address}, c.Engine.Store.Write(ctx, func(tx *store.Tx) error {
			return tx.SaveProposal(ctx, store.SaveProposalParams{Thread: k.thread.ID, Root: k.Dir, Branch: p.branch, Url: address})
		})
	})
}

func (k checkout) proposal(ctx context.Context, in wire.NewPullRequest) (p proposal, err error) {
	branch, remote, err := k.destination(ctx)
	if err != nil {
		return p, err
	}
	b, err := k.mustHaveBase(ctx, branch)
	if err != nil {
		return p, err
	}
	site, ok := k.forgeOf(ctx, remote)
	if !ok {
		return p, wire.Errorf(wire.Conflict, "%s is not on a site that takes pull requests; land the branch here with `osmia git land %s`", remote, k.thread.ID)
	}
	commits, err := k.log(ctx, draftFiles, b.refs()...)
	if err != nil {
		return p, err
	}
	if len(commits) == 0 {
		return p, wire.Errorf(wire.Conflict, "%s has no commit that %s lacks; commit first", branch, b.name)
	}
	p = proposal{forge: site, base: cmp.Or(b.remoteName, b.name), branch: branch, title: strings.TrimSpace(in.Title), body: in.Body}
	if p.title == "" {
		title, body, _ := strings.Cut(plainProposal(commits), "\n\n")
		p.title, p.body = title, cmp.Or(p.body, body)
	}
	// GitLab's form is on the fork itself, and offers the parent.
	if parent, ok := k.forgeOf(ctx, b.remote); ok && parent.host == site.host && parent.path != site.path && !strings.Contains(site.host, "gitlab") {
		p.forge = parent
		p.fork, _, _ = strings.Cut(site.path, "/")
	}
	return p, nil
}

// openWithGH returns the request's address, or nothing if gh is missing or not signed in to that site.
func (k checkout) openWithGH(ctx context.Context, env []string, p proposal, draft bool) (string, error) {
	program, err := platform.LookPath(env, "gh")
	if err != nil {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, ghLimit)
	defer cancel()
	gh := func(input string, args ...string) (string, error) {
		command := exec.CommandContext(ctx, program, args...)
		command.Dir, command.WaitDelay = k.Dir, time.Second
		command.Env = append([]string{"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1"}, env...)
		return k.runAloud(ctx, command, input)
	}
	if _, err := gh("", "auth", "status", "--hostname="+p.host); err != nil {
		return "", nil
	}
	said, err := gh(p.body, "pr", "create", "--repo="+p.host+"/"+p.path, "--base="+p.base, "--head="+p.head(),
		"--title="+p.title, "--body-file=-", "--draft="+strconv.FormatBool(draft))
	// Where the branch has a request already, gh fails and names that one.
	if address := regexp.MustCompile(`(?m)^https?://\S+/pull/\d+$`).FindString(said); address != "" && (err == nil || strings.Contains(said, "already exists")) {
		return address, nil
	}
	return "", wire.Errorf(wire.Conflict, "the branch is pushed, but gh opened no pull request; mend what it reports and try again\n\n%s", said)
}
