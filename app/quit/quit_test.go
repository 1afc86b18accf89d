package quit

import (
	"testing"

	"osmia/core/wire"
)

func TestDescribe(t *testing.T) {
	for want, status := range map[string]wire.Status{
		"":                          {Running: true},
		"Still running: 1 terminal": {Terminals: 1},
		"Still running: 2 threads, 3 terminals, 1 scheduled run": {Working: 2, Terminals: 3, Scheduled: 1},
	} {
		if got := Describe(status); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
