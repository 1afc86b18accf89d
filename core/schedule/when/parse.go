package when

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"osmia/core/wire"
)

const (
	maxLength = 200
	// horizon is the furthest ahead that a first run can be, and the longest interval.
	horizon  = 10 * 366 * day
	examples = `write it like "in 30 minutes", "tomorrow at 9am", "2030-03-04 17:00", "every weekday at 9" or "0 9 * * 1-5"`
)

var errTooFar = errors.New("that is more than ten years away; give a nearer time")

// Parse reads a time as of now. Unless the text names a zone, its times are in the given one, or else the machine's.
func Parse(text, zone string, now time.Time) (Rule, error) {
	if len(text) > maxLength {
		return Rule{}, wire.Errorf(wire.Invalid, "a time takes at most %d characters; %s", maxLength, examples)
	}
	fields, zone := cutZone(strings.Fields(strings.ToLower(norm.NFKC.String(text))), zone)
	place, err := Zone(zone)
	if err != nil {
		return Rule{}, err
	}
	rule, err := read(fields, now.In(place))
	if err == nil {
		err = rule.begin(now.In(place))
	}
	if err != nil {
		return Rule{}, wire.Errorf(wire.Invalid, "cannot schedule %q: %v", strings.TrimSpace(text), err)
	}
	return rule, nil
}

// cutZone takes off cron's leading CRON_TZ=, or a zone's name at the end.
func cutZone(fields []string, zone string) ([]string, string) {
	if len(fields) == 0 {
		return fields, zone
	}
	if key, value, found := strings.Cut(strings.Join(fields, " "), "="); found && (strings.TrimSpace(key) == "cron_tz" || strings.TrimSpace(key) == "tz") {
		if rest := strings.Fields(value); len(rest) > 0 {
			return rest[1:], rest[0]
		}
	}
	last := fields[len(fields)-1]
	area, _, nested := strings.Cut(last, "/")
	if _, weekday := weekdayNamed(area); last == "utc" || last == "gmt" || nested && !weekday && isWord(area) {
		return fields[:len(fields)-1], last
	}
	return fields, zone
}

func read(fields []string, now time.Time) (Rule, error) {
	if len(fields) == 0 {
		return Rule{}, errors.New("it is empty; " + examples)
	}
	if at, found := readISO(strings.TrimPrefix(strings.Join(fields, " "), "at "), now.Location()); found {
		return Rule{Start: at}, nil
	}
	if isCron(fields) {
		return readCron(fields)
	}
	p, err := readPhrase(strings.Join(fields, " "))
	if err != nil {
		return Rule{}, err
	}
	if p.every {
		return p.repeating()
	}
	at, err := p.once(now)
	return Rule{Start: at}, err
}

func readISO(text string, zone *time.Location) (time.Time, bool) {
	text = strings.ReplaceAll(strings.Replace(strings.ToUpper(text), " ", "T", 1), " ", "")
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", "20060102T150405"} {
		if shown, err := time.Parse(layout, text); err == nil {
			return instant(shown, zone), true
		}
		for _, offset := range []string{"Z07:00", "Z0700", "Z07"} {
			if at, err := time.Parse(layout+offset, text); err == nil {
				return at, true
			}
		}
	}
	return time.Time{}, false
}

// begin gives a rule its zone and its first run.
func (r *Rule) begin(now time.Time) error {
	r.Zone = now.Location().String()
	switch {
	case r.Every > 0:
		r.Start = now.Add(r.Every)
	case len(r.Times) > 0:
		unstrided := *r
		unstrided.Stride = 0
		if r.Start = unstrided.Next(now); r.Start.IsZero() {
			return errors.New(`that date never comes; for the end of each month, write "every month on the last day at 9"`)
		}
	}
	// The store keeps milliseconds.
	r.Start = r.Start.Truncate(time.Millisecond).In(now.Location())
	switch {
	case !r.Start.After(now):
		return fmt.Errorf(`that is not in the future (it is now %s); give a later time, such as "in 30 minutes"`, now.Format("15:04 MST on Mon 2 Jan 2006"))
	case r.Start.Sub(now) > horizon:
		return errTooFar
	}
	return nil
}
