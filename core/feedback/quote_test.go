package feedback

import (
	"strings"
	"testing"
	"unicode/utf8"

	"osmia/core/wire"
)

func FuzzNoLineOfACommentEscapesItsQuote(f *testing.F) {
	for _, seed := range []string{"", "a\n\nb", "a\rb\r\n", "a\u2028b\u0085c\vd", "\U000E0041\u202e", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quoted := quote(text)
		breaks := func(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) }
		for line := range strings.FieldsFuncSeq(quoted, breaks) {
			if !strings.HasPrefix(line, "> ") || !utf8.ValidString(line) || strings.ContainsAny(line, "\U000E0041\u202e\x1b") {
				t.Fatalf("%q gave the line %q", text, line)
			}
		}
	})
}

func TestAPromptHasALimitAndSaysWhereTheRestIs(t *testing.T) {
	var p points
	for range 100 {
		p.comments = append(p.comments, wire.PullComment{Body: strings.Repeat("é", 60_000)})
	}
	if prompt := promptFor("", "", p); len(prompt) > maxQuoted+1000 || !strings.HasSuffix(prompt, "Read it with read_pull.") || !utf8.ValidString(prompt) {
		t.Errorf("%d bytes, ending %q", len(prompt), prompt[len(prompt)-50:])
	}
}

func TestAForkIsReachedAsTheOwnersRemoteIs(t *testing.T) {
	from, to := wire.RepoName{Host: "github.com", Owner: "acme", Name: "shop"}, wire.RepoName{Host: "github.com", Owner: "bob", Name: "store"}
	for remote, want := range map[string]string{
		"git@github.com-work:Acme/Shop.git": "git@github.com-work:bob/store.git",
		"https://github.com/acme/shop/":     "https://github.com/bob/store.git",
		"work:shop":                         "https://github.com/bob/store.git",
	} {
		if got := pushAddress(remote, from, to); got != want {
			t.Errorf("%s gave %s, want %s", remote, got, want)
		}
	}
}
