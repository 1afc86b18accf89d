package opencode

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"osmia/core/harness"
)

const (
	envPassword = "OPENCODE_SERVER_PASSWORD"
	envUsername = "OPENCODE_SERVER_USERNAME"
	envConfig   = "OPENCODE_CONFIG_CONTENT"
	username    = "osmia"
	jobAgent    = "osmia-job"
)

//go:embed plugin.js
var plugin []byte

// setup is the bridge's one argument.
type setup struct {
	Program, Scratch, Session, ForkAt string
	Job, Screen                       bool
	Reads, Withhold, Untrusted        bool
	Instructions, ToolServer          string
	ToolCommand                       []string
}

// order is a line from the driver: a POST to Path or, with no Path, an answer for the plugin.
type order struct {
	ID     string `json:"id"`
	Path   string `json:"path,omitempty"`
	Body   object `json:"body,omitempty"`
	Allow  bool   `json:"allow,omitempty"`
	Reason string `json:"reason,omitempty"`
}

type bridge struct {
	setup
	server
	writing sync.Mutex
}

// runBridge returns when the server has ended. Its goroutines end with the process.
func runBridge(args []string) error {
	b := &bridge{server: server{password: rand.Text()}}
	if len(args) != 1 || json.Unmarshal([]byte(args[0]), &b.setup) != nil {
		return errors.New("only Osmia starts the OpenCode bridge")
	}
	serve, err := b.prepare()
	if err != nil {
		return err
	}
	answers, errIn := serve.StdinPipe()
	printed, errOut := serve.StdoutPipe()
	reports, reportsEnd, errPipe := os.Pipe()
	if err := errors.Join(errIn, errOut, errPipe); err != nil {
		return err
	}
	serve.Stderr, serve.ExtraFiles = os.Stderr, []*os.File{reportsEnd}
	if err := errors.Join(serve.Start(), reportsEnd.Close()); err != nil {
		return err
	}
	go eachLine(reports, b.write)
	go func() {
		eachLine(os.Stdin, func(line []byte) { b.obey(line, answers) })
		_ = answers.Close()
		_ = serve.Process.Signal(syscall.SIGTERM)
	}()
	var opening sync.Once
	go eachLine(printed, func(line []byte) {
		if bytes.Contains(line, []byte("listening on "+b.address)) {
			opening.Do(func() { go b.open() })
		}
	})
	return serve.Wait()
}

// prepare writes the plugin, and makes the command that serves with it.
func (b *bridge) prepare() (*exec.Cmd, error) {
	path := filepath.Join(b.Scratch, "osmia.js")
	moved, err := b.seal()
	if err != nil {
		return nil, err
	}
	config, err := b.config(path, moved)
	if err != nil {
		return nil, err
	}
	// Given port 0, OpenCode would take 4096, where the user's own programs look for it.
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	b.address = "http://" + free.Addr().String()
	serve := exec.Command(b.Program, "serve", "--hostname", "127.0.0.1", "--port", strconv.Itoa(free.Addr().(*net.TCPAddr).Port))
	serve.Env = append(os.Environ(), append(b.credentials(), envConfig+"="+config)...)
	for variable, value := range moved {
		serve.Env = append(serve.Env, variable+"="+value)
	}
	return serve, errors.Join(free.Close(), os.WriteFile(path, plugin, 0o600))
}

// config adds the plugin to the inline configuration, which the user may have set too.
func (b *bridge) config(path string, moved map[string]string) (string, error) {
	own := os.Getenv(envConfig)
	config := object{}
	if err := json.Unmarshal([]byte(cmp.Or(own, "{}")), &config); err != nil || config == nil {
		return "", fmt.Errorf("%s is not a plain JSON object, so Osmia cannot add to it; correct it or unset it", envConfig)
	}
	// The agent's commands get these as the user has them.
	shellEnv := object{envPassword: os.Getenv(envPassword), envUsername: cmp.Or(os.Getenv(envUsername), name), envConfig: own}
	for variable := range moved {
		shellEnv[variable] = cmp.Or(os.Getenv(variable), userConfigHome())
	}
	options := object{
		"server": b.ToolServer, "command": b.ToolCommand, "withhold": b.Withhold, "untrusted": b.Untrusted,
		"shellEnv": shellEnv,
	}
	if b.Job {
		options["job"] = object{"agent": jobAgent, "prompt": b.Instructions, "reads": b.Reads}
	}
	plugins, _ := config["plugin"].([]any)
	if b.Withhold {
		plugins = nil
	}
	config["plugin"] = append(plugins, []any{(&url.URL{Scheme: "file", Path: path}).String(), options})
	return strings.TrimSpace(string(harness.WriteJSON(config).Line)), nil
}

func (b *bridge) obey(line []byte, answers io.Writer) {
	var o order
	if json.Unmarshal(line, &o) != nil {
		return
	}
	if o.Path == "" {
		_, _ = answers.Write(line)
		return
	}
	// The response to a prompt comes only when its turn ends.
	go func() {
		var made struct {
			ID   string
			Info struct{ ID string }
		}
		err := b.post(o.Path, o.Body, &made)
		done := response{Order: o.ID, Made: cmp.Or(made.ID, made.Info.ID)}
		if err != nil {
			done.Failure = err.Error()
		}
		b.report(object{"type": "osmia.response", "response": done})
	}()
}

func (b *bridge) report(message object) { b.write(harness.WriteJSON(message).Line) }

func (b *bridge) write(line []byte) {
	b.writing.Lock()
	defer b.writing.Unlock()
	_, _ = os.Stdout.Write(line)
}

// eachLine passes on whole lines of any length.
func eachLine(from io.Reader, take func(line []byte)) {
	for reader := bufio.NewReader(from); ; {
		line, err := reader.ReadBytes('\n')
		if err != nil {
			return
		}
		take(line)
	}
}
