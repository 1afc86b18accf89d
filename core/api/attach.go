package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"osmia/core/holder"
	"osmia/core/terminal"
	"osmia/core/wire"
)

// attach relays between a client and a terminal's holder, which does the flow control. wire.Attach has the protocol.
func (s *server) attach(w http.ResponseWriter, r *http.Request) {
	in, err := parseAttach(r.URL.Query())
	if err != nil {
		s.refuse(w, r, err)
		return
	}
	view, err := s.Terminals.View(r.Context(), r.PathValue("id"), in)
	if err != nil {
		s.refuse(w, r, err)
		return
	}
	defer func() { _ = view.Close() }()
	conn, err := accept(w, r)
	if err != nil {
		return
	}
	conn.SetReadLimit(wire.MaxInput)

	// Closing the socket ends both directions, so no message pays for watching a context.
	// The client goes first, since hanging up on it could lose output that it has yet to read.
	ctx := context.WithoutCancel(r.Context())
	defer context.AfterFunc(r.Context(), func() { _ = conn.CloseNow() })()
	relayed := make(chan struct{})
	go func() {
		defer close(relayed)
		relayOutput(ctx, conn, view)
	}()
	relayInput(ctx, conn, view)
	_, _ = conn.CloseNow(), view.Close()
	<-relayed
}

func parseAttach(query url.Values) (in wire.Attach, err error) {
	var bad [4]error
	in.From, bad[0] = strconv.ParseInt(cmp.Or(query.Get("from"), "-1"), 10, 64)
	in.Cols, bad[1] = strconv.Atoi(cmp.Or(query.Get("cols"), "0"))
	in.Rows, bad[2] = strconv.Atoi(cmp.Or(query.Get("rows"), "0"))
	in.Passive, bad[3] = strconv.ParseBool(cmp.Or(query.Get("passive"), "false"))
	if errors.Join(bad[:]...) != nil {
		err = wire.Errorf(wire.Invalid, "from, cols and rows must be whole numbers, and passive true or false; correct them and try again")
	}
	return in, err
}

func relayOutput(ctx context.Context, conn *websocket.Conn, view *holder.View) {
	for {
		update, err := view.Next()
		switch {
		case err != nil:
			_ = wsjson.Write(ctx, conn, wire.Control{Type: wire.ControlClosed})
			return
		case update.Exit != nil:
			_ = wsjson.Write(ctx, conn, wire.Control{Type: wire.ControlExit, Exit: &update.Exit.Code})
			return
		case update.Refused != nil:
			err = wsjson.Write(ctx, conn, wire.Control{Type: wire.ControlRefused, Message: update.Refused.Error()})
		case update.Size != nil:
			err = wsjson.Write(ctx, conn, wire.Control{Type: wire.ControlSize, Cols: update.Size.Cols, Rows: update.Size.Rows})
		case update.Replay:
			err = wsjson.Write(ctx, conn, wire.Control{Type: wire.ControlReplay})
		}
		if err == nil && update.Output != nil {
			err = conn.Write(ctx, websocket.MessageBinary, update.Output)
		}
		if err != nil {
			return
		}
	}
}

// relayInput leaves it to relayOutput to notice that the holder is gone.
func relayInput(ctx context.Context, conn *websocket.Conn, view *holder.View) {
	var message bytes.Buffer
	for {
		kind, reader, err := conn.Reader(ctx)
		if err != nil {
			return
		}
		message.Reset()
		if _, err := message.ReadFrom(reader); err != nil {
			return
		}
		var control wire.Control
		switch {
		case kind == websocket.MessageBinary:
			_ = view.Type(message.Bytes())
		case json.Unmarshal(message.Bytes(), &control) != nil:
			_ = conn.Close(websocket.StatusInvalidFramePayloadData, "a text message must be JSON; send input as binary")
			return
		case control.Type == wire.ControlShown:
			_ = view.Shown(control.Offset)
		case control.Type == wire.ControlResize:
			_ = view.Resize(terminal.Size(control.Cols, control.Rows))
		}
	}
}
