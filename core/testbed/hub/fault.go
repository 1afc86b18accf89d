package hub

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Request is one that the hub has answered.
type Request struct {
	// Line is like "GET /repos/acme/shop/pulls/1", "POST /graphql" or "POST /acme/shop.git/git-upload-pack". It has no query.
	Line   string
	Status int
}

func lineOf(r *http.Request) string {
	return r.Method + " " + strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/api"), "/v3")
}

func (h *Hub) record(r *http.Request, status int) {
	defer h.enter()()
	h.requests = append(h.requests, Request{Line: lineOf(r), Status: status})
}

// Requests lists the requests since it was last called.
func (h *Hub) Requests() (requests []Request) {
	defer h.enter()()
	requests, h.requests = h.requests, nil
	return requests
}

// Charged is Requests without those that cost no rate limit: git's, and the ones answered with 304.
func (h *Hub) Charged() []Request {
	return slices.DeleteFunc(h.Requests(), func(r Request) bool { return r.Status == http.StatusNotModified || strings.Contains(r.Line, ".git/") })
}

// fault happens once, to the next request of the API whose Line matches. Faults for the same requests queue up.
type fault struct {
	match          *regexp.Regexp
	instead, after func(*call)
}

func (h *Hub) inject(match string, f fault) {
	defer h.enter()()
	var err error
	f.match, err = regexp.Compile(match)
	must(err)
	h.faults = append(h.faults, &f)
}

func (h *Hub) faultFor(c *call) fault {
	defer h.enter()()
	for i, f := range h.faults {
		if f.match.MatchString(lineOf(c.Request)) {
			h.faults = slices.Delete(h.faults, i, i+1)
			return *f
		}
	}
	return fault{}
}

// Limit refuses the next request that matches a regular expression, because the hourly allowance is spent until after the wait.
// GraphQL says so inside a 200.
func (h *Hub) Limit(match string, wait time.Duration) {
	h.inject(match, fault{instead: func(c *call) {
		at := now()
		c.header.Set("Date", at.Format(http.TimeFormat))
		c.header.Set("X-RateLimit-Remaining", "0")
		c.header.Set("X-RateLimit-Reset", fmt.Sprint(at.Add(wait).Unix()))
		if c.URL.Path == "/api/graphql" {
			c.failGraphQL("RATE_LIMITED", "API rate limit exceeded")
		} else {
			c.fail(http.StatusForbidden, "API rate limit exceeded")
		}
	}})
}

// Throttle is Limit for a secondary limit, which comes as a 429. With no wait it names no time.
func (h *Hub) Throttle(match string, wait time.Duration) {
	h.inject(match, fault{instead: func(c *call) {
		if wait > 0 {
			c.header.Set("Retry-After", fmt.Sprint(int(wait.Seconds())))
		}
		c.fail(http.StatusTooManyRequests, "You have exceeded a secondary rate limit")
	}})
}

// Fail answers the next request that matches with that status, and does not carry it out.
func (h *Hub) Fail(match string, status int) {
	h.inject(match, fault{instead: func(c *call) { c.fail(status, http.StatusText(status)) }})
}

// Lose carries out the next request that matches, then drops the connection.
func (h *Hub) Lose(match string) {
	h.inject(match, fault{after: func(*call) { panic(http.ErrAbortHandler) }})
}

// Hold carries out the next request that matches, closes done, and keeps the answer back until release is called or the client has gone.
func (h *Hub) Hold(match string) (done <-chan struct{}, release func()) {
	carried, released := make(chan struct{}), make(chan struct{})
	h.inject(match, fault{after: func(c *call) {
		close(carried)
		select {
		case <-released:
		case <-h.closing:
		case <-c.Context().Done():
		}
	}})
	return carried, sync.OnceFunc(func() { close(released) })
}
