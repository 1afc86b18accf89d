package claude

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"osmia/core/platform"
)

// The hooks that the bridge answers by itself.
const (
	sessionStart = "SessionStart"
	beforePrompt = "UserPromptSubmit"
)

// callHook is the command that the TUI runs. It fails unless it has a whole answer.
func callHook(socket string, input io.Reader, output io.Writer) error {
	var answer json.RawMessage
	conn, err := platform.Dial(context.Background(), socket)
	if err == nil {
		defer func() { _ = conn.Close() }()
		if _, err = io.Copy(conn, input); err == nil {
			err = json.NewDecoder(conn).Decode(&answer)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot reach Osmia's gate (%w); switch to Chat and back to Terminal", err)
	}
	_, err = output.Write(answer)
	return err
}

// hookCall is a hook command that waits for its answer.
type hookCall struct {
	hookInput
	id      string
	raw     json.RawMessage
	conn    net.Conn
	came    time.Time
	relayed bool
	// gone is closed when the connection ends.
	gone chan struct{}
}

func acceptHooks(ctx context.Context, listener net.Listener, calls chan<- *hookCall) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer func() { _ = conn.Close() }()
			call := &hookCall{id: rand.Text(), conn: conn, came: time.Now(), gone: make(chan struct{})}
			if json.NewDecoder(conn).Decode(&call.raw) != nil || !decode(call.raw, &call.hookInput) {
				return
			}
			select {
			case calls <- call:
				_, _ = io.Copy(io.Discard, conn)
				close(call.gone)
			case <-ctx.Done():
			}
		}()
	}
}

func (c *hookCall) reply(answer []byte) {
	_, _ = c.conn.Write(answer)
	_ = c.conn.Close()
}

func (b *bridge) hooked(call *hookCall) {
	if call.Session != b.session {
		b.poll()
		b.session = call.Session
	}
	b.transcripts.main = call.Transcript
	switch {
	case call.Event == beforeCall || call.Event == beforeAsk:
		b.calls = append(b.calls, call)
		b.poll()
	case strings.HasPrefix(call.Prompt, taskNote) && slices.Contains(b.stopped, tagged(call.Prompt, "task-id")):
		call.reply([]byte(encode(object{"decision": "block", "reason": "This command ended with the turn that you stopped."})))
	default:
		call.reply([]byte("{}"))
	}
}

// relay passes calls on once their prompt has been, so that each is judged in its own turn.
func (b *bridge) relay() {
	b.withdraw(func(call *hookCall) bool {
		select {
		case <-call.gone:
			return true
		default:
			return false
		}
	})
	for _, call := range b.calls {
		if !call.relayed && (b.transcripts.seen[call.PromptID] || time.Since(call.came) > writeLag) {
			call.relayed = true
			emit(object{"type": "control_request", "request_id": call.id, "request": object{"subtype": "hook_callback", "input": call.raw}})
		}
	}
}

func (b *bridge) answer(id string, answer []byte) {
	if at := slices.IndexFunc(b.calls, func(call *hookCall) bool { return call.id == id }); at >= 0 {
		b.calls[at].reply(answer)
		b.calls = slices.Delete(b.calls, at, at+1)
	}
}

// withdraw drops the calls that the TUI no longer waits for, as when the owner has answered its own dialog.
func (b *bridge) withdraw(moot func(*hookCall) bool) {
	b.calls = slices.DeleteFunc(b.calls, func(call *hookCall) bool {
		if !moot(call) {
			return false
		}
		call.reply([]byte("{}"))
		emit(object{"type": "control_cancel_request", "request_id": call.id})
		return true
	})
}
