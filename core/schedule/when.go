package schedule

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"osmia/core/wire"
)

// horizon is the furthest ahead that anything can be scheduled.
const horizon = 10 * 365 * 24 * time.Hour

var units = map[string]time.Duration{
	"s": time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
	"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
	"d": 24 * time.Hour, "day": 24 * time.Hour, "days": 24 * time.Hour,
	"w": 7 * 24 * time.Hour, "week": 7 * 24 * time.Hour, "weeks": 7 * 24 * time.Hour,
}

// A term is an amount and its unit, then what may join it to the next.
var term = regexp.MustCompile(`^(?:(\d+(?:\.\d+)?) ?|(half an?|an?) )([a-z]+)(?:,? and |, ?| |)`)

// ParseWhen reads a delay or an ISO time. A time with no offset is in zone.
// It refuses what it does not know, and never guesses.
func ParseWhen(when string, now time.Time, zone *time.Location) (time.Time, error) {
	text := strings.ToLower(strings.Join(strings.Fields(when), " "))
	var due time.Time
	var ok bool
	if delay, relative := strings.CutPrefix(text, "in "); relative {
		var wait time.Duration
		wait, ok = parseDelay(delay)
		due = now.Add(wait)
	} else {
		due, ok = parseISO(strings.TrimPrefix(text, "at "), zone)
	}
	switch {
	case !ok:
		return due, wire.Errorf(wire.Invalid, `%q is not a time that Osmia reads; write a delay such as "in 30 minutes" or "in 1h30m", or a time such as %q`,
			when, now.In(zone).Add(24*time.Hour).Format("2006-01-02 15:00"))
	case !due.After(now):
		return due, wire.Errorf(wire.Invalid, "%q is not in the future (it is now %s); give a later time", when, now.In(zone).Format("2006-01-02 15:04 MST"))
	case due.Sub(now) > horizon:
		return due, wire.Errorf(wire.Invalid, "%q is more than ten years away; give a nearer time", when)
	}
	return due, nil
}

func parseDelay(text string) (time.Duration, bool) {
	var total float64
	for text != "" {
		match := term.FindStringSubmatch(text)
		if match == nil || units[match[3]] == 0 {
			return 0, false
		}
		amount := 1.0
		if match[1] != "" {
			amount, _ = strconv.ParseFloat(match[1], 64)
		} else if strings.HasPrefix(match[2], "half") {
			amount = 0.5
		}
		total += amount * float64(units[match[3]])
		text = text[len(match[0]):]
	}
	// Past the horizon the exact figure no longer matters, and could overflow.
	return time.Duration(min(total, float64(2*horizon))), true
}

func parseISO(text string, zone *time.Location) (time.Time, bool) {
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if due, err := time.ParseInLocation(layout, text, zone); err == nil {
			return due, true
		}
	}
	return time.Time{}, false
}
