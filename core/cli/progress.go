package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const (
	// quick is how long work may take before it is worth any progress.
	quick      = 300 * time.Millisecond
	frameTime  = 100 * time.Millisecond
	eraseLine  = "\r\x1b[K"
	spinFrames = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
)

// progress is a line on standard error that shows long work going on. Off a terminal it shows only notes.
type progress struct {
	screen  *screen
	stopped chan struct{}
	spinner sync.WaitGroup

	mu    sync.Mutex
	label string
	drawn bool
}

func (a *app) startProgress(label string) *progress {
	p := &progress{screen: a.err, label: label, stopped: make(chan struct{})}
	if p.screen.terminal {
		p.spinner.Go(p.spin)
	}
	return p
}

func (p *progress) spin() {
	began, frames := time.Now(), []rune(spinFrames)
	for frame, pause := 0, quick; ; frame, pause = frame+1, frameTime {
		select {
		case <-p.stopped:
			return
		case <-time.After(pause):
		}
		p.mu.Lock()
		line := fmt.Sprintf("%c %v  %s", frames[frame%len(frames)], time.Since(began).Round(time.Second), p.label)
		// A line that wrapped could not be erased.
		line = ansi.Truncate(line, max(p.screen.width()-1, narrowest), "…")
		p.screen.printf("%s%s", eraseLine, p.screen.paint(dim, line))
		p.drawn = true
		p.mu.Unlock()
	}
}

func (p *progress) set(label string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.label = oneLine(plain(label))
}

// print leaves text above the line.
func (p *progress) print(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		text, p.drawn = eraseLine+text, false
	}
	if text != "" {
		p.screen.printf("%s", text)
	}
}

func (p *progress) stop() {
	close(p.stopped)
	p.spinner.Wait()
	p.print("")
}
