package github

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"osmia/core/wire"
)

const (
	ownerSyntax  = `([A-Za-z0-9_][\w.-]{0,99})`
	repoSyntax   = `([\w.-]{1,100}?)`
	numberSyntax = `0*([1-9]\d{0,8})`
	hostSyntax   = `([a-zA-Z0-9][a-zA-Z0-9.-]{0,252}(?::\d{1,5})?)`
)

// lazyPattern is compiled on first use, since every CLI call runs this package's initialisers.
type lazyPattern func() *regexp.Regexp

var (
	hostPattern   = pattern(hostSyntax)
	commitPattern = pattern(`[0-9a-f]{40}|[0-9a-f]{64}`)
	// In each of these the groups are the host, the owner, the repository and the number.
	pullPatterns = []lazyPattern{
		pattern(`(?i:https?://)?` + hostSyntax + `/` + ownerSyntax + `/` + repoSyntax + `/pull/` + numberSyntax + `(?:\.diff|\.patch)?(?:[/?#]\S*)?`),
		pattern(`(?:` + hostSyntax + `/)?` + ownerSyntax + `/` + repoSyntax + `#` + numberSyntax),
		pattern(`()()()#?` + numberSyntax),
	}
	repoPattern = pattern(`(?:(?i:https?://)?` + hostSyntax + `/)?` + ownerSyntax + `/` + repoSyntax + `(?:\.git)?/?`)
)

func pattern(syntax string) lazyPattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + syntax + `)$`) })
}

func repoOf(groups []string) (wire.RepoName, bool) {
	if groups == nil || groups[3] == "." || groups[3] == ".." {
		return wire.RepoName{}, false
	}
	host := strings.TrimSuffix(strings.ToLower(groups[1]), ":443")
	if host == "www."+Public || host == "ssh."+Public {
		host = Public
	}
	return wire.RepoName{Host: host, Owner: groups[2], Name: groups[3]}, true
}

// Parse reads a pull request's address, owner/repo#12 or a number. What the text leaves out is empty.
func Parse(text string) (wire.PullID, error) {
	for _, form := range pullPatterns {
		groups := form().FindStringSubmatch(strings.Trim(text, " \t\r\n\uFEFF\u00A0<>"))
		if repo, ok := repoOf(groups); ok {
			number, err := strconv.Atoi(groups[4])
			return wire.PullID{Repo: repo, Number: number}, err
		}
	}
	return wire.PullID{}, wire.Errorf(wire.Invalid, "%.200q does not name a pull request; give its address, owner/repo#12, or its number in a project", text)
}

// Resolve is Parse, with what is left out taken from the folder's repository or from gh. The folder may be empty.
// It uses no network. GitHub ignores the case of names, so store the ID that Pull returns.
func (c *Client) Resolve(ctx context.Context, text, dir string) (id wire.PullID, err error) {
	switch id, err = Parse(text); {
	case err != nil:
	case id.Repo.Owner != "":
		id.Repo, err = c.hosted(ctx, id.Repo, dir)
	case dir == "":
		err = wire.Errorf(wire.Invalid, "a number names a pull request only in a project; give its address or owner/repo#%d", id.Number)
	default:
		id.Repo, err = c.RepoAt(ctx, dir)
	}
	return id, err
}

// ResolveRepo is Resolve for owner/repo, or a repository's address.
func (c *Client) ResolveRepo(ctx context.Context, text, dir string) (wire.RepoName, error) {
	repo, ok := repoOf(repoPattern().FindStringSubmatch(strings.TrimSpace(text)))
	if !ok {
		return repo, wire.Errorf(wire.Invalid, "%.200q does not name a repository; give its address or owner/repo", text)
	}
	return c.hosted(ctx, repo, dir)
}

func (c *Client) hosted(ctx context.Context, repo wire.RepoName, dir string) (wire.RepoName, error) {
	if repo.Host == "" && dir != "" {
		near, _ := c.RepoAt(ctx, dir)
		repo.Host = near.Host
	}
	if repo.Host != "" {
		return repo, nil
	}
	hosts, err := c.Hosts(ctx)
	if err == nil {
		repo.Host = hosts[0]
	}
	return repo, err
}
