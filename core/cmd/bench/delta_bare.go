package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"syscall"

	"osmia/core/testbed"
)

type object = map[string]any

// bareHarness is a harness that is driven directly, with the least of its protocol that makes a turn.
type bareHarness struct {
	*testbed.Profile
	command *exec.Cmd
	in      *json.Encoder
	out     *bufio.Scanner
	// prompt begins a turn, and last is in the line that ends it.
	prompt func(text string) error
	last   string
}

var bareStarts = map[string]func(*bareHarness, context.Context) error{
	"claude": (*bareHarness).startClaude, "codex": (*bareHarness).startCodex, "opencode": (*bareHarness).startOpenCode,
}

func (b *bareHarness) start(ctx context.Context, line string) error {
	command := exec.CommandContext(ctx, "/bin/bash", "-lc", line)
	command.Dir, command.Env, command.SysProcAttr = b.Dir, b.Env, &syscall.SysProcAttr{Setpgid: true}
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	if err := cmp.Or(inErr, outErr, command.Start()); err != nil {
		return err
	}
	b.command, b.in = command, json.NewEncoder(stdin)
	b.listen(stdout)
	return nil
}

func (b *bareHarness) listen(to io.Reader) {
	b.out = bufio.NewScanner(to)
	b.out.Buffer(nil, 16<<20)
}

func (b *bareHarness) stop() {
	if b.command != nil {
		_ = syscall.Kill(-b.command.Process.Pid, syscall.SIGKILL)
		_ = b.command.Wait()
	}
}

// until passes on lines, up to the one that holds mark.
func (b *bareHarness) until(mark string, hear func(string)) error {
	for b.out.Scan() {
		if hear(b.out.Text()); strings.Contains(b.out.Text(), mark) {
			return nil
		}
	}
	return fmt.Errorf("the bare harness never said %s: %w", mark, cmp.Or(b.out.Err(), io.EOF))
}

func (b *bareHarness) turn(text string, hear func(string)) error {
	if err := b.prompt(text); err != nil {
		return err
	}
	return b.until(b.last, hear)
}

func (b *bareHarness) startClaude(ctx context.Context) error {
	b.last, b.prompt = `"type":"result"`, func(text string) error {
		return b.in.Encode(object{"type": "user", "message": object{"role": "user", "content": text}})
	}
	return b.start(ctx, "claude -p --input-format stream-json --output-format stream-json --verbose --include-partial-messages")
}

func (b *bareHarness) startCodex(ctx context.Context) error {
	if err := b.start(ctx, "codex app-server"); err != nil {
		return err
	}
	var started struct {
		Result struct{ Thread struct{ ID string } }
	}
	b.last, b.prompt = `"turn/completed"`, func(text string) error {
		return b.in.Encode(object{"id": rand.Text(), "method": "turn/start", "params": object{"threadId": started.Result.Thread.ID, "input": []object{{"type": "text", "text": text}}}})
	}
	return cmp.Or(
		b.in.Encode(object{"id": "hello", "method": "initialize", "params": object{"clientInfo": object{"name": "bench", "version": "1"}}}),
		b.in.Encode(object{"method": "initialized"}),
		b.in.Encode(object{"id": "start", "method": "thread/start", "params": object{}}),
		b.until(`"id":"start"`, func(string) {}),
		json.Unmarshal(b.out.Bytes(), &started))
}

func (b *bareHarness) startOpenCode(ctx context.Context) error {
	password := rand.Text()
	if err := b.start(ctx, "OPENCODE_SERVER_PASSWORD="+password+" opencode serve --hostname 127.0.0.1 --port 0"); err != nil {
		return err
	}
	if err := b.until("http://", func(string) {}); err != nil {
		return err
	}
	_, address, _ := strings.Cut(b.out.Text(), "http://")
	server := "http://opencode:" + password + "@" + strings.TrimSpace(address)
	var session struct{ ID string }
	post := func(path string, body object) error {
		data, _ := json.Marshal(body)
		response, err := http.Post(server+path, "application/json", bytes.NewReader(data))
		if err != nil {
			return err
		}
		if session.ID == "" {
			err = json.NewDecoder(response.Body).Decode(&session)
		}
		return cmp.Or(err, response.Body.Close())
	}
	b.last, b.prompt = `"session.idle"`, func(text string) error {
		return post("/session/"+session.ID+"/prompt_async", object{"parts": []object{{"type": "text", "text": text}}})
	}
	events, err := http.Get(server + "/event") //nolint:bodyclose // It ends with the server.
	if err != nil {
		return err
	}
	b.listen(events.Body)
	return post("/session", object{"title": "Bench"})
}
