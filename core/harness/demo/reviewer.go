package demo

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/coder/acp-go-sdk"

	"osmia/core/harness/demo/script"
	"osmia/core/harness/reader"
)

// EnvCues names a file of Cues, one JSON line each.
const EnvCues = "OSMIA_DEMO_CUES"

// Cue gives a reviewer its directives, when its prompt has the phrase. An empty Model is any.
type Cue struct{ Model, Phrase, Directives string }

func (s *session) reviewing() bool {
	return slices.ContainsFunc(s.servers, func(server acp.McpServer) bool { return server.Stdio != nil && server.Stdio.Name == reader.Name })
}

// cued finds the directives for a prompt: the model's own before those for any, then the longest phrase, then the latest.
func (s *session) cued(prompt string) string {
	cues, _ := os.ReadFile(os.Getenv(EnvCues))
	var best Cue
	for line := range bytes.Lines(cues) {
		var cue Cue
		if json.Unmarshal(line, &cue) != nil || cue.Model != "" && cue.Model != string(s.model()) || !strings.Contains(prompt, cue.Phrase) {
			continue
		}
		if cue.Model != best.Model && best.Model == "" || cue.Model == best.Model && len(cue.Phrase) >= len(best.Phrase) {
			best = cue
		}
	}
	return best.Directives
}

// reviewSteps passes over a prompt's lines that only look like directives, since it quotes other people's text.
func (s *session) reviewSteps(prompt string) ([]script.Step, error) {
	if directives := s.cued(prompt); directives != "" {
		return script.Parse(directives)
	}
	steps, _ := script.Parse(prompt)
	return steps, nil
}

// usageLimit is in a form of Osmia's own, since ACP has none.
func usageLimit(seconds int) error {
	return acp.NewRequestError(failureCode, "The demo agent reached its usage limit.", map[string]int64{"osmiaResetsAt": time.Now().Unix() + int64(seconds)})
}
