package codex

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"osmia/core/harness"
)

// screen serves the TUI. It shares the driver's connection, since the server
// tells a second client nothing of a thread that the TUI starts.
type screen struct {
	server *lineWriter
	token  string
	tui    atomic.Pointer[websocket.Conn]
	// greeting is the server's answer to initialize, which it gives only once.
	greeting atomic.Pointer[json.RawMessage]
}

// openScreen listens on loopback, because the TUI cannot reach a socket with a long path.
func openScreen(b *bridge) (*screen, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listening for Codex's terminal: %w", err)
	}
	s := &screen{server: &b.server, token: rand.Text()}
	go func() { _ = (&http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}).Serve(listener) }()
	b.driver.send(object{"method": methodListening, "params": object{"url": "ws://" + listener.Addr().String(), "token": s.token}})
	return s, nil
}

func (s *screen) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1 {
		http.Error(w, "This needs the terminal's token.", http.StatusUnauthorized)
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	for {
		_, data, err := conn.Read(r.Context())
		var e envelope
		if err != nil || json.Unmarshal(data, &e) != nil {
			return
		}
		switch e.Method {
		case "initialize":
			_ = conn.Write(r.Context(), websocket.MessageText, harness.WriteJSON(object{"id": e.ID, "result": s.greeting.Load()}).Line)
			s.tui.Store(conn)
		case "initialized":
		default:
			s.server.send(json.RawMessage(data))
		}
	}
}

func (s *screen) fromServer(e envelope, line []byte) {
	if strings.HasPrefix(string(e.ID), `"`+ownID+"initialize ") {
		var response struct{ Result json.RawMessage }
		_ = json.Unmarshal(line, &response)
		s.greeting.Store(&response.Result)
	}
	if conn := s.tui.Load(); conn != nil && !isOwn(e.ID) {
		_ = conn.Write(context.Background(), websocket.MessageText, bytes.TrimSpace(line))
	}
}
