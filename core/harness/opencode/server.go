package opencode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"osmia/core/harness"
)

var errNotFound = errors.New("OpenCode does not have it")

// server is the bridge's client of `opencode serve`.
type server struct{ address, password string }

func (s server) credentials() []string {
	return []string{envUsername + "=" + username, envPassword + "=" + s.password}
}

func (s server) get(path string, into any) error { return s.do(http.MethodGet, path, nil, into) }

func (s server) post(path string, body object, into any) error {
	if body == nil {
		body = object{}
	}
	return s.do(http.MethodPost, path, harness.WriteJSON(body).Line, into)
}

func (s server) do(method, path string, body []byte, into any) error {
	request, err := http.NewRequest(method, s.address+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.SetBasicAuth(username, s.password)
	request.Header.Set("Content-Type", "application/json")
	// The server closes idle connections, and a POST that meets one closing cannot be repeated.
	request.Close = true
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	data, err := io.ReadAll(reply.Body)
	switch {
	case err != nil:
		return err
	case reply.StatusCode == http.StatusNotFound:
		return fmt.Errorf("%s: %w", path, errNotFound)
	case reply.StatusCode >= http.StatusBadRequest:
		var refusal failure
		_ = decode(data, &refusal)
		return errors.New(cmp.Or(refusal.String(), reply.Status))
	case reply.StatusCode == http.StatusNoContent:
		return nil
	default:
		return decode(data, into)
	}
}

// decode skips a field that has changed its type, and still reads the others.
func decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return nil
	}
	return err
}
