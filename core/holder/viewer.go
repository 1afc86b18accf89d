package holder

import (
	"encoding/binary"
	"encoding/json"
	"slices"
	"time"
)

// Window and lead together are how much old output follows a Ctrl-C.
const (
	// window is how far a viewer is sent ahead of what it has acknowledged.
	window = 512 << 10
	// lead is how far the program may write ahead of what a viewer was sent.
	lead      = 128 << 10
	maxOutput = 128 << 10
	maxAsides = 1024
)

// A PTY yields a few kilobytes at a time. After that much, more is likely on its way, and
// a pause gathers it into one message. An echo is small, and never waits.
const (
	floodSize  = 512
	floodPause = time.Millisecond
)

// How long a viewer that takes nothing may hold the program up, with and without another waiting.
const (
	patienceShared = 2 * time.Second
	patienceAlone  = 30 * time.Second
)

// viewer is one client that follows a terminal's output.
type viewer struct {
	ViewOptions
	wake        signal
	sent, acked int64
	// told is the size that it knows the output to be written for.
	told Size
	// asides are for this viewer alone, and not in the tail.
	asides []aside
	// stalled means that the program no longer waits for it, until it catches up.
	stalled bool
	left    bool
}

type aside struct {
	offset int64
	data   []byte
}

func (t *terminal) serveViewer(conn *framed, options ViewOptions) {
	v := &viewer{ViewOptions: options, wake: newSignal(), sent: options.From, acked: options.From}
	t.join(v)
	defer t.leave(v)
	go t.feed(conn, v)
	for {
		kind, payload, err := conn.receive(nil)
		if err != nil {
			return
		}
		if err := t.obey(v, kind, payload); err != nil {
			_ = conn.acknowledge(err)
		}
	}
}

func (t *terminal) join(v *viewer) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.viewers = append(t.viewers, v)
	if !t.resize(v.Size) && !t.holds(v.sent) && t.tail.FullScreen() && !v.Passive {
		t.nudge()
	}
}

func (t *terminal) leave(v *viewer) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.viewers = slices.DeleteFunc(t.viewers, func(other *viewer) bool { return other == v })
	v.left = true
	v.wake.raise()
	t.moved.raise()
	t.takeBackAsides(v)
	if next := t.foremost(); next != nil {
		t.resize(next.Size)
	}
}

func (t *terminal) obey(v *viewer, kind frameKind, payload []byte) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch {
	case kind == frameShown && len(payload) == 8:
		v.acked = max(v.acked, min(v.sent, int64(binary.BigEndian.Uint64(payload))))
		v.wake.raise()
	case kind == frameResize && json.Unmarshal(payload, &v.Size) == nil:
		t.bringForward(v)
	case kind == frameKeys:
		if keys := t.tail.WithoutStaleReports(payload); len(keys) > 0 {
			t.bringForward(v)
			return t.typed.add(keys)
		}
	}
	return nil
}

// bringForward makes v the viewer whose size counts and who answers queries.
func (t *terminal) bringForward(v *viewer) {
	t.viewers = append(slices.DeleteFunc(t.viewers, func(other *viewer) bool { return other == v }), v)
	t.resize(v.Size)
}

func (t *terminal) foremost() *viewer {
	for _, v := range slices.Backward(t.viewers) {
		if !v.Passive && !v.stalled {
			return v
		}
	}
	return nil
}

// passOn gives a query to exactly one who can answer it.
func (t *terminal) passOn(sequence []byte) {
	if v := t.foremost(); v != nil && len(v.asides) < maxAsides {
		v.asides = append(v.asides, aside{t.tail.End(), slices.Clone(sequence)})
		v.wake.raise()
	} else {
		t.answer(sequence)
	}
}

func (t *terminal) takeBackAsides(v *viewer) {
	for _, unsent := range v.asides {
		t.passOn(unsent.data)
	}
	v.asides = nil
}

func (t *terminal) holds(offset int64) bool {
	return t.tail.Start() <= offset && offset <= t.tail.End()
}

func (t *terminal) feed(conn *framed, v *viewer) {
	var buffer []byte
	for {
		kind, payload, ok := t.next(v, buffer[:0])
		if !ok {
			return
		}
		if kind == 0 {
			<-v.wake
			continue
		}
		if conn.send(kind, payload) != nil || kind == frameExit {
			return
		}
		buffer = payload
		if len(payload) > floodSize && len(payload) < maxOutput/2 {
			time.Sleep(floodPause)
		}
	}
}

// next builds the viewer's next frame in buffer. Its kind is 0 if there is nothing to send yet.
func (t *terminal) next(v *viewer, buffer []byte) (kind frameKind, payload []byte, ok bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if v.left {
		return 0, nil, false
	}
	if !t.holds(v.sent) {
		v.sent, v.acked = t.tail.Start(), t.tail.Start()
		return frameReplay, append(binary.BigEndian.AppendUint64(buffer, uint64(v.sent)), t.tail.Preamble()...), true
	}
	size, until := t.tail.SizeAt(v.sent)
	if size != v.told {
		v.told = size
		payload, _ = json.Marshal(size)
		return frameResize, payload, true
	}
	to := min(until, v.acked+window, v.sent+maxOutput)
	var extra []byte
	if len(v.asides) > 0 && v.asides[0].offset <= to {
		to, extra = max(v.sent, v.asides[0].offset), v.asides[0].data
		v.asides = v.asides[1:]
	}
	if to > v.sent || extra != nil {
		payload = t.tail.Append(binary.BigEndian.AppendUint64(buffer, uint64(to)), v.sent, to)
		v.sent = to
		v.stalled = v.stalled && t.behind(v)
		t.moved.raise()
		return frameOutput, append(payload, extra...), true
	}
	if t.exit != nil && v.sent == t.tail.End() {
		payload, _ = json.Marshal(t.exit)
		return frameExit, payload, true
	}
	return 0, nil, true
}

func (t *terminal) wakeViewers() {
	for _, v := range t.viewers {
		v.wake.raise()
	}
}

func (t *terminal) behind(v *viewer) bool { return t.tail.End()-v.sent > lead }

// awaitViewers is the flow control: the program goes no faster than its slowest viewer.
// It lets go of the mutex while it waits.
func (t *terminal) awaitViewers() {
	holdsUp := func(v *viewer) bool { return !v.stalled && t.behind(v) }
	keepsUp := func(v *viewer) bool { return !t.behind(v) }
	for began := time.Now(); slices.ContainsFunc(t.viewers, holdsUp); {
		patience := patienceAlone
		if slices.ContainsFunc(t.viewers, keepsUp) {
			patience = patienceShared
		}
		if patience -= time.Since(began); patience <= 0 {
			t.stopWaiting()
			return
		}
		t.mutex.Unlock()
		select {
		case <-t.moved:
		case <-time.After(patience):
		}
		t.mutex.Lock()
	}
}

func (t *terminal) stopWaiting() {
	for _, v := range t.viewers {
		if v.stalled = t.behind(v); v.stalled {
			t.takeBackAsides(v)
		}
	}
}
