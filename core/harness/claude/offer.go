package claude

import (
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

type model struct {
	Value       string   `json:"value"`
	Label       string   `json:"displayName"`
	Description string   `json:"description"`
	Efforts     []string `json:"supportedEffortLevels"`
	Fast        bool     `json:"supportsFastMode"`
}

type command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Hint        string `json:"argumentHint"`
}

func (d *driver) offeredModels(models []model) (out []wire.Model) {
	for _, m := range models {
		out = append(out, wire.Model{
			ID: m.Value, Label: m.Label, Description: m.Description, Efforts: m.Efforts, Fast: m.Fast,
			Default: m.Value == d.OwnModel, Small: m.Value == "haiku",
		})
	}
	if d.OwnModel != "" && !slices.ContainsFunc(out, func(m wire.Model) bool { return m.Default }) {
		out = append(out, wire.Model{ID: d.OwnModel, Label: d.OwnModel, Description: "From your Claude Code settings", Default: true})
	}
	return out
}

func (d *driver) offer(commands []command) events {
	offer := wire.Offer{Models: d.Models}
	for _, c := range commands {
		// Those with underscores in front are its own plumbing.
		if !strings.HasPrefix(c.Name, "__") {
			offer.Commands = append(offer.Commands, wire.Command(c))
		}
	}
	return events{harness.Offered{Offer: offer}}
}
