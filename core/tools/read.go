package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"osmia/core/wire"
)

const (
	// A page of a log has at most so many bytes of one item, and of all of them.
	maxItem = 2000
	maxPage = 8000
)

type threadQuery struct {
	Query    string `json:"query,omitempty" doc:"Part of a title, project or section"`
	Archived bool   `json:"archived,omitempty"`
}

func listThreads(ctx context.Context, c call, in threadQuery) (string, error) {
	me, err := do(ctx, c, wire.GetCaller, wire.None{})
	if err != nil {
		return "", err
	}
	all, err := do(ctx, c, wire.GetOverview, wire.None{})
	if err != nil {
		return "", err
	}
	names := map[string]string{}
	var projects, sections, lines []string
	for _, p := range all.Projects {
		names[p.ID], projects = p.Name, append(projects, name(p.Name))
	}
	for _, s := range all.Sections {
		names[s.ID], sections = s.Name, append(sections, name(s.Name))
	}
	threads := slices.DeleteFunc(all.Threads, func(t wire.Thread) bool {
		words := strings.ToLower(t.Title + "\n" + names[t.Project] + "\n" + names[t.Section])
		return t.Archived != in.Archived || !strings.Contains(words, strings.ToLower(in.Query))
	})
	for _, t := range threads[:min(len(threads), maxRows)] {
		lines = append(lines, row(t.ID, name(t.Title), string(t.State), t.Conversations[0].Harness,
			flag(len(t.Conversations) > 1, fmt.Sprintf("%d tabs", len(t.Conversations))), labelled("project", names[t.Project]),
			flag(t.Worktree != nil, labelled("worktree", t.Branch)), labelled("section", names[t.Section]), flag(t.Pinned, "pinned"), flag(t.ID == me.Thread, "yours")))
	}
	if len(threads) == 0 {
		lines = append(lines, "No thread matches.")
	} else if len(threads) > maxRows {
		lines = append(lines, fmt.Sprintf("And %d older ones; narrow the query.", len(threads)-maxRows))
	}
	list := func(names []string) string { return clip(cmp.Or(strings.Join(names, ", "), "none"), maxItem) }
	return strings.Join(append(lines, "Projects: "+list(projects), "Sections: "+list(sections)), "\n"), nil
}

type logQuery struct {
	Thread string `json:"thread" doc:"Id or title"`
	Tab    string `json:"tab,omitempty" doc:"Number from 1"`
	Before int64  `json:"before,omitempty" doc:"Only items before this #"`
	Item   int64  `json:"item,omitempty" doc:"Only this #, in full"`
}

func readThread(ctx context.Context, c call, in logQuery) (string, error) {
	query := wire.LogQuery{Target: wire.Target{Thread: in.Thread, Tab: in.Tab}, Before: in.Before}
	if in.Item != 0 {
		query.Before, query.Limit = in.Item+1, 1
	}
	page, err := do(ctx, c, wire.ReadLog, query)
	switch {
	case err != nil:
		return "", err
	case in.Item == 0:
		return describePage(page), nil
	case len(page.Items) == 0 || page.Items[0].Seq != in.Item:
		return "", wire.Errorf(wire.NotFound, "that tab has no item #%d; use a number that read_thread showed", in.Item)
	}
	item := page.Items[0]
	if item.Tool != nil {
		item.Text += "\n" + item.Tool.Input + "\n" + item.Tool.Output
	}
	return describeItem(item, maxResult), nil
}

// describePage keeps the latest items that fit.
func describePage(page wire.LogPage) string {
	var lines []string
	size, oldest := 0, int64(0)
	for _, item := range slices.Backward(page.Items) {
		if item.Kind != wire.KindThinking && item.Parent == "" {
			line := describeItem(item, maxItem)
			if size += len(line); size > maxPage {
				page.More = true
				break
			}
			lines = append(lines, line)
		}
		oldest = item.Seq
	}
	if page.More {
		lines = append(lines, fmt.Sprintf("For earlier items, pass before: %d.", oldest))
	}
	slices.Reverse(lines)
	return cmp.Or(strings.Join(lines, "\n"), "Nothing has been said there yet.")
}

func describeItem(item wire.Item, limit int) string {
	label := []string{string(item.Kind), flag(item.Origin != "", "from "+string(item.Origin)), string(item.Outcome), string(item.Answer), flag(item.Tool != nil && item.Tool.Failed, "failed")}
	line := fmt.Sprintf("#%d %s", item.Seq, strings.Join(strings.Fields(strings.Join(label, " ")), " "))
	return clip(line+flag(item.Text != "", ": ")+inset(item.Text), limit)
}
