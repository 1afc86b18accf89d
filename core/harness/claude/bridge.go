package claude

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"osmia/core/harness"
	"osmia/core/holder"
	"osmia/core/platform"
)

// bridged is the type of the bridge's own lines, and these are their subtypes. For hook calls it uses Claude Code's.
const (
	bridged      = "osmia_bridge"
	reportModel  = "model"
	reportReady  = "ready"
	reportLost   = "lost"
	reportEntry  = "entry"
	reportStatus = "status"
	reportIdle   = "idle"
)

const (
	pollEvery = 100 * time.Millisecond
	// writeLag is how far behind the TUI its transcript may be.
	writeLag = 2 * time.Second
)

func runBridge(args []string) error {
	switch {
	case len(args) > 1 && args[0] == "chat":
		return startChat(args[1:])
	case len(args) > 1 && args[0] == roleUnplugged:
		return startUnplugged(args[1:])
	case len(args) == 2 && args[0] == "hook":
		return callHook(args[1], os.Stdin, os.Stdout)
	case len(args) == 6 && args[0] == "follow":
		return follow(args[1], args[2], source{program: args[3], session: args[4], forkAt: args[5]})
	default:
		return errors.New("the Claude Code bridge takes `chat COMMAND...`, `unplugged COMMAND...`, `hook SOCKET` or `follow SOCKET SCREEN PROGRAM SESSION ANCHOR`")
	}
}

// bridge stands in for Claude Code's protocol while its TUI runs in a terminal. One goroutine has all its state.
type bridge struct {
	screen      string
	session     string
	transcripts *transcripts
	status      string
	// stirred is when the TUI last did something, or zero once it has been reported idle.
	stirred time.Time
	calls   []*hookCall
	// stopped lists the background commands whose deaths the model is not to hear of.
	stopped []string
}

// order is a line from the driver.
type order struct {
	Request struct {
		Subtype string `json:"subtype"`
		Task    string `json:"task_id"`
	} `json:"request"`
	Response struct {
		RequestID string          `json:"request_id"`
		Response  json.RawMessage `json:"response"`
	} `json:"response"`
}

func follow(socket, screen string, from source) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	session, found := from.prepare()
	if !found {
		report(reportLost, object{})
		return nil
	}
	b := &bridge{screen: screen, transcripts: newTranscripts()}
	listener, err := platform.Listen(socket)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	calls, orders := make(chan *hookCall), make(chan order)
	go acceptHooks(ctx, listener, calls)
	go readOrders(ctx, orders)
	report(reportReady, object{"session_id": session})
	for tick := time.Tick(pollEvery); ; {
		select {
		case call := <-calls:
			b.hooked(call)
		case o, open := <-orders:
			if !open || o.Request.Subtype == "leave" {
				b.poll()
				report(reportIdle, object{})
				return nil
			}
			b.obey(ctx, o)
		case <-tick:
			b.poll()
		}
	}
}

func readOrders(ctx context.Context, orders chan<- order) {
	defer close(orders)
	for input := bufio.NewReader(os.Stdin); ; {
		line, err := input.ReadBytes('\n')
		if err != nil {
			return
		}
		var o order
		decode(line, &o)
		select {
		case orders <- o:
		case <-ctx.Done():
			return
		}
	}
}

func (b *bridge) obey(ctx context.Context, o order) {
	switch o.Request.Subtype {
	case "stop_task":
		b.stopped = append(b.stopped, o.Request.Task)
	case "interrupt":
		// If the terminal has gone, so has the turn.
		_ = holder.Type(ctx, b.screen, []byte("\x1b"))
	default:
		b.answer(o.Response.RequestID, o.Response.Response)
	}
}

func (b *bridge) poll() {
	// The status is read first, so that no entry is older than it and unread.
	status := b.readStatus()
	for _, e := range b.transcripts.read() {
		b.stirred = time.Now()
		report(reportEntry, object{"entry": e.line, "parent_tool_use_id": e.parent})
	}
	if status != "" && status != b.status {
		b.withdraw(func(call *hookCall) bool { return b.status == "waiting" && call.Event == beforeAsk })
		b.status, b.stirred = status, time.Now()
		report(reportStatus, object{"status": status})
	}
	b.relay()
	// "shell" is idle with a command in the background.
	if (b.status == "idle" || b.status == "shell") && !b.stirred.IsZero() && time.Since(b.stirred) > writeLag {
		b.stirred = time.Time{}
		report(reportIdle, object{})
	}
}

// readStatus finds the TUI by its session, as a launcher script may stand between it and its terminal.
func (b *bridge) readStatus() string {
	for _, path := range list(filepath.Join(configDir(os.Environ()), "sessions"), ".json") {
		var found struct {
			PID               int
			SessionID, Status string
		}
		if data, _ := os.ReadFile(path); !decode(data, &found) || found.SessionID != b.session {
			continue
		}
		if _, _, alive := platform.Inspect(found.PID); alive {
			return found.Status
		}
	}
	return ""
}

func report(subtype string, fields object) {
	fields["type"], fields["subtype"] = bridged, subtype
	emit(fields)
}

// emit ignores a failed write: without a holder, the input ends too.
func emit(line object) { _, _ = os.Stdout.Write(harness.WriteJSON(line).Line) }
