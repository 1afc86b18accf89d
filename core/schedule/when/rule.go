// Package when reads times as people type them, and says when they come round.
// It refuses what it does not know or cannot tell, and never guesses.
package when

import (
	"slices"
	"time"
)

// Rule is a parsed time. It is stored as JSON, so that a change to the grammar never moves a schedule.
// With neither Every nor Times, it comes once, at Start.
type Rule struct {
	// Start is the first time that it comes.
	Start time.Time `json:"start"`
	// Zone is the IANA name of the clock that Times are read on.
	Zone string `json:"zone"`
	// Every is elapsed time between runs, whatever the clocks do.
	Every time.Duration `json:"every,omitempty"`
	// Times are minutes from midnight, in order, on each day that the fields below allow. An empty one allows all.
	Times    []int          `json:"times,omitempty"`
	Weekdays []time.Weekday `json:"weekdays,omitempty"`
	// Days are of the month. With Weekdays too, a day need only be in one of them, as in cron.
	Days   []int        `json:"days,omitempty"`
	Months []time.Month `json:"months,omitempty"`
	// Clamp makes a day that a month lacks its last one.
	Clamp bool `json:"clamp,omitempty"`
	// Nth narrows Weekdays to the first, second and so on of a month. The last is -1.
	Nth int `json:"nth,omitempty"`
	// Stride allows only every so many of Unit, counted from Start.
	Stride int  `json:"stride,omitempty"`
	Unit   Unit `json:"unit,omitempty"`
}

// Unit is a length of the calendar.
type Unit string

// The units.
const (
	Day   Unit = "day"
	Week  Unit = "week"
	Month Unit = "month"
	Year  Unit = "year"
)

// searchDays is past the longest wait between two runs, which is eight years for 29 February.
const searchDays = 11 * 366

// Repeats reports whether it comes more than once.
func (r Rule) Repeats() bool { return r.Every > 0 || len(r.Times) > 0 }

// Next is the first time that it comes after a moment. It is zero if there is none.
// A time that the clocks skip comes as they jump, and one that they repeat comes the first time only.
func (r Rule) Next(after time.Time) time.Time {
	zone := r.Location()
	switch {
	case after.Before(r.Start):
		return r.Start.In(zone)
	case r.Every > 0:
		return r.Start.Add(after.Sub(r.Start).Truncate(r.Every) + r.Every).In(zone)
	case len(r.Times) == 0:
		return time.Time{}
	}
	now, first := wall(after, zone), wall(r.Start, zone).Truncate(day)
	date := now.Truncate(day)
	passed, _ := slices.BinarySearch(r.Times, int(now.Sub(date)/time.Minute)+1)
	for range searchDays {
		if r.allows(date) && r.inStride(date, first) {
			for _, minute := range r.Times[passed:] {
				if at := instant(date.Add(time.Duration(minute)*time.Minute), zone); at.After(after) {
					return at
				}
			}
		}
		date, passed = date.Add(day), 0
	}
	return time.Time{}
}

// Preview lists up to n of the times after a moment.
func (r Rule) Preview(after time.Time, n int) []time.Time {
	times := []time.Time{}
	for at := r.Next(after); !at.IsZero() && len(times) < n; at = r.Next(at) {
		times = append(times, at)
	}
	return times
}

// Since counts the times that it came after one moment and up to another, and gives the last of them.
func (r Rule) Since(after, until time.Time) (count int, last time.Time) {
	at := r.Next(after)
	if r.Every > 0 && !at.After(until) {
		return int(until.Sub(at)/r.Every) + 1, at.Add(until.Sub(at).Truncate(r.Every))
	}
	for ; !at.IsZero() && !at.After(until); at = r.Next(at) {
		count, last = count+1, at
	}
	return count, last
}

func (r Rule) allows(date time.Time) bool {
	if len(r.Months) > 0 && !slices.Contains(r.Months, date.Month()) {
		return false
	}
	number, length := date.Day(), monthLength(date.Year(), date.Month())
	byDay := slices.ContainsFunc(r.Days, func(d int) bool { return d == number || r.Clamp && d > length && number == length })
	byWeekday := slices.Contains(r.Weekdays, date.Weekday()) && (r.Nth == 0 || r.Nth == (number+6)/7 || r.Nth < 0 && number+7 > length)
	return byDay || byWeekday || len(r.Days)+len(r.Weekdays) == 0
}

func (r Rule) inStride(date, first time.Time) bool {
	return r.Stride < 2 || (r.Unit.ordinal(date)-r.Unit.ordinal(first))%r.Stride == 0
}

// ordinal numbers the day, week, month or year that a date is in. A week begins on Monday.
func (u Unit) ordinal(date time.Time) int {
	days := int(date.Unix() / 86400)
	switch u {
	case Week:
		return (days + 3) / 7
	case Month:
		return date.Year()*12 + int(date.Month())
	case Year:
		return date.Year()
	default:
		return days
	}
}

func monthLength(year int, month time.Month) int {
	return time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
}
