package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/coder/websocket"

	"osmia/core/wire"
)

const resizeLimit = 10 * time.Second

// openAgent switches a conversation to its harness's TUI, and returns the terminal that runs it.
func (a *app) openAgent(ctx context.Context, target wire.Target) (wire.Terminal, error) {
	progress := a.startProgress("Opening")
	tab, err := persist(ctx, a, wire.ShowView, wire.ViewChange{Target: target, View: wire.ViewTerminal})
	progress.stop()
	if err != nil {
		return wire.Terminal{}, err
	}
	terminals, err := persist(ctx, a, wire.ListTerminals, wire.TerminalFilter{Thread: target.Thread})
	if err != nil {
		return wire.Terminal{}, err
	}
	if at := slices.IndexFunc(terminals, func(t wire.Terminal) bool { return t.ID == tab.Terminal }); at >= 0 {
		return terminals[at], nil
	}
	return wire.Terminal{}, errors.New("the terminal closed as it opened; see why with `osmia log`")
}

// resize attaches for just long enough to give a terminal a size.
func (a *app) resize(ctx context.Context, id string, cols, rows int) error {
	ctx, cancel := context.WithTimeout(ctx, resizeLimit)
	defer cancel()
	conn, err := a.client.WebSocket(ctx, wire.Attach{From: -1, Cols: cols, Rows: rows, Passive: true}.Path(id))
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	for {
		kind, message, err := conn.Read(ctx)
		if err != nil {
			return fmt.Errorf("terminal %s is open, but did not take that size (%w); attach to it instead", id, err)
		}
		var control wire.Control
		if kind == websocket.MessageText && json.Unmarshal(message, &control) == nil && control.Cols == cols && control.Rows == rows {
			return nil
		}
	}
}
