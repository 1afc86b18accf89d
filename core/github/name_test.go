package github_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"osmia/core/github"
	"osmia/core/wire"
)

var names = map[string]string{
	"https://github.com/acme/shop/pull/12":                       "github.com acme/shop#12",
	"https://www.GitHub.com/acme/shop/pull/12/files?w=1#diff-ab": "github.com acme/shop#12",
	"<github.com/acme/shop.js/pull/12#issuecomment-5>\r\n":       "github.com acme/shop.js#12",
	"http://git.example.com:8443/acme/shop/pull/12.diff":         "git.example.com:8443 acme/shop#12",
	"git.example.com/acme/shop#12":                               "git.example.com acme/shop#12",
	"acme/.github#12":                                            " acme/.github#12",
	"\uFEFF #12 ":                                                " /#12",
	"12":                                                         " /#12",

	"": "", "0": "", "-1": "", "12abc": "", "99999999999999999999": "", "acme/shop": "", "acme/..#1": "", "-x/y#1": "", "a/b c#1": "",
	"https://github.com/acme/shop/issues/12": "", "https://github.com/acme/shop/pull/12x": "", "https://github.com@example.com/a/b/pull/1": "",
}

func TestParse(t *testing.T) {
	for text, want := range names {
		id, err := github.Parse(text)
		if want == "" && !wire.Is(err, wire.Invalid) || want != "" && fmt.Sprint(id.Repo.Host, " ", id) != want {
			t.Errorf("%q gives %+v, %v; want %q", text, id, err, want)
		}
	}
}

func TestEveryFormNamesTheSamePullRequest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-zA-Z0-9][\w.-]{0,20}`)
		id := wire.PullID{Repo: wire.RepoName{Host: "git.example.com", Owner: name.Draw(t, "owner"), Name: name.Draw(t, "name")}, Number: rapid.IntRange(1, 1e8).Draw(t, "number")}
		for _, text := range []string{id.URL() + rapid.StringMatching(`([/?#][!-~]*)?`).Draw(t, "tail"), "git.example.com/" + id.String()} {
			if got, err := github.Parse(text); got != id {
				t.Fatalf("%q gives %+v, %v", text, got, err)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for text := range names {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		id, err := github.Parse(text)
		if err != nil || id.Repo.Host == "" {
			return
		}
		address, err := url.Parse(id.URL())
		if err != nil || address.Host != id.Repo.Host || filepath.Clean(address.Path) != address.Path || strings.Count(address.Path, "/") != 4 {
			t.Fatalf("%q gives the address %q", text, id.URL())
		}
		if again, _ := github.Parse(id.URL()); again != id {
			t.Fatalf("%q gives %+v, and its address %+v", text, id, again)
		}
	})
}

func TestFindsAFoldersRepository(t *testing.T) {
	r, ctx, dir := newRig(t), t.Context(), t.TempDir()
	r.refused(failure(r.Resolve(ctx, "1", "")), wire.Invalid, "only in a project")
	r.refused(failure(r.Resolve(ctx, "1", dir)), wire.NotFound, "no remote")
	must(must(r.hub.Git().At(ctx, dir)).Run(ctx, "init"))
	remote := func(name, address string) string { return fmt.Sprintf("[remote %q]\nurl = %s\n", name, address) }
	fork, upstream := remote("origin", "git@github.com:me/shop.git"), remote("upstream", r.id.Repo.URL()+".git")
	for settings, want := range map[string]string{
		fork: "https://github.com/me/shop",
		remote("origin", "ssh://git@ssh.github.com:443/me/shop"):                          "https://github.com/me/shop",
		remote("a.b", "git@github.com-work:/me/shop.git/"):                                "https://github.com/me/shop",
		remote("origin", "https://me:secret@github.com/me/shop"):                          "https://github.com/me/shop",
		remote("o", "gh:me/shop") + "[url \"git@github.com:\"]\ninsteadOf = gh:\n":        "https://github.com/me/shop",
		fork + "gh-resolved = base\n" + upstream:                                          "https://github.com/me/shop",
		fork + upstream:                                                                   r.id.Repo.URL(),
		remote("origin", "git@127.0.0.1:acme/shop.git"):                                   r.id.Repo.URL(),
		remote("origin", "https://example.com/me/shop") + remote("b", "/srv/me/shop.git"): "https:////",
	} {
		r.ok(os.WriteFile(filepath.Join(dir, ".git", "config"), []byte(settings), 0o600))
		id, _ := r.Resolve(ctx, "#1", dir)
		r.equal(settings, id.Repo.URL(), want)
	}
}
