package opencode

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"osmia/core/wire"
)

// opened is what the bridge learns before the first prompt. It is made of chosen
// fields, since the server's configuration and providers come with their API keys.
type opened struct {
	Failure string
	Lost    bool
	Session string
	Offer   wire.Offer
	// Sizes has each model's context size.
	Sizes map[string]int64
	// Model is the default, and PlanModel the default in plan mode.
	Model, PlanModel string
	// Servers names the MCP servers.
	Servers []string
	// Outputs is the folder where OpenCode leaves a long result for the model to read.
	Outputs string
	// Attach is the command for the TUI, and AttachEnv its credentials.
	Attach, AttachEnv []string
}

type provider struct {
	ID, Name string
	Models   map[string]struct {
		Name, Family string
		Released     string `json:"release_date"`
		Limit        struct{ Context int64 }
		Capabilities struct{ Input struct{ Image bool } }
		Variants     map[string]struct{}
	}
}

type configuration struct {
	Model        string
	SmallModel   string `json:"small_model"`
	DefaultAgent string `json:"default_agent"`
	Agent        map[string]struct{ Model string }
	MCP          map[string]struct{}
}

type catalog struct {
	Providers []provider
	// Default is each provider's best model.
	Default map[string]string
}

var (
	// effortOrder only sorts a model's variants, which come as a JSON object.
	effortOrder = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
	// smallFamilies are those from which OpenCode takes a small model when none is configured.
	smallFamilies = []string{"gemini-flash", "gpt-nano", "claude-haiku"}
)

func (b *bridge) open() {
	o := opened{Outputs: filepath.Join(dataDir(os.Environ()), "tool-output")}
	err := b.survey(&o)
	if err == nil && b.Reads {
		err = b.checkTools()
	}
	if err == nil {
		o.Session, err = b.session()
		o.Lost = errors.Is(err, errNotFound)
	}
	if err != nil {
		o.Failure = err.Error()
	}
	if b.Screen {
		o.Attach, o.AttachEnv = []string{b.Program, "attach", b.address, "--session", o.Session}, b.credentials()
	}
	b.report(object{"type": "osmia.opened", "opened": o})
}

// checkTools keeps a reviewer from judging what it cannot read.
func (b *bridge) checkTools() error {
	var servers map[string]struct{ Status, Error string }
	if err := b.get("/mcp", &servers); err != nil || servers[b.ToolServer].Status == "connected" {
		return err
	}
	return errors.New("the MCP server through which a reviewer reads is not connected: " + servers[b.ToolServer].Error)
}

func (b *bridge) survey(o *opened) error {
	var config configuration
	var models catalog
	var commands []struct{ Name, Description string }
	if err := b.get("/config", &config); err != nil {
		return err
	}
	if err := errors.Join(b.get("/config/providers", &models), b.get("/command", &commands)); err != nil {
		return err
	}
	o.Servers = slices.Sorted(maps.Keys(config.MCP))
	o.Offer.Commands = []wire.Command{{Name: compact, Description: "Summarise the session to free its context"}}
	for _, c := range commands {
		o.Offer.Commands = append(o.Offer.Commands, wire.Command{Name: c.Name, Description: c.Description})
	}
	usual := cmp.Or(config.Model, b.lastUsed(models))
	o.Model = cmp.Or(config.Agent[cmp.Or(config.DefaultAgent, "build")].Model, usual)
	o.PlanModel = cmp.Or(config.Agent[planAgent].Model, usual)
	o.list(models, cmp.Or(config.SmallModel, models.small(o.Model)))
	return nil
}

func (o *opened) list(models catalog, small string) {
	o.Sizes = map[string]int64{}
	for _, p := range models.Providers {
		for _, key := range slices.Sorted(maps.Keys(p.Models)) {
			m, id := p.Models[key], p.ID+"/"+key
			efforts := slices.SortedFunc(maps.Keys(m.Variants), func(a, b string) int {
				return cmp.Or(slices.Index(effortOrder, a)-slices.Index(effortOrder, b), cmp.Compare(a, b))
			})
			o.Sizes[id] = m.Limit.Context
			o.Offer.Models = append(o.Offer.Models, wire.Model{
				ID: id, Label: cmp.Or(m.Name, key), Description: p.Name, Efforts: efforts,
				Default: id == o.Model, Small: id == small, TextOnly: !m.Capabilities.Input.Image,
			})
		}
	}
}

// lastUsed is OpenCode's choice when no model is configured: the latest one picked in its TUI, or else a provider's best.
func (b *bridge) lastUsed(models catalog) string {
	var paths struct{ State string }
	var picked struct {
		Recent []struct{ ProviderID, ModelID string }
	}
	if b.get("/path", &paths) == nil {
		data, _ := os.ReadFile(filepath.Join(paths.State, "model.json"))
		_ = decode(data, &picked)
	}
	for _, recent := range picked.Recent {
		if _, offered := models.provider(recent.ProviderID).Models[recent.ModelID]; offered {
			return recent.ProviderID + "/" + recent.ModelID
		}
	}
	if len(models.Providers) == 0 {
		return ""
	}
	// OpenCode's own free models are always listed, so a provider that the user set up comes first.
	chosen := models.Providers[max(0, slices.IndexFunc(models.Providers, func(p provider) bool { return p.ID != name }))]
	return chosen.ID + "/" + models.Default[chosen.ID]
}

func (c catalog) provider(id string) provider {
	if at := slices.IndexFunc(c.Providers, func(p provider) bool { return p.ID == id }); at >= 0 {
		return c.Providers[at]
	}
	return provider{}
}

// small is the newest cheap model from the same provider as model.
func (c catalog) small(model string) (id string) {
	providerID, _ := splitModel(model)
	newest := ""
	for key, m := range c.provider(providerID).Models {
		if slices.Contains(smallFamilies, m.Family) && m.Released+key > newest {
			id, newest = providerID+"/"+key, m.Released+key
		}
	}
	return id
}

// session finds or forks the session. A new one waits for its first prompt, so that a look at the models leaves none behind.
func (b *bridge) session() (string, error) {
	var found struct{ ID string }
	var err error
	path := "/session/" + url.PathEscape(b.Session)
	switch {
	case b.ForkAt != "":
		return b.fork(path)
	case b.Session != "":
		err = b.get(path, &found)
	case b.Screen:
		err = b.post("/session", nil, &found)
	}
	return found.ID, err
}

type listedMessage struct{ Info struct{ ID string } }

func (b *bridge) fork(path string) (string, error) {
	var messages []listedMessage
	if err := b.get(path+"/message", &messages); err != nil {
		return "", err
	}
	at := slices.IndexFunc(messages, func(m listedMessage) bool { return m.Info.ID == b.ForkAt })
	if at < 0 {
		return "", errNotFound
	}
	// OpenCode copies what comes before the message that it is given.
	body := object{}
	if at+1 < len(messages) {
		body["messageID"] = messages[at+1].Info.ID
	}
	var made struct{ ID, Directory string }
	if err := b.post(path+"/fork", body, &made); err != nil {
		return "", err
	}
	return made.ID, b.bringHere(made.ID, made.Directory)
}

// bringHere moves a copy to this folder, since it would go on working in its original's. OpenCode moves a
// session only within a project, such as to another worktree. Any other copy is removed, and counts as lost.
func (b *bridge) bringHere(session, from string) error {
	here, err := os.Getwd()
	if err != nil || from == here {
		return err
	}
	if b.post("/experimental/control-plane/move-session", object{"sessionID": session, "destination": object{"directory": here}}, new(any)) == nil {
		return nil
	}
	return errors.Join(errNotFound, b.do(http.MethodDelete, "/session/"+url.PathEscape(session), nil, new(any)))
}
