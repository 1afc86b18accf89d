package conversation_test

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestExportFindAndHistory(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeFull)
	thread.Ask("!say =SUM(A1)", "!run echo '```' İstanbul ÉCOLE")
	long := "!say " + strings.Repeat("x", 600<<10)
	for _, text := range []string{long, "!say again", long, "!say last", "!say again"} {
		thread.Ask(text)
	}
	export := func(format wire.Format) (text string) {
		for query, pieces := (wire.ExportQuery{Target: thread.Target, Format: format}), 1; ; pieces++ {
			piece := testbed.Call(bed, wire.ExportLog, query)
			if text, query.After = text+piece.Text, piece.Next; piece.Next == 0 {
				expect(t, "several pieces", pieces > 1, true)
				mentions(t, piece.Name, "a-thread.")
				return text
			}
		}
	}
	var items []wire.Item
	expect(t, "reading JSON", json.Unmarshal([]byte(export(wire.JSON)), &items), nil)
	expect(t, "JSON", kinds(items), kinds(thread.Log()))
	rows, err := csv.NewReader(strings.NewReader(export(wire.CSV))).ReadAll()
	expect(t, "reading CSV", err, nil)
	expect(t, "rows", len(rows), len(items)+1)
	expect(t, "a formula", rows[2][5], "'=SUM(A1)")
	mentions(t, export(wire.Markdown)[:1000], "# A thread\n", "\n````\n``` İstanbul ÉCOLE\n````\n")

	found := testbed.Call(bed, wire.FindInLog, wire.LogSearch{Target: thread.Target, Text: "école"})
	expect(t, "matches", len(found), 2)
	expect(t, "excerpt", found[1].Excerpt, "echo '```' İstanbul ÉCOLE")
	expect(t, "no wildcards", len(testbed.Call(bed, wire.FindInLog, wire.LogSearch{Target: thread.Target, Text: "%"})), 0)

	prompts := testbed.Call(bed, wire.ListHistory, wire.None{})
	expect(t, "prompts", len(prompts), 3)
	expect(t, "the newest", prompts[0]+prompts[1], "!say again!say last")
}
