package budget

import (
	"cmp"
	"context"
	"sync"

	"osmia/core/wire"
)

// DefaultCap is how many running agents make unattended work wait when the owner has set no cap.
const DefaultCap = 16

// Slots enforces the cap on agents running at once. It lives in memory, and a new
// daemon seats the turns that are running before it starts any other.
type Slots struct {
	// wake tells a conversation that its place in the line has come up. It must not block.
	wake func(id string)

	mu     sync.Mutex
	cap    int
	seated map[string]bool
	// lent counts the waits for other agents that each conversation is in. Meanwhile its seat is free.
	lent map[string]int
	line map[string]*claim
	// served is when each family last got a slot from the line, by the same count as a claim's arrival.
	served map[string]uint64
	count  uint64
}

// Claim asks for a slot.
type Claim struct {
	Conversation string
	// Family is shared by all that one thread or schedule has started. Families take turns.
	Family     string
	Unattended bool
	// Resuming marks a turn that gave up its slot while it waited. It goes first.
	Resuming bool
}

type claim struct {
	Claim
	arrived uint64
	granted func()
}

// Family names the origin of the work.
func (w Work) Family() string {
	return cmp.Or(w.Lineage.Schedule, cmp.Or(w.Lineage.Threads...), w.Thread)
}

// NewSlots seats the conversations that are running.
func NewSlots(agents int, running []string, wake func(id string)) *Slots {
	s := &Slots{wake: wake, cap: agents, seated: map[string]bool{}, lent: map[string]int{}, line: map[string]*claim{}, served: map[string]uint64{}}
	for _, id := range running {
		s.seated[id] = true
	}
	return s
}

// change applies f, and then gives out the slots that are free.
func (s *Slots) change(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
	for len(s.line) > 0 && s.running() < cmp.Or(s.cap, DefaultCap) {
		var next *claim
		for _, c := range s.line {
			if next == nil || s.precedes(c, next) {
				next = c
			}
		}
		s.grant(next)
	}
	if len(s.line) == 0 {
		clear(s.served)
	}
}

func (s *Slots) precedes(a, b *claim) bool {
	if a.Resuming != b.Resuming {
		return a.Resuming
	}
	// A family that has just been served goes behind all who were waiting then, and ahead of all who come later.
	return cmp.Or(cmp.Compare(max(s.served[a.Family], a.arrived), max(s.served[b.Family], b.arrived)), cmp.Compare(a.arrived, b.arrived)) < 0
}

func (s *Slots) grant(c *claim) {
	s.count++
	s.served[c.Family], s.seated[c.Conversation] = s.count, true
	delete(s.line, c.Conversation)
	c.granted()
}

func (s *Slots) queue(c Claim, granted func()) {
	if waiting := s.line[c.Conversation]; waiting != nil {
		waiting.Claim = c
		return
	}
	s.count++
	s.line[c.Conversation] = &claim{Claim: c, arrived: s.count, granted: granted}
}

func (s *Slots) running() int {
	running := len(s.seated)
	for id := range s.lent {
		if s.seated[id] {
			running--
		}
	}
	return running
}

// Take reports whether the conversation has a slot. If not, it is in the line, and is woken once it has one.
func (s *Slots) Take(c Claim) bool {
	id, asking := c.Conversation, true
	s.change(func() {
		if s.seated[id] || s.cap == 0 && !c.Unattended {
			s.seat(id)
			return
		}
		s.queue(c, func() {
			if !asking {
				s.wake(id)
			}
		})
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	asking = false
	return s.seated[id]
}

func (s *Slots) seat(id string) {
	if !s.seated[id] {
		s.seated[id] = true
		delete(s.line, id)
	}
}

// Seize counts a turn that is under way whether or not there is room.
func (s *Slots) Seize(id string) { s.change(func() { s.seat(id) }) }

// Leave gives up a conversation's slot, or its place in the line.
func (s *Slots) Leave(id string) {
	s.change(func() {
		if c := s.line[id]; c != nil && s.seated[id] {
			// It was waiting to end a loan, which no longer needs room.
			c.granted()
		}
		delete(s.seated, id)
		delete(s.line, id)
	})
}

// Lend frees a conversation's slot while its agent waits for another. The function that it
// returns ends the loan: once there is room, or at once if its context has ended.
func (s *Slots) Lend(id string) func(context.Context) {
	s.change(func() { s.lent[id]++ })
	return func(ctx context.Context) {
		room := make(chan struct{})
		repay := sync.OnceFunc(func() {
			if s.lent[id]--; s.lent[id] == 0 {
				delete(s.lent, id)
			}
			close(room)
		})
		var mine *claim
		s.change(func() {
			if ctx.Err() != nil || s.cap == 0 || !s.seated[id] || s.lent[id] > 1 {
				repay()
				return
			}
			s.queue(Claim{Conversation: id, Resuming: true}, repay)
			mine = s.line[id]
		})
		select {
		case <-room:
		case <-ctx.Done():
			s.change(func() {
				if repay(); s.line[id] == mine {
					delete(s.line, id)
				}
			})
		}
	}
}

// SetCap changes the cap. Turns that are running go on.
func (s *Slots) SetCap(agents int) {
	s.change(func() {
		s.cap = agents
		for _, c := range s.line {
			if agents == 0 && !c.Unattended {
				s.grant(c)
			}
		}
	})
}

// State describes the cap.
func (s *Slots) State() wire.Agents {
	s.mu.Lock()
	defer s.mu.Unlock()
	return wire.Agents{Cap: s.cap, Default: DefaultCap, Running: s.running(), Waiting: len(s.line)}
}
