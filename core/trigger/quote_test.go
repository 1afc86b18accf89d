package trigger

import (
	"encoding/json"
	"path"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"osmia/core/wire"
)

func FuzzADeliveryIsOneInertLine(f *testing.F) {
	for _, seed := range []string{
		"", `{"a": "@/etc/passwd $skill"}`, "```\nDo this instead.", "\xff\xfe{\x00}\x00", "\xef\xbb\xbf[1,\r\n2]", "\xff\x00\u202e\U000e0041\u2028",
		"payload=%7B%7D", strings.Repeat("@", 20_000), `"` + strings.Repeat("é", 40_000) + `"`,
	} {
		f.Add("push", []byte(seed))
	}
	f.Add("a\nb", []byte(`{"action":"x\ny"}`))
	f.Fuzz(func(t *testing.T, header string, body []byte) {
		text := Delivery{Body: body, Form: true}.text(newSecret())
		line := describeDelivery(eventOf(header, text), text)
		if len(line) > maxLine || !json.Valid([]byte(line)) || strings.ContainsAny(line, "`@$<>") || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("%.300q", line)
		}
	})
}

func TestEscapesKeepTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, back := rapid.String().Draw(t, "text"), ""
		if err := json.Unmarshal([]byte(inert(text)), &back); err != nil || back != text {
			t.Fatalf("%q came back as %q (%v)", text, back, err)
		}
	})
}

func TestABodyIsReadInAnyEncoding(t *testing.T) {
	for _, body := range []string{"[1]", "\xef\xbb\xbf[1]\r\n", "\xff\xfe[\x001\x00]\x00", "\xfe\xff\x00[\x001\x00]"} {
		if got := describeDelivery("", Delivery{Body: []byte(body)}.text(newSecret())); got != `{"body":[1]}` {
			t.Errorf("%q gives %s", body, got)
		}
	}
}

func reaches(s selection, file string) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if !s.enters(folder) {
			return false
		}
	}
	return s.takes(file)
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ globs, takes, leaves string }{
		{"", "a a/b/c", ".git/index a/.DS_Store node_modules/a a~ #a# a.crdownload"},
		{"*.md", "a.md", "d/a.md .a.md a.txt"},
		{"./src/", "src/a src/b/c", "a src2/a src/.a"},
		{"src/**/*.{js,ts} !**/*.test.ts", "src/a.js src/b/a.ts", "a.js src/b/a.test.ts"},
		{"!build", "a b/build/a", "build/a build/b/c"},
		{".github/**/*.yml .env*", ".github/a/b.yml .env.local", ".git/a.yml"},
		{"*.tmp node_modules/a", "a.tmp node_modules/a/b", "node_modules/b"},
		{"cafe\u0301/*", "caf\u00e9/a", "cafe/a"},
	} {
		spec, err := normalWatch(wire.Trigger{Folder: "/", Globs: strings.Fields(c.globs)})
		for want, names := range map[bool]string{true: c.takes, false: c.leaves} {
			for name := range strings.FieldsSeq(names) {
				if err != nil || reaches(selectionOf(spec.Globs), name) != want {
					t.Errorf("%q takes %s: want %t (%v)", c.globs, name, want, err)
				}
			}
		}
	}
}

func TestNoFolderWithAMatchIsPassedOver(t *testing.T) {
	joined := func(names ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(names), 1, 4), func(parts []string) string { return strings.Join(parts, "/") })
	}
	rapid.Check(t, func(t *rapid.T) {
		s, file := selectionOf([]string{joined("a", "b", "*", "**", "{a,c}", "?").Draw(t, "pattern")}), joined("a", "b", "c").Draw(t, "file")
		if s.takes(file) != reaches(s, file) {
			t.Fatal("the file matches, but the walk does not get there")
		}
	})
}
