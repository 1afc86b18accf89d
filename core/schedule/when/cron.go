package when

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

const cronExample = `cron takes a minute, an hour, a day, a month and a weekday, as in "0 9 * * mon-fri"`

// isCron tells cron from words by its first two fields, which have no letters.
func isCron(fields []string) bool {
	numeric := func(field string) bool { return strings.Trim(field, "0123456789*?,-/") == "" }
	return fields[0][0] == '@' || fields[0][0] == '*' || len(fields) > 2 && numeric(fields[0]) && numeric(fields[1])
}

func readCron(fields []string) (Rule, error) {
	if fields[0] == "@every" {
		p, err := readPhrase(strings.Join(fields, " ")[1:])
		if err != nil {
			return Rule{}, err
		}
		if p.dated() || len(p.clocks)+len(p.months) > 0 {
			return Rule{}, errUnclear
		}
		return p.interval()
	}
	fields = strings.Fields(strings.NewReplacer(" , ", ",", ", ", ",", " ,", ",").Replace(strings.Join(fields, " ")))
	if len(fields) == 5 {
		fields[4] = sundayAsZero(fields[4])
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), ": strconv")
		return Rule{}, fmt.Errorf("%s; %s", reason, cronExample)
	}
	spec, ok := parsed.(*cron.SpecSchedule)
	if !ok || spec.Minute == 0 || spec.Hour == 0 || spec.Dom == 0 || spec.Month == 0 || spec.Dow == 0 {
		return Rule{}, errors.New("a field is empty; " + cronExample)
	}
	var rule Rule
	for _, hour := range members[int](spec.Hour) {
		for _, minute := range members[int](spec.Minute) {
			rule.Times = append(rule.Times, hour*60+minute)
		}
	}
	rule.Days, rule.Months, rule.Weekdays = limits[int](spec.Dom), limits[time.Month](spec.Month), limits[time.Weekday](spec.Dow)
	return rule, nil
}

// sundayAsZero rewrites a weekday field for the library, whose week ends at 6.
func sundayAsZero(field string) string {
	parts := strings.Split(field, ",")
	for i, part := range parts {
		span, stride, strided := strings.Cut(part, "/")
		from, to, _ := strings.Cut(span, "-")
		first, err := strconv.Atoi(from)
		if weekday, named := weekdayNamed(from); named {
			first, err = int(weekday), nil
		}
		step, _ := strconv.Atoi(stride)
		switch {
		case span == "7" || span == "7-7":
			parts[i] = "0"
		case from == "7":
			parts[i] = "0" + part[1:]
		case err != nil || to != "7" && (to != "sun" || first == 0) || strided && step < 1:
		case (7-first)%max(step, 1) == 0:
			parts[i] = fmt.Sprintf("%d-6/%d,0", first, max(step, 1))
		default:
			parts[i] = fmt.Sprintf("%d-6/%d", first, step)
		}
	}
	return strings.Join(parts, ",")
}

// starBit is how the library marks a field that was a star.
const starBit = 1 << 63

func members[T ~int](bits uint64) (values []T) {
	for n := range 63 {
		if bits&(1<<n) != 0 {
			values = append(values, T(n))
		}
	}
	return values
}

func limits[T ~int](bits uint64) []T {
	if bits&starBit != 0 {
		return nil
	}
	return members[T](bits)
}
