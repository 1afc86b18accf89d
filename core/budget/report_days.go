package budget

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"osmia/core/wire"
)

const defaultRange = "30d"

// days is the first and last day of a query, as the ledger writes them.
func (r Reports) days(ctx context.Context, query wire.UsageQuery) (since, until string, err error) {
	// In UTC every day has 24 hours and a midnight, which is not so of the owner's zone.
	today, _ := time.Parse(time.DateOnly, Day(r.Now()))
	ledger, err := r.Store.DaysOfUsage(ctx)
	if err != nil {
		return "", "", err
	}
	// After a flight west, the ledger can hold a day that has yet to begin here.
	until = max(today.Format(time.DateOnly), ledger.Latest)
	if query.Until != "" {
		if _, until, err = readDays(query.Until, today); err != nil {
			return "", "", err
		}
		// A range that names only its end runs back from there.
		if query.Since == "" {
			today, _ = time.Parse(time.DateOnly, until)
		}
	}
	if strings.EqualFold(strings.TrimSpace(query.Since), "all") {
		return min(cmp.Or(ledger.Earliest, until), until), until, nil
	}
	if since, _, err = readDays(cmp.Or(query.Since, defaultRange), today); err == nil && since > until {
		err = wire.Errorf(wire.Invalid, "the range begins on %s, after it ends on %s; begin it earlier", since, until)
	}
	return since, until, err
}

// readDays is the first and last day of the day or month that a text names.
func readDays(text string, today time.Time) (first, last string, err error) {
	day, isMonth, ok := readDay(strings.ToLower(strings.TrimSpace(text)), today)
	if !ok {
		return "", "", wire.Errorf(wire.Invalid, "%.40q is not a day; give a date such as %s, a month such as %s, today, yesterday, month, last-month, or a length such as 7d, 4w or 12mo",
			text, today.Format(time.DateOnly), today.Format("2006-01"))
	}
	end := day
	if isMonth {
		end = day.AddDate(0, 1, -1)
	}
	return day.Format(time.DateOnly), end.Format(time.DateOnly), nil
}

func readDay(text string, today time.Time) (day time.Time, isMonth, ok bool) {
	month := today.AddDate(0, 0, 1-today.Day())
	switch text {
	case "today":
		return today, false, true
	case "yesterday":
		return today.AddDate(0, 0, -1), false, true
	case "month":
		return month, true, true
	case "last-month":
		return month.AddDate(0, -1, 0), true, true
	}
	for _, layout := range []string{time.DateOnly, "2006-01"} {
		if day, err := time.Parse(layout, text); err == nil {
			return day, layout != time.DateOnly, true
		}
	}
	// A length includes today, or this month.
	unit := strings.TrimLeft(text, "0123456789")
	n, err := strconv.ParseUint(strings.TrimSuffix(text, unit), 10, 14)
	switch strings.TrimSpace(unit) {
	case "d", "day", "days":
		day = today.AddDate(0, 0, 1-int(n))
	case "w", "week", "weeks":
		day = today.AddDate(0, 0, 1-7*int(n))
	case "mo", "month", "months":
		day, isMonth = month.AddDate(0, 1-int(n), 0), true
	}
	return day, isMonth, err == nil && n > 0 && day.Year() > 1
}
