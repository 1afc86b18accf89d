package changes

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFormOfEachKindOfAddress(t *testing.T) {
	for address, want := range map[string]string{
		"git@github.com:shop/cart.git":               "https://github.com/shop/cart/compare/main...fix",
		"git@github.com-work:shop/cart":              "https://github.com/shop/cart/compare/main...fix",
		"ssh://git@ssh.github.com:443/shop/cart.git": "https://github.com/shop/cart/compare/main...fix",
		"https://me:secret@code.test:8443/shop/cart": "https://code.test:8443/shop/cart/compare/main...fix",
		"git@gitlab.com:shop/web/cart.git":           "https://gitlab.com/shop/web/cart/-/merge_requests/new",
		"https://me@bitbucket.org/shop/cart.git":     "https://bitbucket.org/shop/cart/pull-requests/new",
		"me@server:repos/cart.git":                   "",
		"git@server:/srv/cart.git":                   "",
		"/srv/a:b/cart.git":                          "",
		"file:///srv/shop/cart.git":                  "",
	} {
		got := ""
		if site, ok := parseForge(address); ok {
			got, _, _ = strings.Cut(proposal{forge: site, base: "main", branch: "fix"}.form(), "?")
		}
		if got != want {
			t.Errorf("the form of %s is %q, want %q", address, got, want)
		}
	}
}

func TestAnyTextStaysInItsPlaceInAForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := proposal{forge: forge{"https", "code.test", "shop/cart"}, base: "main", branch: "b" + rapid.String().Draw(t, "branch"), title: rapid.String().Draw(t, "title")}
		p.body = strings.Repeat(rapid.String().Draw(t, "body"), 500)
		form, err := url.Parse(p.form())
		if err != nil || form.Path != "/shop/cart/compare/main..."+p.branch || form.Query().Get("title") != p.title || len(url.QueryEscape(form.Query().Get("body"))) > maxFormBody {
			t.Fatalf("the form is %v, %v", form, err)
		}
	})
}
