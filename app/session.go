package main

import (
	"context"
	"sync"

	"osmia/core/client"
	"osmia/core/wire"
)

// session signs the page in. The window may use the Unix socket; its page needs a token.
type session struct {
	daemon *client.Client

	mu    sync.Mutex
	token string
}

// connect starts the daemon the first time, because the owner has just opened
// the app. After that it revives one that crashed, but never undoes a clean stop.
func (s *session) connect(ctx context.Context) (wire.Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.token == "" {
		return s.signIn(ctx)
	}
	status, err := client.Persist(ctx, s.daemon, wire.GetStatus, wire.None{})
	if err != nil {
		return wire.Session{}, err
	}
	return wire.Session{Token: s.token, URL: status.URL}, nil
}

func (s *session) signIn(ctx context.Context) (wire.Session, error) {
	if err := s.daemon.Start(ctx, client.StartOptions{}); err != nil {
		return wire.Session{}, err
	}
	ticket, err := client.Persist(ctx, s.daemon, wire.IssueTicket, wire.None{})
	if err != nil {
		return wire.Session{}, err
	}
	signedIn, err := client.Call(ctx, s.daemon, wire.RedeemTicket, wire.Redemption{Ticket: ticket.Ticket})
	s.token = signedIn.Token
	return signedIn, err
}
