package schedule

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var (
	noon = time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC)
	east = time.FixedZone("east", 2*60*60)
)

func TestParseWhen(t *testing.T) {
	for when, want := range map[string]time.Duration{
		"in 30 minutes": 30 * time.Minute, "  In  2\u00a0SECONDS ": 2 * time.Second, "in 1h30m": 90 * time.Minute, "in 1.5 hours": 90 * time.Minute,
		"in an hour": time.Hour, "in half an hour": 30 * time.Minute, "in 1 day, 2 hours and 5 min": 26*time.Hour + 5*time.Minute,
		"2030-06-01T13:00:00Z": time.Hour, "2030-06-01 15:00": time.Hour, "at 2030-06-01t09:00-04:00": time.Hour,
	} {
		if got, err := ParseWhen(when, noon, east); err != nil || got.Sub(noon) != want {
			t.Errorf("%q: got %v, %v", when, got.Sub(noon), err)
		}
	}
	for when, want := range map[string]string{
		"": "in 30 minutes", "soon": "in 30 minutes", "in 30": "in 30 minutes", "03/04": "in 30 minutes", "in 2 months": "in 30 minutes",
		"in -5 minutes": "in 30 minutes", "in 1,5 hours": "in 30 minutes", "in 5 ms": "in 30 minutes", "2030-02-30 10:00": "in 30 minutes",
		"in 0 seconds": "not in the future", "2030-06-01 13:00": "not in the future", "in 99999999999999999999 weeks": "ten years",
	} {
		if _, err := ParseWhen(when, noon, east); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", when, err, want)
		}
	}
}

func TestEverySpellingOfADelayAgrees(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h, m, s := rapid.IntRange(0, 99).Draw(t, "h"), rapid.IntRange(0, 999).Draw(t, "m"), rapid.IntRange(1, 99).Draw(t, "s")
		format := rapid.SampledFrom([]string{"in %dh%dm%ds", "in %d hours %d minutes and %d seconds", "IN %d hr, %d mins, %d sec"}).Draw(t, "format")
		got, err := ParseWhen(fmt.Sprintf(format, h, m, s), noon, east)
		if want := time.Duration(h*3600+m*60+s) * time.Second; err != nil || got.Sub(noon) != want {
			t.Fatalf("got %v, %v; want %v", got.Sub(noon), err, want)
		}
	})
}

func FuzzParseWhenStaysInRange(f *testing.F) {
	f.Add("in 1h and 5 s")
	f.Add("2031-01-01 00:00")
	f.Fuzz(func(t *testing.T, when string) {
		if due, err := ParseWhen(when, noon, east); err == nil && (!due.After(noon) || due.Sub(noon) > horizon) {
			t.Fatalf("%q is %v", when, due)
		}
	})
}
