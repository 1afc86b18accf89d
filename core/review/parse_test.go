package review

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"osmia/core/github"
	"osmia/core/wire"
)

// added is the diff that adds a file of those lines.
func added(lines []string) *github.Diff {
	return split(fmt.Appendf(nil, "diff --git a/f b/f\nnew file mode 100644\n--- /dev/null\n+++ b/f\n@@ -0,0 +1,%d @@\n+%s\n", len(lines), strings.Join(lines, "\n+")))
}

func TestPagesHoldEveryLineUnderItsNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.Custom(func(t *rapid.T) string {
			return strings.Repeat(rapid.SampledFrom([]string{"x", "é€", "@@ ", "\t", "diff --git "}).Draw(t, "word"), rapid.IntRange(0, 3000).Draw(t, "times"))
		})
		lines := rapid.SliceOfN(line, 1, 12).Draw(t, "lines")
		pages, _ := paginate(added(lines))
		var read []string
		for _, page := range pages {
			if len(page) > pageBytes || !utf8.ValidString(page) || !strings.HasPrefix(page, `=== "f"`) {
				t.Fatalf("a page has %d bytes, and begins %.40q", len(page), page)
			}
			for row := range strings.SplitSeq(page, "\n") {
				if rest, ok := strings.CutPrefix(row, "\t\t↪"); ok {
					read[len(read)-1] += rest
				} else if rest, ok := strings.CutPrefix(row, "\t"+strconv.Itoa(len(read)+1)+"\t+"); ok {
					read = append(read, rest)
				}
			}
		}
		if !slices.Equal(read, lines) {
			t.Fatalf("read %d lines of %d", len(read), len(lines))
		}
	})
}

func TestAReReviewShowsTheNewLineAtItsNumberAndLittleElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfNDistinct(rapid.StringMatching("[a-z]{1,6}"), 1, 60, rapid.ID).Draw(t, "lines")
		at := rapid.IntRange(0, len(lines)).Draw(t, "at")
		narrow := unseen(added(lines), added(slices.Insert(slices.Clone(lines), at, "NEW")))
		quote, _ := narrow.Quote(wire.DiffPlace{Path: "f", Line: at + 1})
		if !slices.Equal(quote, []string{"NEW"}) || narrow.Patches[0].Added > 2*around+1 || len(unseen(added(lines), added(lines)).Files) > 0 {
			t.Fatal(narrow.Patches)
		}
	})
}

func TestAFindingAndItsPriorityNeedAMajorityOfTheWholeTeam(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(wire.MinTeam, wire.MaxTeam).Draw(t, "size")
		r := &run{All: []wire.Finding{{}}}
		r.Majority, r.Pages = size/2+1, 1
		agree, block := 0, 0
		for reviewer := range rapid.IntRange(0, size).Draw(t, "voters") {
			vote := wire.Vote{Reviewer: reviewer, Agree: rapid.Bool().Draw(t, "agree"), Priority: rapid.SampledFrom(wire.Priorities).Draw(t, "priority")}
			if r.All[0].Votes = append(r.All[0].Votes, vote); vote.Agree {
				if agree++; vote.Priority.Blocks() {
					block++
				}
			}
		}
		if r.tally(); len(r.kept()) == 1 != (2*agree > size) || r.verdict() == wire.PullObjects != (2*block > size) {
			t.Fatal(r.All, r.verdict())
		}
	})
}

func TestAnswersAreFoundInProseAndTheirFaultsNamed(t *testing.T) {
	const good = `{"findings":[{"path":"f","line":1,"priority":"P1","title":"a {b}","body":"b","evidence":"e"}]}`
	for answer, want := range map[string]string{
		good: "<nil>",
		"In `if x {` I saw this:\r\n```json\n" + good + "\n```": "<nil>",
		"Looks good to me.":                               "no JSON object",
		good[:40]:                                         "no JSON object",
		`{"findings":null}`:                               "not a list",
		strings.Replace(good, `:1,`, `:"1",`, 1):          "cannot be a string",
		strings.Replace(good, `:1,`, `:0,`, 1):            "not a line of the diff",
		strings.Replace(good, `:1,`, `:1,"old":true,`, 1): "not a line of the diff",
		strings.Replace(good, "P1", "high", 1):            "not P0",
		strings.Replace(good, `"e"`, `" "`, 1):            "evidence",
	} {
		if _, err := readFindings(added([]string{"x"}), answer, 1); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", answer, err, want)
		}
	}
}

func FuzzAnswers(f *testing.F) {
	f.Add(`{"findings":[{"path":"f","line":1,"startLine":-3,"priority":"P1","title":"t","body":"b","evidence":"e"}]}`)
	f.Add(`{"duplicates":[[2,1],[]]} {"votes":[{"finding":1,"agree":true,"reason":"r"}]}`)
	f.Add(`{"duplicates":[[1,1],[7]],"votes":[{"finding":2}]}`)
	diff := added([]string{"x", "y"})
	f.Fuzz(func(t *testing.T, answer string) {
		for _, stage := range []wire.ReviewStage{wire.Inspecting, wire.Merging, wire.Voting} {
			r := &run{}
			r.nominate(make([]wire.Claim, 3), 1)
			if r.Stage = stage; stage == wire.Voting {
				r.merge([][]int{{1, 2, 3}})
			}
			take, err := r.task(diff).read(answer, 1)
			if err != nil {
				continue
			}
			take(r)
			merged := 0
			for _, finding := range r.All {
				merged += len(finding.From)
			}
			if stage != wire.Inspecting && merged != 3 {
				t.Fatalf("the merge lost a candidate: %+v", r.All)
			}
		}
	})
}
