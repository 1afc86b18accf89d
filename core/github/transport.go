package github

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"osmia/core/wire"
)

const (
	maxAnswerBytes = 64 << 20
	// atOnce is how many requests one call has under way.
	atOnce = 6
)

// RoundTrip carries every call of the API: it adds the token, asks only for what has changed, and obeys the rate limits.
func (s *session) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Scheme != "https" || r.URL.Host != strings.Split(s.apiURL(), "/")[2] {
		return nil, wire.Errorf(wire.Forbidden, "%s redirected the request to %s, which does not get your token", s.host, r.URL.Host)
	}
	reads, key := r.Method == http.MethodGet, s.key(r.URL.String(), r.Header.Get("Accept"))
	known, cached := s.cache.get(key)
	if freshnessOf(r.Context()) == cachedOnly {
		if !reads || !cached {
			return nil, ErrNotCached
		}
		return known.answer(r), nil
	}
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+s.token)
	if reads && known.ETag != "" {
		r.Header.Set("If-None-Match", known.ETag)
	}
	answer, body, err := s.send(r)
	if err != nil || !reads {
		return answer, err
	}
	switch answer.StatusCode {
	case http.StatusNotModified:
		return known.answer(r), nil
	case http.StatusOK:
		s.cache.put(key, entry{ETag: answer.Header.Get("ETag"), Link: answer.Header.Get("Link"), Body: body})
	case http.StatusNotFound, http.StatusGone:
		s.cache.drop(key)
	}
	return answer, nil
}

func (s *session) send(r *http.Request) (*http.Response, []byte, error) {
	resource := resourceOf(r)
	if err := s.limits.check(s, resource); err != nil {
		return nil, nil, err
	}
	answer, err := s.network.RoundTrip(r)
	if err != nil {
		return nil, nil, err
	}
	body, err := readBody(answer, maxAnswerBytes)
	if err != nil {
		return nil, nil, err
	}
	if err := s.limits.observe(s, resource, answer, body); err != nil {
		return nil, nil, err
	}
	answer.Body = io.NopCloser(bytes.NewReader(body))
	return answer, body, nil
}

func readBody(answer *http.Response, limit int64) ([]byte, error) {
	defer func() { _ = answer.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(answer.Body, limit+1))
	if int64(len(body)) > limit {
		return nil, wire.Errorf(wire.TooLarge, "that is over the limit of %d MiB; open it on GitHub", limit>>20)
	}
	return body, err
}

func (e entry) answer(r *http.Request) *http.Response {
	return &http.Response{StatusCode: http.StatusOK, Request: r, Header: http.Header{"Link": {e.Link}}, Body: io.NopCloser(bytes.NewReader(e.Body))}
}

type fault struct{ Type, Message string }

func firstFault(body []byte) fault {
	var answer struct{ Errors []fault }
	if json.Unmarshal(body, &answer) != nil || len(answer.Errors) == 0 {
		return fault{}
	}
	return answer.Errors[0]
}

// graphQL is for what the REST API lacks. It reports failures inside a 200.
func (s *session) graphQL(ctx context.Context, query string, variables map[string]any, into any) error {
	address := strings.TrimSuffix(s.apiURL(), "v3/") + "graphql"
	request, err := s.NewRequest(ctx, http.MethodPost, address, map[string]any{"query": query, "variables": variables})
	if err != nil {
		return err
	}
	var body bytes.Buffer
	if _, err := s.Do(request, &body); err != nil {
		return err
	}
	switch failed := firstFault(body.Bytes()); {
	case failed.Type == "NOT_FOUND":
		return wire.Errorf(wire.NotFound, "%s cannot find that: %s", s.host, failed.Message)
	case failed.Type == "FORBIDDEN":
		return wire.Errorf(wire.Forbidden, "%s denies your account that: %s", s.host, failed.Message)
	case failed.Message != "":
		return wire.Errorf(wire.Invalid, "%s refused that: %s", s.host, failed.Message)
	}
	return json.Unmarshal(body.Bytes(), &struct{ Data any }{into})
}
