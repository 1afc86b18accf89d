package search_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"osmia/core/search"
	"osmia/core/store"
	"osmia/core/testbed"
	"osmia/core/wire"
)

// shelf is a real database with one conversation, and no daemon.
type shelf struct {
	search.Index
	t            testing.TB
	conversation string
}

func newShelf(t testing.TB) shelf {
	bed := testbed.New(t)
	conversation := bed.NewThread("demo", wire.ModeAsk).Conversations[0].ID
	bed.Run("daemon", "stop")
	s, err := store.Open(t.Context(), bed.Home.State("osmia.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return shelf{search.Index{Store: s}, t, conversation}
}

func (s shelf) add(texts ...string) {
	if err := testbed.AddReplies(s.t.Context(), s.Store, s.conversation, slices.Values(texts)); err != nil {
		s.t.Fatal(err)
	}
}

func (s shelf) find(in wire.Search) []wire.SearchMatch {
	matches, err := s.Search(s.t.Context(), in)
	if err != nil {
		s.t.Fatalf("searching for %q: %v", in.Query, err)
	}
	return matches
}

func TestWhatAQueryFinds(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	s.add("Call getUserName() on the HTTPServer, then fix error TS2345", "max_retry_count in core/api/events.go -> nil", "東京都の天気を調べてください",
		"我们需要修复数据库连接", "데이터베이스를 연결", "Café crème, ＦＵＬＬ width and it’s fine", "C++ or C#? 100% 🐝", "connection\n  refused", "refused the connection",
		"internationalization_supercalifragilistic")
	for query, want := range map[string][]string{
		"getuser": {"getUser"}, "username": {"UserName"}, "server": {"Server"}, "2345": {"2345"}, "getUserName()": {"getUserName()"},
		"retry_count": {"retry_count"}, "api/events.go": {"api/events.go"}, "->": {"->"}, "retry-count": nil,
		"京": {"京"}, "天気": {"天気"}, "調べてくだ": {"調べてくだ"}, "数据库": {"数据库"}, "据库连接": {"据库连接"}, "베이스": {"베이스"}, "京天": nil,
		"cafe CREME": {"Café"}, "full": {"ＦＵＬＬ"}, "it's": {"it’s"}, "c++": {"C++"}, "100%": {"100%"}, "🐝": {"🐝"},
		"connection refused": {"connection", "connection"}, `"connection refused"`: {"connection refused"}, "“refused the”": {"refused the"},
		"internationalization": {"internationalization"}, "internationalizatioX": nil,
		"": nil, " \t": nil, `"`: nil, "*": nil, "NEAR(a b)": nil, "a AND NOT": nil, "\x00": nil, "keys:x": nil,
	} {
		var got []string
		for _, match := range s.find(wire.Search{Query: query}) {
			got = append(got, match.Match)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
}

func TestPagesHoldWhatAPlainScanFinds(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	word := rapid.StringMatching(`[abc]{1,4}|[東京都]{1,5}|[-"*]{1,2}`)
	var texts []string
	for seed := range 400 {
		texts = append(texts, strings.Join(rapid.SliceOfN(word, 1, 6).Example(seed), " "))
	}
	s.add(texts...)
	slices.Reverse(texts)
	for seed := range 200 {
		terms := rapid.SliceOfN(word.Filter(func(w string) bool { return w[0] != '"' }), 1, 2).Example(seed)
		want := slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
			return slices.ContainsFunc(terms, func(term string) bool {
				if strings.ContainsAny(term, "abc") {
					term = " " + term
				}
				return !strings.Contains(" "+text, term)
			})
		})
		var got []string
		for in := (wire.Search{Query: strings.Join(terms, " "), Limit: 50}); ; {
			page := s.find(in)
			if len(page) == 0 {
				break
			}
			for _, match := range page {
				got, in.Before = append(got, match.Text), match.Seq
			}
		}
		if !slices.EqualFunc(got, want, func(excerpt, text string) bool { return strings.Contains(text, strings.Trim(excerpt, "…")) }) {
			t.Fatalf("%q found %q, want %q", terms, got, want)
		}
	}
}

func FuzzATextFindsItself(f *testing.F) {
	s := newShelf(f)
	for _, seed := range []string{"a", `x "y`, "ﬁ İ ß ǅ", "กำลัง", "e\u0301\u200b", "\xff", "ｶﾞ", "a\ue028"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := shelf{s.Index, t, s.conversation}
		s.find(wire.Search{Query: text})
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\"“”＂") {
			return
		}
		text = "found " + text
		s.add(text)
		newest := s.find(wire.Search{Query: "found", Limit: 1})
		if got := s.find(wire.Search{Query: text, Limit: 1}); len(got) != 1 || got[0].Seq != newest[0].Seq {
			t.Fatalf("%q found %v", text, got)
		}
	})
}
