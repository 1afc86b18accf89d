package when

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxListed is the most times of day that are worth reading one by one.
const maxListed = 6

// Words says a rule in English, without its zone.
func (r Rule) Words() string {
	switch {
	case r.Every > 0:
		return "Every " + lengthWords(r.Every)
	case len(r.Times) == 0:
		return "Once, on " + r.Start.In(r.Location()).Format("Mon 2 Jan 2006 at 15:04")
	}
	first, last := r.Times[0], r.Times[len(r.Times)-1]
	step := (last - first) / max(1, len(r.Times)-1)
	even := len(r.Times) > 3
	for i, minute := range r.Times {
		even = even && minute == first+i*step
	}
	times := "at " + list(r.Times, clockWords)
	switch every := "every " + lengthWords(time.Duration(step)*time.Minute); {
	case even && first == 0 && last+step == 24*60:
		times = every
	case even:
		times = every + " from " + clockWords(first) + " to " + clockWords(last)
	case len(r.Times) > maxListed:
		times = fmt.Sprintf("%d times from %s to %s", len(r.Times), clockWords(first), clockWords(last))
	}
	switch days := r.dayWords(); {
	case strings.HasPrefix(times, "at"):
		return "Every " + days + " " + times
	case days == "day" && even:
		return "E" + times[1:]
	default:
		return "Every " + days + ", " + times
	}
}

func (r Rule) dayWords() string {
	weekdays := list(r.Weekdays, time.Weekday.String)
	switch {
	case r.Nth != 0:
		weekdays = "the " + append([]string{"last", ""}, ordinals...)[r.Nth+1] + " " + weekdays
	case slices.Equal(r.Weekdays, workdays):
		weekdays = "weekday"
	}
	period, months := "month", list(r.Months, time.Month.String)
	if r.Stride > 1 {
		period = fmt.Sprintf("%d %ss", r.Stride, r.Unit)
	}
	var words string
	switch days := "the " + list(r.Days, r.numberWords); {
	case len(r.Days) > 0 && len(r.Weekdays) > 0:
		words = weekdays + " and on " + days
	case len(r.Days) > 0 || r.Nth != 0:
		if len(r.Days) == 0 {
			days = weekdays
		}
		if months != "" && r.Stride < 2 {
			return months + " on " + days
		}
		words = period + " on " + days
	case r.Stride > 1 && weekdays != "":
		words = period + " on " + strings.Replace(weekdays, "weekday", "weekdays", 1)
	case r.Stride > 1:
		words = period
	case weekdays == "" || len(r.Weekdays) == 7:
		words = "day"
	default:
		words = weekdays
	}
	if months != "" {
		words += " in " + months
	}
	return words
}

func (r Rule) numberWords(number int) string {
	switch last := number % 10; {
	case number == 31 && r.Clamp:
		return "last day"
	case last >= 1 && last <= 3 && number/10 != 1:
		return strconv.Itoa(number) + []string{"st", "nd", "rd"}[last-1]
	default:
		return strconv.Itoa(number) + "th"
	}
}

func clockWords(minute int) string { return fmt.Sprintf("%02d:%02d", minute/60, minute%60) }

// lengthWords follows "every", so one of a unit is only its name.
func lengthWords(length time.Duration) string {
	name, size := "second", time.Second
	if length%time.Hour == 0 {
		name, size = "hour", time.Hour
	} else if length%time.Minute == 0 {
		name, size = "minute", time.Minute
	}
	if length == size {
		return name
	}
	return strconv.FormatFloat(float64(length)/float64(size), 'f', -1, 64) + " " + name + "s"
}

func list[T any](values []T, say func(T) string) (words string) {
	for i, value := range values {
		if i > 0 && i == len(values)-1 {
			words += " and "
		} else if i > 0 {
			words += ", "
		}
		words += say(value)
	}
	return words
}
