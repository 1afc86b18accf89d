package cli_test

import (
	"encoding/json"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"osmia/core/testbed/hub"
)

// hubs has the fake GitHub of each script that uses one.
var hubs sync.Map

// onHub takes the words of hub.Do and prints its result as JSON. The first use must come before
// the daemon starts: it signs the user in, and sets $HUB to the host.
func onHub(ts *testscript.TestScript, _ bool, args []string) {
	known, ok := hubs.Load(ts)
	if !ok {
		h, err := hub.Start(true)
		ts.Check(err)
		ts.Defer(func() { ts.Check(h.Close()) })
		ts.Check(h.Furnish(profileOf(ts).User))
		ts.Setenv("HUB", h.Host)
		known, _ = hubs.LoadOrStore(ts, h)
	}
	result, err := known.(*hub.Hub).Do(args...)
	ts.Check(err)
	ts.Check(json.NewEncoder(ts.Stdout()).Encode(result))
}
