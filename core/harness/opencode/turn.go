package opencode

import (
	"cmp"
	"net/http"
	"regexp"
	"time"

	"osmia/core/harness"
	"osmia/core/wire"
)

// longRetry is more than OpenCode ever waits of its own accord, so it is a provider's reset.
const longRetry = time.Minute

var limitWords = regexp.MustCompile(`(?i)usage limit|exceeded your current quota`)

type turn struct {
	Options harness.Options
	// Unsent is the prompt, while its session is being made.
	Unsent *harness.Input
	// Working is set once OpenCode has begun, and Idle when it has finished.
	Working, Idle, Stopping bool
	// Confirmed is set once the prompt needs no Received.
	Confirmed bool
	// Steering counts the steering prompts on their way. Steered is the latest one's message,
	// Answered the latest that the model was given, and Latest the latest reply. Ids sort by time.
	Steering                  int
	Steered, Answered, Latest string
	// Replies has each session's unfinished message, Texts the parts that stream, and Tools the open calls.
	Replies map[string]info
	Texts   map[string]text
	Tools   map[string]bool
	Usage   wire.Usage
	// Failure is the latest error. Halting is set until the early "idle" that follows one.
	Failure failure
	Halting bool
	// Limit describes the usage limit that the turn met, which ends at Reset, in Unix milliseconds.
	Limit string
	Reset int64
}

// text is a reply or thinking that streams. Cut is set once a tool call has closed its first stretch.
type text struct {
	Kind   wire.Kind
	Parent string
	Cut    bool
}

func newTurn() *turn {
	return &turn{Replies: map[string]info{}, Texts: map[string]text{}, Tools: map[string]bool{}}
}

func (d *driver) status(p *properties, at int64) events {
	t, own := d.Turn, p.SessionID == d.Session
	switch kind := p.Status.Type; {
	case own && kind == "busy":
		return d.busy()
	case t == nil || !t.Working:
	case kind == "retry" && d.follows(p.SessionID):
		return d.retry(p.Status, at)
	case own && kind == "idle":
		// The message's last updates, and a second "idle", are still to come.
		if _, replying := t.Replies[d.Session]; replying && t.Halting {
			t.Halting = false
			return nil
		}
		t.Idle = true
		return d.conclude()
	}
	return nil
}

func (d *driver) busy() events {
	t := d.Turn
	if t == nil {
		d.join()
		return events{harness.Began{}}
	}
	if t.Working {
		return nil
	}
	t.Working = true
	if t.Stopping {
		return append(t.confirm(), d.abort()...)
	}
	return t.confirm()
}

// join follows a turn that Osmia did not prompt.
func (d *driver) join() {
	d.Turn = cmp.Or(d.Turn, newTurn())
	d.Turn.Working, d.Turn.Confirmed = true, true
}

func (t *turn) confirm() events {
	if t.Confirmed {
		return nil
	}
	t.Confirmed = true
	return events{harness.Received{}}
}

// retry ends the turn at a usage limit, where OpenCode would sleep, so that Osmia can wait or change harness.
func (d *driver) retry(s status, at int64) events {
	t := d.Turn
	var out events
	for _, key := range sortedKeys(t.Texts) {
		out = append(out, harness.TextEnded{Key: key, Kind: t.Texts[key].Kind, Partial: true, Parent: t.Texts[key].Parent})
	}
	clear(t.Texts)
	told := s.Action.Reason == "account_rate_limit" || s.Next-at > longRetry.Milliseconds()
	switch {
	case !d.Screen && (told || s.Action.Reason != "" || limitWords.MatchString(s.Message)):
		if t.Limit = "OpenCode has reached a usage limit: " + s.Message; told {
			t.Reset = s.Next
		}
		return append(out, d.abort()...)
	case s.Attempt == 1:
		return append(out, harness.Notice{Text: "The model's API failed (" + s.Message + "). OpenCode is trying again."})
	}
	return out
}

// conclude ends an idle turn, unless a steering prompt came too late for its last step.
func (d *driver) conclude() events {
	t := d.Turn
	if !t.Idle || t.Steering > 0 {
		return nil
	}
	end := t.outcome()
	if end.Outcome == wire.TurnCompleted && t.Steered > t.Answered {
		// Sending the same message again, with nothing added, has it answered.
		body := d.body([]object{})
		body["messageID"] = t.Steered
		t.Working, t.Idle, t.Answered = false, false, t.Steered
		return post(d.turnOrder(), d.path("message"), body)
	}
	out := d.withdrawAll()
	if anchor := max(t.Latest, t.Steered); anchor != "" {
		out = append(out, harness.Anchor{ID: anchor})
	}
	d.Turn = nil
	clear(d.Allowed)
	return append(out, end)
}

func (t *turn) outcome() harness.Ended {
	end := harness.Ended{Outcome: wire.TurnFailed, Reason: t.Failure.String(), Usage: new(t.Usage)}
	switch {
	case t.Limit != "" && !t.Stopping:
		end.Limited, end.Reason = true, t.Limit
		if t.Reset != 0 {
			end.Reset = time.UnixMilli(t.Reset)
		}
	case t.Stopping || t.Failure.Name == "MessageAbortedError":
		end.Outcome, end.Reason = wire.TurnStopped, ""
	case t.Failure.Name == "ProviderAuthError" || t.Failure.Data.StatusCode == http.StatusUnauthorized:
		// It reads credentials only as it starts.
		end.Retire = true
		end.Reason = "OpenCode is not signed in (" + end.Reason + "); run `" + signIn + "` in a terminal, or correct your API key."
	case t.Failure.Name == "":
		end.Outcome = wire.TurnCompleted
	}
	return end
}
