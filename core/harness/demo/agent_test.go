package demo_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"osmia/core/harness/demo"
)

// peer is the client's end of a served agent, in raw JSON-RPC.
type peer struct {
	t     *testing.T
	dir   string
	stdin *os.File // the agent's own end
	to    *os.File
	from  *bufio.Reader
}

func serve(t *testing.T) *peer {
	t.Helper()
	stdin, to, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	from, stdout, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	p := &peer{t: t, dir: t.TempDir(), stdin: stdin, to: to, from: bufio.NewReader(from)}
	t.Setenv(demo.EnvRecord, filepath.Join(p.dir, "record"))
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- demo.Serve(ctx, stdin, stdout) }()
	t.Cleanup(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
		_, _ = to.Close(), from.Close()
	})
	p.send(`"id":1,"method":"initialize","params":{"protocolVersion":1}`)
	p.expect(`"resume":{}`)
	p.send(`"id":2,"method":"session/resume","params":{"sessionId":"any","cwd":%q}`, p.dir)
	p.expect(`"id":2,"result"`)
	return p
}

func (p *peer) send(members string, args ...any) {
	p.t.Helper()
	if _, err := fmt.Fprintf(p.to, `{"jsonrpc":"2.0",`+members+"}\n", args...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *peer) prompt(text string) {
	p.t.Helper()
	p.send(`"id":3,"method":"session/prompt","params":{"sessionId":"any","prompt":[{"type":"text","text":%q}]}`, text)
}

// expect reads up to a line that holds text. The turn's end must not come first.
func (p *peer) expect(text string) string {
	p.t.Helper()
	for {
		line, err := p.from.ReadString('\n')
		if strings.Contains(line, text) {
			return line
		}
		if err != nil || strings.Contains(line, `"id":3,`) {
			p.t.Fatalf("want %s, got %s (%v)", text, line, err)
		}
	}
}

func (p *peer) answer(option string) {
	p.t.Helper()
	p.expect(`"id":1,"method":"session/request_permission"`)
	p.send(`"id":1,"result":{"outcome":{"outcome":"selected","optionId":%q}}`, option)
}

func TestADeniedEditIsNotMadeAndTheTurnGoesOn(t *testing.T) {
	p := serve(t)
	p.prompt("!write a.txt hello\n!count 2")
	p.expect(`"newText":"hello"`)
	p.answer("deny")
	p.expect(`"status":"failed"`)
	p.expect(`"text":" 2"`)
	p.expect(`"stopReason":"end_turn","usage":{"inputTokens":5,"outputTokens":2`)
	if _, err := os.Stat(filepath.Join(p.dir, "a.txt")); err == nil {
		t.Error("the file was written")
	}
}

func TestCancelKillsTheCommandsChildrenToo(t *testing.T) {
	p := serve(t)
	fifo := filepath.Join(p.dir, "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	p.prompt("!run (echo up; sleep 1000) >fifo & wait")
	p.answer("allow")
	held, err := os.Open(fifo)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = held.Close() }()
	lines := bufio.NewScanner(held)
	if !lines.Scan() {
		t.Fatal("the command did not start")
	}
	p.send(`"method":"session/cancel","params":{"sessionId":"any"}`)
	p.expect(`"stopReason":"cancelled"`)
	// The FIFO ends only once the grandchild that holds it is dead.
	if lines.Scan() || lines.Err() != nil {
		t.Errorf("read %q, %v", lines.Text(), lines.Err())
	}
}

func TestADeafAgentLeavesThePromptInThePipe(t *testing.T) {
	p := serve(t)
	p.prompt("!deaf\n!say never")
	p.expect(`"outputTokens":0`)
	p.prompt("unheard")
	if line, err := bufio.NewReader(p.stdin).ReadString('\n'); !strings.Contains(line, "unheard") {
		t.Errorf("the pipe holds %q, %v", line, err)
	}
	if record, err := os.ReadFile(filepath.Join(p.dir, "record")); string(record) != strconv.Quote("!deaf\n!say never")+"\n" {
		t.Errorf("the record is %q, %v", record, err)
	}
}
