package wire

import (
	"net/url"
	"strconv"
)

// Attach is the query of a terminal's WebSocket, GET /api/terminals/{id}/attach.
//
// A binary message from the daemon is an offset of OffsetSize bytes, big-endian, then
// output. The offset says where the client stands once it has shown that output. A binary
// message from the client is input. A text message, either way, is a Control.
// The client closes the socket after ControlExit or ControlClosed.
type Attach struct {
	// From is the last offset received on an earlier connection. Below zero, or absent, it asks for a replay.
	From int64
	// Cols and Rows are the client's size, or zero if it has none.
	Cols, Rows int
	// Passive marks a client that is no terminal, and so cannot answer a program's queries.
	Passive bool
}

// Path is the WebSocket's path and query.
func (a Attach) Path(terminal string) string {
	query := url.Values{
		"from":    {strconv.FormatInt(a.From, 10)},
		"cols":    {strconv.Itoa(a.Cols)},
		"rows":    {strconv.Itoa(a.Rows)},
		"passive": {strconv.FormatBool(a.Passive)},
	}
	return "/api/terminals/" + url.PathEscape(terminal) + "/attach?" + query.Encode()
}

const (
	// OffsetSize is the length of the offset that begins each message of output.
	OffsetSize = 8
	// ShownEvery is how much output a client may show before it says so. The daemon sends only a few times that ahead.
	ShownEvery = 128 << 10
	// MaxInput is the longest message of input.
	MaxInput = 64 << 10
	// MaxCells is the most columns, and the most rows, that a terminal has.
	MaxCells = 1000
)

// ControlType is what a Control says.
type ControlType string

// A client sends the first two, and the daemon the rest.
const (
	// ControlShown acknowledges the output up to Offset.
	ControlShown ControlType = "shown"
	// ControlResize gives the client's Cols and Rows.
	ControlResize ControlType = "resize"
	// ControlReplay means that the output which follows is for a fresh terminal.
	ControlReplay ControlType = "replay"
	// ControlSize gives the Cols and Rows that the output which follows was written for.
	ControlSize ControlType = "size"
	// ControlRefused means that some input was not taken, for the reason in Message.
	ControlRefused ControlType = "refused"
	// ControlExit follows the last output, with the program's status in Exit.
	ControlExit ControlType = "exit"
	// ControlClosed means that the terminal is no more. After any other end, a client connects again.
	ControlClosed ControlType = "closed"
)

// Control is a message about a terminal's stream.
type Control struct {
	Type    ControlType `json:"type"`
	Offset  int64       `json:"offset,omitempty"`
	Cols    int         `json:"cols,omitempty"`
	Rows    int         `json:"rows,omitempty"`
	Exit    *int        `json:"exit,omitempty"`
	Message string      `json:"message,omitempty"`
}
