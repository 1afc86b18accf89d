package github

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"osmia/core/wire"
)

// RateLimitError says that GitHub takes no more such requests for now.
// Until Reset the client fails them itself, since GitHub bans those who keep asking.
type RateLimitError struct {
	Host  string
	Reset time.Time
}

func (e *RateLimitError) Error() string {
	return "the rate limit of " + e.Host + " is used up; try again at " + e.Reset.Local().Format(time.TimeOnly)
}

func (e *RateLimitError) Unwrap() error { return wire.Errorf(wire.TooMany, "%s", e.Error()) }

// allowance is one that GitHub counts apart. A secondary limit has no resource, and covers them all.
type allowance struct{ account, resource string }

type limits struct {
	mu     sync.Mutex
	closed map[allowance]time.Time
	// strikes counts, for each account, the refusals in a row that named no time.
	strikes map[string]int
}

func resourceOf(r *http.Request) string {
	switch path := strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/api"), "/v3"); {
	case path == "/graphql":
		return "graphql"
	case strings.HasPrefix(path, "/search/"):
		return "search"
	default:
		return "core"
	}
}

func (l *limits) check(s *session, resource string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	reset := l.closed[allowance{s.token, resource}]
	if all := l.closed[allowance{s.token, ""}]; all.After(reset) {
		reset = all
	}
	if reset.After(time.Now()) {
		return &RateLimitError{Host: s.host, Reset: reset}
	}
	return nil
}

// observe learns from an answer, and returns an error if it is a refusal for the rate.
func (l *limits) observe(s *session, resource string, answer *http.Response, body []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed == nil {
		l.closed, l.strikes = map[allowance]time.Time{}, map[string]int{}
	}
	if !refusesRate(resource, answer, body) {
		delete(l.strikes, s.token)
		return nil
	}
	wait, named := namedWait(answer.Header)
	if !named {
		wait = time.Minute << min(l.strikes[s.token], 4)
		l.strikes[s.token]++
	}
	if !spent(answer.Header) {
		resource = ""
	}
	reset := time.Now().Add(min(max(wait, time.Second), time.Hour+time.Minute))
	l.closed[allowance{s.token, resource}] = reset
	return &RateLimitError{Host: s.host, Reset: reset}
}

func spent(header http.Header) bool { return header.Get("X-Ratelimit-Remaining") == "0" }

func refusesRate(resource string, answer *http.Response, body []byte) bool {
	switch answer.StatusCode {
	case http.StatusTooManyRequests:
		return true
	case http.StatusForbidden:
		return spent(answer.Header) || answer.Header.Get("Retry-After") != "" || bytes.Contains(bytes.ToLower(body), []byte("rate limit"))
	case http.StatusOK:
		return resource == "graphql" && strings.HasPrefix(firstFault(body).Type, "RATE_LIMIT")
	default:
		return false
	}
}

// namedWait goes by GitHub's clock, which this machine's may not match.
func namedWait(header http.Header) (time.Duration, bool) {
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
	if err != nil || !spent(header) {
		return 0, false
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return time.Unix(reset, 0).Sub(now), true
}
