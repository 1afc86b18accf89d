package when

import (
	"cmp"
	"time"

	"osmia/core/wire"
)

// Try says how a time would be read, and when it would come.
func Try(query wire.PreviewQuery, now time.Time) (wire.SchedulePreview, error) {
	if query.From != nil {
		now = *query.From
	}
	rule, err := Parse(query.When, query.Zone, now)
	if err != nil {
		return wire.SchedulePreview{}, err
	}
	return wire.SchedulePreview{Words: rule.Words(), Zone: rule.Zone, Repeats: rule.Repeats(), Times: rule.Preview(now, cmp.Or(query.Count, 5))}, nil
}

// ReadMoment reads an ISO time, or a date as its midnight.
func ReadMoment(text string, zone *time.Location) (time.Time, bool) {
	if at, ok := readISO(text, zone); ok {
		return at, true
	}
	return readISO(text+"T00:00", zone)
}
