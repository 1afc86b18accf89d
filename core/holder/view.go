package holder

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"

	"osmia/core/platform"
)

// ViewOptions say how to follow a terminal.
type ViewOptions struct {
	// From is the offset to go on from. One that the tail does not hold, such as -1, gets a replay.
	From int64 `json:"from"`
	// Size, unless zero, becomes the terminal's whenever this viewer is the last to have acted.
	Size Size `json:"size"`
	// Passive marks a viewer that is no terminal, and so cannot answer a query.
	Passive bool `json:"passive"`
}

// Update is the next thing that a viewer should know.
type Update struct {
	// Replay means that the viewer must go back to a fresh terminal before it shows Output.
	Replay bool
	// Output is the offset that it ends at, in eight bytes, then what to show. The next Update overwrites it.
	Output []byte
	// Size is what the output that follows was written for.
	Size *Size
	// Refused is why some input was not taken.
	Refused error
	// Exit follows the last output of a program that has ended.
	Exit *Exit
}

// View is the daemon's end of one viewer of a terminal. One goroutine calls Next; any may call the rest.
type View struct {
	conn   *framed
	buffer []byte
}

// OpenView follows the terminal whose holder has that folder.
func OpenView(ctx context.Context, dir string, options ViewOptions) (*View, error) {
	conn, err := dial(ctx, dir)
	if err != nil {
		return nil, err
	}
	if conn.sendJSON(frameView, options) != nil {
		_ = conn.Close()
		return nil, ErrGone
	}
	return &View{conn: conn}, nil
}

// Next waits for an update. It fails once the holder is gone or the view is closed.
func (v *View) Next() (update Update, err error) {
	for {
		kind, payload, err := v.conn.receive(v.buffer)
		if err != nil {
			return update, ErrGone
		}
		v.buffer = payload
		switch kind {
		case frameOutput, frameReplay:
			return Update{Replay: kind == frameReplay, Output: payload}, nil
		case frameResize:
			err := json.Unmarshal(payload, &update.Size)
			return update, err
		case frameAck:
			return Update{Refused: refusal(payload)}, nil
		case frameExit:
			err := json.Unmarshal(payload, &update.Exit)
			return update, err
		}
	}
}

// Type sends keys to the program.
func (v *View) Type(keys []byte) error { return v.conn.send(frameKeys, keys) }

// Resize sets this viewer's size.
func (v *View) Resize(size Size) error { return v.conn.sendJSON(frameResize, size) }

// Shown acknowledges the output up to an offset, which makes room for more.
func (v *View) Shown(offset int64) error {
	return v.conn.send(frameShown, binary.BigEndian.AppendUint64(nil, uint64(offset)))
}

// Close stops following. The program goes on.
func (v *View) Close() error { return v.conn.Close() }

// Type sends keys to a terminal's program.
func Type(ctx context.Context, dir string, keys []byte) error {
	return request(ctx, dir, frameKeys, keys, func(ack []byte) (bool, error) { return false, refusal(ack) })
}

// Screen is what a terminal shows, as text.
func Screen(ctx context.Context, dir string) (text string, err error) {
	err = request(ctx, dir, frameScreen, nil, func(reply []byte) (bool, error) {
		text = string(reply)
		return false, nil
	})
	return text, err
}

// Watch calls exited once a terminal's program has ended, and returns ErrGone when its holder has too.
func Watch(ctx context.Context, dir string, exited func(Exit)) error {
	return request(ctx, dir, frameExit, nil, func(reply []byte) (bool, error) {
		var exit Exit
		err := json.Unmarshal(reply, &exit)
		if err == nil {
			exited(exit)
		}
		return true, err
	})
}

// request sends one frame on a connection of its own, and passes the replies to handle while that wants more.
func request(ctx context.Context, dir string, kind frameKind, payload []byte, handle func([]byte) (more bool, err error)) error {
	conn, err := dial(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	for lost := conn.send(kind, payload); lost == nil; {
		if _, payload, lost = conn.receive(nil); lost == nil {
			if more, err := handle(payload); !more || err != nil {
				return err
			}
		}
	}
	return cmp.Or(ctx.Err(), ErrGone)
}

// LineLimit is the longest line that can be typed into a terminal just now, or 0 if there is no limit.
func LineLimit(dir string) int {
	var began origin
	_ = readJSON(dir, originFile, &began)
	return platform.LineLimit(began.TTY)
}
