package platform

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

const (
	// answerLimit allows for a window that starts from a cold disk.
	answerLimit = 30 * time.Second
	// retryPause paces the wait for an instance that is starting or ending.
	retryPause = 20 * time.Millisecond
)

// ErrHandedOver means that the program runs already, and has been given the request.
var ErrHandedOver = errors.New("it is running already")

// Request is what the running window or tray is asked to do.
type Request struct {
	// Route is where the window goes as it is raised. Empty leaves it where it is.
	Route string `json:"route,omitempty"`
	Quit  bool   `json:"quit,omitempty"`
}

// Instance is the one window, or the one tray, of a data folder. Wails' own
// lock would not do: the CLI and the tray could not speak to it.
type Instance struct {
	lock     *os.File
	listener net.Listener
}

func (p Program) lock(home Home) string   { return home.State(string(p) + ".lock") }
func (p Program) socket(home Home) string { return home.State(string(p) + ".sock") }

// Claim makes this process the data folder's instance of the program.
// If there is one already, it gets the request, and the error is ErrHandedOver.
func (p Program) Claim(home Home, request Request) (*Instance, error) {
	if err := home.Create(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), answerLimit)
	defer cancel()
	for ctx.Err() == nil {
		lock, err := TryLock(p.lock(home))
		if err == nil {
			return p.listen(home, lock)
		}
		if !errors.Is(err, ErrLocked) {
			return nil, err
		}
		if p.tell(ctx, home, request) == nil {
			return nil, ErrHandedOver
		}
		time.Sleep(retryPause)
	}
	return nil, fmt.Errorf("%s is running but does not answer; force it to quit and try again", p)
}

func (p Program) listen(home Home, lock *os.File) (*Instance, error) {
	listener, err := Listen(p.socket(home))
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &Instance{lock: lock, listener: listener}, nil
}

// Serve passes on each request until the instance is closed.
func (i *Instance) Serve(handle func(Request)) {
	for {
		conn, err := i.listener.Accept()
		if err != nil {
			return
		}
		_ = conn.SetDeadline(time.Now().Add(time.Second))
		var request Request
		if json.NewDecoder(conn).Decode(&request) == nil {
			handle(request)
			_, _ = conn.Write([]byte{'\n'})
		}
		_ = conn.Close()
	}
}

// Close makes way for the next instance.
func (i *Instance) Close() {
	_ = i.listener.Close()
	_ = i.lock.Close()
}

// Quit ends the data folder's instance of the program, if there is one, and waits until it has gone.
func (p Program) Quit(home Home) error {
	ctx, cancel := context.WithTimeout(context.Background(), answerLimit)
	defer cancel()
	for ctx.Err() == nil {
		lock, err := TryLock(p.lock(home))
		switch {
		case err == nil:
			return lock.Close()
		case errors.Is(err, os.ErrNotExist):
			return nil
		case !errors.Is(err, ErrLocked):
			return err
		}
		_ = p.tell(ctx, home, Request{Quit: true}) // The lock says whether it worked.
		time.Sleep(retryPause)
	}
	return fmt.Errorf("%s does not answer; force it to quit", p)
}

// tell returns nil once a running instance has acted on the request.
func (p Program) tell(ctx context.Context, home Home, request Request) error {
	conn, err := Dial(ctx, p.socket(home))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := json.NewEncoder(conn).Encode(request); err != nil {
		return err
	}
	_, err = io.ReadFull(conn, make([]byte, 1))
	return err
}
