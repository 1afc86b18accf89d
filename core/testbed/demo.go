package testbed

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"osmia/core/harness/demo"
)

func (p *Profile) cues() string { return filepath.Join(p.root, "demo-cues") }

// OnDemo gives directives to the demo agent as a reviewer, on that model or on any if it is empty, when its prompt
// has the phrase. A model's own come first, then the longest phrase, then the latest.
func (b *Bed) OnDemo(model, phrase string, directives ...string) {
	b.t.Helper()
	b.must(b.CueDemo(model, phrase, directives...))
}

// CueDemo is OnDemo outside a test.
func (p *Profile) CueDemo(model, phrase string, directives ...string) error {
	file, err := os.OpenFile(p.cues(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(demo.Cue{Model: model, Phrase: phrase, Directives: strings.Join(directives, "\n")}), file.Close())
}
