package store

import "sync"

// Signal wakes any number of waiters and never waits for one. Take Next before
// reading the state that it announces, and no change is missed.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next is closed by the next Fire.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

// Fire wakes the waiters.
func (s *Signal) Fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}
