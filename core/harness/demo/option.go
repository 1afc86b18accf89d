package demo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"
)

// The demo's figures are made up, to give the meters something to show.
const (
	contextSize     = 200_000
	instructionSize = 12_000
	dollarsPerToken = 1e-5
)

// choices gives the values of each option, the usual one first.
func (s *session) choices() map[acp.SessionConfigId][]acp.SessionConfigValueId {
	models := []acp.SessionConfigValueId{"scripted", "scripted-small"}
	if s.reviewing() {
		// A team needs distinct models.
		models = append(models, "scripted-2", "scripted-3", "scripted-4", "scripted-5")
	}
	return map[acp.SessionConfigId][]acp.SessionConfigValueId{
		"model":         models,
		"thought_level": {"medium", "low", "high"},
		"mode":          {"work", "plan"},
	}
}

func (s *session) options() (options []acp.SessionConfigOption) {
	for _, id := range []acp.SessionConfigId{"model", "thought_level", "mode"} {
		var values acp.SessionConfigSelectOptionsUngrouped
		for _, value := range s.choices()[id] {
			values = append(values, acp.SessionConfigSelectOption{Value: value, Name: caption(string(value))})
		}
		option := acp.NewSessionConfigOptionSelect(cmp.Or(s.chosen[id], values[0].Value), acp.SessionConfigSelectOptions{Ungrouped: &values})
		option.Select.Id, option.Select.Name, option.Select.Category = id, caption(string(id)), new(acp.SessionConfigOptionCategory(id))
		options = append(options, option)
	}
	return options
}

func caption(id string) string {
	return strings.ToUpper(id[:1]) + strings.NewReplacer("-", " ", "_", " ").Replace(id[1:])
}

func (a *agent) SetSessionConfigOption(_ context.Context, request acp.SetSessionConfigOptionRequest) (response acp.SetSessionConfigOptionResponse, err error) {
	set := cmp.Or(request.ValueId, &acp.SetSessionConfigOptionValueId{})
	s, err := a.find(set.SessionId)
	if err != nil {
		return response, err
	}
	if !slices.Contains(s.choices()[set.ConfigId], set.Value) {
		return response, acp.NewRequestError(failureCode, fmt.Sprintf("the choices are %v", s.choices()[set.ConfigId]), nil)
	}
	s.chosen[set.ConfigId] = set.Value
	return acp.SetSessionConfigOptionResponse{ConfigOptions: s.options()}, nil
}

func (s *session) model() acp.SessionConfigValueId {
	return cmp.Or(s.chosen["model"], s.choices()["model"][0])
}

func (s *session) planning() bool { return s.chosen["mode"] == "plan" }

func commands() acp.SessionUpdate {
	return acp.SessionUpdate{AvailableCommandsUpdate: &acp.SessionAvailableCommandsUpdate{AvailableCommands: []acp.AvailableCommand{
		{Name: "tour", Description: "Explain the sample project"},
		{Name: "fix", Description: "Trim the stray dashes"},
		{Name: "test", Description: "Run the sample's tests"},
		{Name: "compact", Description: "Shorten the context"},
	}}}
}

// spend fills the context no further than half, so that a load test never causes a handoff.
func (s *session) spend(tokens int64) {
	s.tokens += tokens
	s.held = max(s.held, min(max(s.held, instructionSize)+tokens, contextSize/2))
}

func (t *turn) report(ctx context.Context) error {
	s := t.session
	return t.update(ctx, acp.SessionUpdate{UsageUpdate: &acp.SessionUsageUpdate{
		Used: max(s.held, instructionSize), Size: contextSize, Cost: &acp.Cost{Amount: float64(s.tokens) * dollarsPerToken, Currency: "USD"},
	}})
}
