package cli

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/spf13/cobra"

	"osmia/core/client"
	"osmia/core/holder"
	"osmia/core/wire"
)

func (a *app) termAttachCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "attach ID", Short: "Use a terminal from this one",
		Long: `Use a terminal from this one, until its program exits or you press the detach key.
It keeps running after that. With its output piped, this copies the program's output as it is.`,
		Example:           "  osmia term attach k3f\n  osmia term attach k3f --detach-key ctrl-q\n  osmia term attach k3f </dev/null >build.log",
		ValidArgsFunction: positions(a.terminals()),
	}
	keyName := command.Flags().String("detach-key", "ctrl-]", "the `key` that detaches: ctrl- and a letter or one of \\ ] ^ _")
	command.RunE = run(func(ctx context.Context, args []string) error {
		key, err := parseDetachKey(*keyName)
		switch {
		case err != nil:
			return err
		case a.json:
			return usagef("a terminal's output is not JSON; use `osmia term screen --json`")
		}
		if own := os.Getenv(holder.EnvHolder); filepath.Dir(own) == a.client.Home.State("terminals") && strings.HasPrefix(filepath.Base(own), args[0]) {
			return errors.New("this is that terminal, and it would show itself without end; attach from another")
		}
		if err := a.client.Start(ctx, client.StartOptions{}); err != nil {
			return err
		}
		return (&attachment{app: a, id: args[0], console: newConsole(a.out), offset: -1}).run(ctx, key)
	})
	return command
}

// farewell is an attachment's ordinary end, and what to say about it.
type farewell string

func (f farewell) Error() string { return string(f) }

// attachment joins this process's terminal to one of the daemon's, through any number of connections.
type attachment struct {
	*app
	id      string
	console *console
	offset  int64

	mutex sync.Mutex
	// conn is nil while the daemon is away, and keys wait in unsent.
	conn   *websocket.Conn
	unsent []byte
}

func (t *attachment) run(ctx context.Context, key detachKey) error {
	conn, err := t.dial(ctx)
	if err != nil {
		return err
	}
	if t.console.interactive {
		t.note("Attached. Press %s to detach.", key)
	}
	if err := t.console.take(); err != nil {
		return err
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	// Nothing can interrupt a read of standard input, so this is left to end with the process.
	go t.forwardKeys(key, func() { end(farewell("Detached. It is still running.")) })
	go t.forwardResizes(ctx)
	err = t.stay(ctx, conn)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	t.console.restore()
	if word, ok := errors.AsType[farewell](err); ok {
		t.note("%s", word)
		return nil
	}
	return err
}

func (t *attachment) dial(ctx context.Context) (*websocket.Conn, error) {
	cols, rows := t.console.size()
	return t.client.WebSocket(ctx, wire.Attach{From: t.offset, Cols: cols, Rows: rows, Passive: !t.console.interactive}.Path(t.id))
}

func (t *attachment) stay(ctx context.Context, conn *websocket.Conn) error {
	for {
		err := t.show(ctx, conn)
		for client.Disconnected(err) {
			if err = t.client.Reconnect(ctx); err == nil {
				conn, err = t.dial(ctx)
			}
		}
		if err != nil {
			return err
		}
	}
}

// show copies one connection's output, and always returns why it stopped.
func (t *attachment) show(ctx context.Context, conn *websocket.Conn) error {
	defer t.use(nil)
	defer func() { _ = conn.CloseNow() }()
	// Closing the socket ends the loop, so no message pays for watching a context.
	defer context.AfterFunc(ctx, func() { _ = conn.CloseNow() })()
	ctx = context.WithoutCancel(ctx)
	t.use(conn)
	var message bytes.Buffer
	for acknowledged := t.offset; ; {
		message.Reset()
		kind, reader, err := conn.Reader(ctx)
		if err == nil {
			_, err = message.ReadFrom(reader)
		}
		if err != nil {
			return client.ErrLost
		}
		if kind == websocket.MessageText {
			if err := t.obey(message.Bytes()); err != nil {
				return err
			}
			continue
		}
		t.offset = int64(binary.BigEndian.Uint64(message.Next(wire.OffsetSize)))
		if _, err := t.out.file.Write(message.Bytes()); err != nil {
			return fmt.Errorf("cannot write the output (%w); send it somewhere else", err)
		}
		if t.offset-acknowledged >= wire.ShownEvery {
			acknowledged = t.offset
			_ = wsjson.Write(ctx, conn, wire.Control{Type: wire.ControlShown, Offset: t.offset})
		}
	}
}

func (t *attachment) obey(message []byte) error {
	var control wire.Control
	if err := json.Unmarshal(message, &control); err != nil {
		return err
	}
	switch control.Type {
	case wire.ControlReplay:
		t.console.clear()
		if t.offset >= 0 && !t.out.terminal {
			t.note("Some output was missed while this was not reading. It goes on from the oldest that is kept.")
		}
	case wire.ControlRefused:
		return errors.New(control.Message)
	case wire.ControlExit:
		return farewell(fmt.Sprintf("The program exited with status %d.", *control.Exit))
	case wire.ControlClosed:
		return farewell("The terminal was closed.")
	default:
	}
	return nil
}

func (t *attachment) use(conn *websocket.Conn) {
	t.mutex.Lock()
	t.conn = conn
	t.mutex.Unlock()
	t.send(nil)
}

func (t *attachment) send(keys []byte) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.unsent = append(t.unsent, keys...)
	for piece := range slices.Chunk(t.unsent, wire.MaxInput) {
		if t.conn == nil || t.conn.Write(context.Background(), websocket.MessageBinary, piece) != nil {
			return
		}
		t.unsent = t.unsent[len(piece):]
	}
}

func (t *attachment) forwardKeys(key detachKey, detach func()) {
	buffer := make([]byte, wire.MaxInput)
	for {
		n, err := os.Stdin.Read(buffer)
		if at := key.index(buffer[:n]); at >= 0 && t.console.interactive {
			t.send(buffer[:at])
			detach()
			return
		}
		t.send(buffer[:n])
		if err != nil {
			return
		}
	}
}

func (t *attachment) forwardResizes(ctx context.Context) {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	for {
		select {
		case <-ctx.Done():
			return
		case <-resized:
		}
		cols, rows := t.console.size()
		t.mutex.Lock()
		if t.conn != nil {
			_ = wsjson.Write(ctx, t.conn, wire.Control{Type: wire.ControlResize, Cols: cols, Rows: rows})
		}
		t.mutex.Unlock()
	}
}
