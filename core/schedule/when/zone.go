package when

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // A stored schedule must keep its zone on a machine that lacks it.

	"osmia/core/wire"
)

const day = 24 * time.Hour

// zoneFiles is where both systems keep their zones.
const zoneFiles = "/usr/share/zoneinfo"

// zones holds each *time.Location by its name, since loading one reads a file.
var zones sync.Map

// Location is the rule's zone.
func (r Rule) Location() *time.Location {
	zone, err := load(r.Zone)
	if err != nil {
		return time.UTC
	}
	return zone
}

func load(name string) (*time.Location, error) {
	if zone, known := zones.Load(name); known {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}

// Zone finds an IANA zone, in any case. With no name, it is the machine's.
func Zone(name string) (*time.Location, error) {
	name = strings.TrimSpace(name)
	if name == "" || strings.EqualFold(name, "local") {
		return machineZone(), nil
	}
	if strings.EqualFold(name, "utc") || strings.EqualFold(name, "gmt") {
		return time.UTC, nil
	}
	// EST is a zone too, but one with no summer time, which is never what was meant.
	if zone, err := load(respell(name)); err == nil && (len(name) > 4 || strings.Contains(name, "/")) {
		return zone, nil
	}
	return nil, wire.Errorf(wire.Invalid, "there is no time zone named %.100q; name a place, such as Europe/Paris or America/New_York", name)
}

// respell gives a zone's name the case that its file has.
func respell(name string) string {
	var parts []string
	for part := range strings.SplitSeq(name, "/") {
		files, _ := os.ReadDir(filepath.Join(zoneFiles, filepath.Join(parts...)))
		at := slices.IndexFunc(files, func(file os.DirEntry) bool { return strings.EqualFold(file.Name(), part) })
		if at < 0 {
			return name
		}
		parts = append(parts, files[at].Name())
	}
	return strings.Join(parts, "/")
}

// machineZone is read afresh, since a laptop changes zones under a running daemon.
func machineZone() *time.Location {
	link, _ := os.Readlink("/etc/localtime")
	name := cmp.Or(strings.TrimPrefix(os.Getenv("TZ"), ":"), link)
	if _, under, found := strings.Cut(name, "zoneinfo/"); found {
		name = under
	}
	if zone, err := load(name); err == nil && name != "" {
		return zone
	}
	return time.Local
}

// wall is what a zone's clocks show at a moment, as a time in UTC, where every day is alike.
func wall(moment time.Time, zone *time.Location) time.Time {
	_, offset := moment.In(zone).Zone()
	return moment.UTC().Add(time.Duration(offset) * time.Second)
}

// instant is the first moment at which a zone's clocks show a wall time or a later one.
func instant(shown time.Time, zone *time.Location) time.Time {
	for from := shown.Add(-day).In(zone); ; {
		_, offset := from.Zone()
		at := shown.Add(-time.Duration(offset) * time.Second).In(zone)
		if at.Before(from) {
			return from
		}
		// On the last day of a leap year, Go can give an end that has passed.
		_, end := from.ZoneBounds()
		if !end.After(from) || at.Before(end) {
			return at
		}
		from = end
	}
}
