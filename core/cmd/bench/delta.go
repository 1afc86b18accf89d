package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"osmia/core/testbed"
)

const (
	deltaRounds = 5
	deltaCount  = 400
	deltaPace   = 10 * time.Millisecond
	// deltaAllowance is what Osmia may add, in milliseconds.
	deltaAllowance = 5
	// blank is a word of the reply that becomes the time at which it leaves the model.
	blank = "@T"
)

var stamps = regexp.MustCompile(`@(\d{16})`)

// deltaDelay times each word from the model to a client, against the same harness with nothing between it and its caller.
func deltaDelay(harness string) func(context.Context) ([]row, error) {
	return func(ctx context.Context) ([]row, error) {
		return inProfile(func(p *testbed.Profile) ([]row, error) {
			clock := httptest.NewServer(stamping(p.Model.URL))
			defer clock.Close()
			if err := repoint(p.User, p.Model.URL, clock.URL); err != nil {
				return nil, err
			}
			c, err := newChat(ctx, p, harness)
			if err != nil {
				return nil, err
			}
			bare := &bareHarness{Profile: p}
			defer bare.stop()
			if err := bareStarts[harness](bare, ctx); err != nil {
				return nil, err
			}
			prompt := "!say" + strings.Repeat(" "+blank, deltaCount)
			medians, err := interleave(deltaRounds,
				slowestHundredth(func(hear func(string)) error {
					return c.turn(ctx, prompt, func(piece string, _ time.Time) { hear(piece) })
				}),
				slowestHundredth(func(hear func(string)) error { return bare.turn(prompt, hear) }))
			if err != nil {
				return nil, err
			}
			return []row{{
				what: "A delta from model to client, p99", ours: medians[0], baseline: medians[1], unit: "ms", against: "bare " + harness,
				target: fmt.Sprintf("under %d ms more", deltaAllowance), met: medians[0]-medians[1] < deltaAllowance,
			}}, nil
		})
	}
}

// slowestHundredth gives the 99th percentile of how late a turn's words were first heard.
func slowestHundredth(turn func(hear func(string)) error) sampler {
	return func() (float64, error) {
		delays, began := map[int64]float64{}, time.Now().UnixMicro()
		err := turn(func(text string) {
			for _, found := range stamps.FindAllStringSubmatch(text, -1) {
				if left, _ := strconv.ParseInt(found[1], 10, 64); left > began && delays[left] == 0 {
					delays[left] = millisSince(time.UnixMicro(left))
				}
			}
		})
		if err != nil {
			return 0, err
		}
		// A reply that is over replaces its last deltas, for a client that has yet to read them.
		if len(delays) < deltaCount*99/100 {
			return 0, fmt.Errorf("only %d of %d deltas came", len(delays), deltaCount)
		}
		return slices.Sorted(maps.Values(delays))[(len(delays)-1)*99/100], nil
	}
}

// stamping stands in front of the model. It paces the deltas, and fills in each one's blank.
func stamping(model string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// The server closes a request's body once the response begins, which would cut a relay of it short.
		body, _ := io.ReadAll(r.Body)
		response, err := http.Post(model+r.URL.RequestURI(), "application/json", bytes.NewReader(body))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer func() { _ = response.Body.Close() }()
		w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
		w.WriteHeader(response.StatusCode)
		for lines := bufio.NewReader(response.Body); err == nil; {
			var line string
			if line, err = lines.ReadString('\n'); strings.Count(line, blank) == 1 {
				err = pause(r.Context(), deltaPace)
				line = strings.Replace(line, blank, "@"+strconv.FormatInt(time.Now().UnixMicro(), 10), 1)
			}
			if _, _ = io.WriteString(w, line); line == "\n" {
				_ = http.NewResponseController(w).Flush()
			}
		}
	}
}

// repoint changes the model's address in a fresh profile's configuration.
func repoint(home, from, to string) error {
	return filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil || !bytes.Contains(text, []byte(from)) {
			return err
		}
		return os.WriteFile(path, bytes.ReplaceAll(text, []byte(from), []byte(to)), 0o600)
	})
}
