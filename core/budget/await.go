package budget

import "context"

// Await is Take for a job, which has no runner to wake. The caller leaves afterwards, even if its context ended first.
func (s *Slots) Await(ctx context.Context, c Claim) error {
	seated := make(chan struct{})
	s.change(func() {
		s.queue(c, func() { close(seated) })
		if s.cap == 0 && !c.Unattended {
			s.grant(s.line[c.Conversation])
		}
	})
	select {
	case <-seated:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
