package screen

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"osmia/core/holder"
)

const (
	// Enter follows a paste after a pause, or some programs take it as part of the paste.
	enterPause = 120 * time.Millisecond
	enterLimit = 2 * time.Second
	// stopQuiet leaves time to settle within the runner's patience for a stop.
	stopQuiet = 500 * time.Millisecond
)

type phase int

const (
	starting phase = iota
	resting
	// waiting holds a prompt until the screen is still and asks nothing.
	waiting
	pasting
	working
	stopping
)

// watcher tells a program's state from its screen. Its caller supplies the time.
type watcher struct {
	quiet   time.Duration
	report  func(sighting)
	press   func(keys string)
	display *display
	// lineLimit gives the longest line that would reach the program whole, or 0 for any.
	lineLimit func() int

	phase phase
	// before is the screen when it last came to rest, and now as it was last looked at.
	before, now picture
	// changed is when the screen or the keyboard last did something, and began when the paste did.
	changed, began time.Time
	// unseen marks output that has yet to be looked at, and still a screen that has been dealt with.
	unseen, still bool
	// redrawn means that what changed is no news: the terminal was resized.
	redrawn                  bool
	asking, answered, echoed bool
	prompt, pasted           string
	// told is the part of the reply that has been reported.
	told string
}

func newWatcher(quiet time.Duration, report func(sighting), press func(string)) *watcher {
	return &watcher{quiet: quiet, report: report, press: press, lineLimit: func() int { return 0 }, display: newDisplay(), changed: time.Now()}
}

// idle reports whether there is nothing to look for until more output or an order comes.
func (w *watcher) idle() bool { return w.still && !w.unseen }

func (w *watcher) write(output []byte, afresh bool) {
	if afresh {
		w.display.write([]byte(ansi.ResetInitialState))
	}
	w.display.write(output)
	w.unseen = true
}

func (w *watcher) resize(size holder.Size) {
	w.display.resize(size)
	w.unseen, w.redrawn = true, true
}

func (w *watcher) obey(o order, at time.Time) {
	switch w.still = false; {
	case !o.Interrupt:
		w.phase, w.prompt = waiting, o.Prompt
	case w.phase == waiting:
		w.phase = resting
		w.report(sighting{Saw: sawRest})
	case w.phase > waiting:
		w.press("\x03")
		w.confirm()
		w.phase, w.changed = stopping, at
	}
}

func (w *watcher) confirm() {
	if !w.echoed {
		w.echoed = true
		w.report(sighting{Saw: sawEcho})
		if strings.Contains(w.prompt, "\n") && !strings.HasPrefix(w.pasted, ansi.BracketedPasteStart) {
			w.report(sighting{Saw: sawNoPaste})
		}
	}
}

func (w *watcher) asks() bool { return !w.answered && w.now.asks() }

func (w *watcher) ask(asking bool) {
	if asking != w.asking {
		w.asking = asking
		w.report(sighting{Saw: map[bool]sight{true: sawQuestion, false: sawAnswer}[asking]})
	}
}

// catchUp goes by the text, since a program may redraw the same screen for ever.
func (w *watcher) catchUp(at time.Time) {
	if !w.unseen {
		return
	}
	last := w.now
	if w.now, w.unseen = w.display.picture(), false; w.now.row == last.row && slices.Equal(w.now.lines, last.lines) {
		w.redrawn = w.redrawn && !w.still
		return
	}
	w.changed, w.still = at, false
	// A bare Enter takes the default, and leaves the question on the screen as it was.
	w.answered = w.asking && w.now.cursorLine() == "" && w.now.row > last.row
	w.ask(w.asking && w.asks())
	if w.phase > waiting {
		w.confirm()
	}
	if w.phase > pasting && !w.now.full {
		// The cursor's line may be half written.
		above := w.now
		above.lines = above.lines[:min(above.row, len(above.lines))]
		w.tell(w.reply(above))
	}
}

func (w *watcher) tell(reply string) {
	if more, grew := strings.CutPrefix(reply, w.told); grew && more != "" {
		w.told = reply
		w.report(sighting{Saw: sawMore, Text: more})
	}
}

func (w *watcher) reply(p picture) string {
	text := strings.Trim(strings.Join(withoutEcho(p.since(w.before), w.pasted, w.before.cursorLine()), "\n"), "\n")
	if p.cut {
		return "(Only the end of the output was kept.)\n" + text
	}
	return text
}

// patience is how long the screen must be still to count as at rest.
func (w *watcher) patience() time.Duration {
	switch p := w.now; {
	case w.phase == pasting:
		return enterPause
	case w.phase == stopping:
		return min(w.quiet, stopQuiet)
	case w.asks(), p.prompting() && p.cursorLine() == w.before.cursorLine():
		return w.quiet / 5
	case w.phase == starting && len(p.lines) == 0:
		return w.quiet * 5
	case w.phase == working && w.before.prompting() && !p.full && p.cursorLine() == "":
		// It has a prompt of its own and has not come back to it, so it is likely at work in silence.
		return w.quiet * 30
	default:
		return w.quiet
	}
}

func (w *watcher) look(at time.Time) {
	w.catchUp(at)
	settled := at.Sub(w.changed) >= w.patience()
	switch {
	case w.phase == pasting && (settled || at.Sub(w.began) >= enterLimit):
		w.press("\r")
		w.phase, w.changed = working, at
	case !settled || w.still:
	case w.asks() && w.phase != stopping:
		if w.phase == working {
			w.tell(w.reply(w.now))
		}
		w.ask(true)
		w.still = true
	case w.phase == working && !w.echoed:
		w.still = true
	default:
		w.rest(at)
	}
}

func (w *watcher) rest(at time.Time) {
	switch reply := w.reply(w.now); {
	case w.phase == starting:
		w.report(sighting{Saw: sawReady})
	case w.phase > waiting:
		w.report(sighting{Saw: sawRest, Text: reply})
	case reply != "" && !w.redrawn && !w.now.full && w.now.row > w.before.row:
		w.report(sighting{Saw: sawAside, Text: reply})
	}
	w.before, w.redrawn, w.told, w.pasted = w.display.mark(), false, "", ""
	if w.now = w.before; w.phase != waiting {
		w.phase, w.still = resting, true
		w.ask(w.asks())
		return
	}
	keys := paste(w.prompt, w.display.brackets)
	if limit := w.lineLimit(); limit > 0 && len(keys) > limit {
		w.phase, w.still = resting, true
		w.report(sighting{Saw: sawTooLong, Limit: limit})
		return
	}
	w.pasted = keys
	w.press(w.pasted)
	w.phase, w.echoed, w.changed, w.began = pasting, false, at, at
}

// finish reports the last of the screen with the program's end.
func (w *watcher) finish(end sighting) {
	w.catchUp(time.Now())
	end.Text = w.reply(w.now)
	w.report(end)
}
