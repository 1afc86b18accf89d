package trigger

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// slack allows for a file's clock being coarse, and for a call being logged a little late.
	slack = 300 * time.Millisecond
	// aftermath is how long after a run something that it left behind is suspected of writing.
	aftermath = 5 * time.Second
	// maxEchoes is how many runs in a row may be started by what changed during the one before.
	maxEchoes = 3
)

// span is a time in which a run could write: any file, or else those that naming mentions.
type span struct {
	from, until time.Time
	naming      string
}

func (s span) covers(c change) bool {
	return c.time.After(s.from.Add(-slack)) && c.time.Before(s.until.Add(slack)) && (s.naming == "" || mentions(s.naming, c.Path))
}

// mentions reports whether a call's summary has a file's name at the end of a path.
func mentions(summary, file string) bool {
	text, name := " "+strings.NewReplacer("/", " ", ",", " ").Replace(nameOf(summary))+" ", strings.ReplaceAll(path.Base(file), ",", " ")
	return strings.Contains(text, " "+name+" ")
}

func covered(spans []span, c change) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.covers(c) })
}

// attribute tells the changes that the schedule's own runs made from the rest. What a run leaves in
// the background looks like someone else's work, so echoes are counted, and the count ends a loop.
func (w *watch) attribute(ctx context.Context, changes []change, echoes int64) (own, others []change, _ int64, _ error) {
	if len(changes) == 0 {
		return nil, nil, echoes, nil
	}
	first := slices.MinFunc(changes, func(a, b change) int { return a.time.Compare(b.time) })
	runs, err := w.store.RunsEndedSince(ctx, w.schedule, first.time.Add(-aftermath-slack).UnixMilli())
	if err != nil {
		return nil, nil, 0, err
	}
	var writing, suspect []span
	for _, run := range runs {
		spans, err := w.spansOf(ctx, run)
		if err != nil {
			return nil, nil, 0, err
		}
		if writing = append(writing, spans...); len(spans) > 0 {
			suspect = append(suspect, span{from: time.UnixMilli(run.Started), until: time.UnixMilli(run.Ended).Add(aftermath)})
		}
	}
	for _, c := range changes {
		if covered(writing, c) {
			own = append(own, c)
		} else {
			others = append(others, c)
		}
	}
	switch {
	case len(others) == 0:
		return own, nil, echoes, nil
	case slices.ContainsFunc(others, func(c change) bool { return !covered(suspect, c) }):
		return own, others, 0, nil
	case echoes >= maxEchoes:
		return changes, nil, 0, nil
	}
	return own, others, echoes + 1, nil
}

// spansOf reads from a run's log when it could have written to the folder.
func (w *watch) spansOf(ctx context.Context, run store.RunsEndedSinceRow) ([]span, error) {
	whole := span{from: time.UnixMilli(run.Started), until: time.UnixMilli(run.Ended)}
	tab, err := w.store.GetConversation(ctx, run.Conversation.String)
	if err != nil {
		return []span{whole}, ignoreMissing(err)
	}
	near := slices.ContainsFunc(tab.Thread.Folders, func(folder string) bool {
		return within(w.last.root, resolved(folder)) || within(resolved(folder), w.last.root)
	})
	if kind, _ := w.engine.Harnesses().Find(tab.Conversation.Harness); kind.OnScreen {
		return []span{whole}, nil
	}
	items, err := w.store.DeedsOfPrompt(ctx, tab.Conversation.ID, run.Prompt)
	var spans []span
	approved := map[string]time.Time{}
	for _, item := range items {
		at, detail := time.UnixMilli(item.Time), store.Decode[wire.Detail](item.Detail)
		s, writes := span{from: at, until: whole.until}, false
		switch {
		case item.Kind == wire.KindApproval:
			approved[item.Text] = at
		case item.Kind == wire.KindTurn:
			writes = run.CheckCommand != "" && w.reaches(near, run.CheckCommand)
		case detail.Tool != nil:
			if s.naming, writes = w.writtenBy(near, item.Text, *detail.Tool); !detail.Partial {
				s.until = at.Add(time.Duration(detail.Millis) * time.Millisecond)
			}
			// A call does nothing while it waits for the owner.
			if answered := approved[item.Text]; answered.After(at) {
				s.from = answered
			}
		}
		// What was done while the daemon was away is logged with the time of its return.
		if whole.from.Before(w.booted) && whole.until.After(w.booted) {
			s.from, s.until = whole.from, whole.until
		}
		if writes {
			spans = append(spans, s)
		}
	}
	return spans, err
}

// writtenBy reports whether a call could write to the folder, and gives its summary if that names every file.
func (w *watch) writtenBy(near bool, summary string, tool wire.Tool) (naming string, writes bool) {
	switch tool.Kind {
	case wire.ToolRead, wire.ToolFetch, wire.ToolAgent:
		return "", false
	case wire.ToolEdit:
		if strings.ContainsAny(summary, "./") && !strings.HasSuffix(summary, "…") && !strings.HasSuffix(summary, " more files") {
			naming = summary
		}
		return naming, w.reaches(near, summary)
	default:
		return "", w.reaches(near, tool.Input)
	}
}

// reaches reports whether work in the run's thread touches the folder. From elsewhere, such as a worktree, it must name it.
func (w *watch) reaches(near bool, text string) bool {
	return near || strings.Contains(text, filepath.Base(w.trigger.Folder)) || strings.Contains(text, filepath.Base(w.last.root))
}
