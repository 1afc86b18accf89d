package codex

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"

	"osmia/core/platform"
)

type hookAnswer struct {
	ID     string
	Result struct {
		Allowed bool
		Denial  string
	}
}

// runHook is the PreToolUse hook. Any error blocks the call, and is what the model is told.
func runHook(socket string) error {
	var answer hookAnswer
	conn, err := platform.Dial(context.Background(), socket)
	if err == nil {
		defer func() { _ = conn.Close() }()
		_, err = io.Copy(conn, os.Stdin)
	}
	if err == nil {
		err = json.NewDecoder(conn).Decode(&answer)
	}
	if err != nil {
		return fmt.Errorf("this call could not be put to Osmia: %w", err)
	}
	if !answer.Result.Allowed {
		return errors.New(cmp.Or(answer.Result.Denial, "Osmia denied this."))
	}
	return nil
}

// hooks holds the connections of the hooks that await the driver's answer, by request id.
type hooks struct{ waiting sync.Map }

func (h *hooks) serve(listener net.Listener, driver *lineWriter) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go h.relay(conn, driver)
	}
}

func (h *hooks) relay(conn net.Conn, driver *lineWriter) {
	defer func() { _ = conn.Close() }()
	var input json.RawMessage
	if json.NewDecoder(conn).Decode(&input) != nil {
		return
	}
	id := "hook " + rand.Text()
	h.waiting.Store(id, conn)
	driver.send(object{"id": id, "method": methodHook, "params": input})
	// The hook hangs up once it is answered, or when Codex ends it.
	_, _ = io.Copy(io.Discard, conn)
	if _, unanswered := h.waiting.LoadAndDelete(id); unanswered {
		driver.send(object{"method": "serverRequest/resolved", "params": object{"requestId": id}})
	}
}

// answer reports whether line was meant for a hook.
func (h *hooks) answer(line []byte) bool {
	var answer hookAnswer
	if json.Unmarshal(line, &answer) != nil || !answer.Result.Allowed && answer.Result.Denial == "" {
		return false
	}
	if conn, ok := h.waiting.LoadAndDelete(answer.ID); ok {
		_, _ = conn.(net.Conn).Write(line)
	}
	return true
}
