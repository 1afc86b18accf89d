package daemon

import (
	"context"
	"fmt"

	"osmia/core/harness"
	"osmia/core/harness/acp"
	"osmia/core/harness/claude"
	"osmia/core/harness/codex"
	"osmia/core/harness/opencode"
	"osmia/core/harness/reader"
	"osmia/core/harness/screen"
	"osmia/core/settings"
	"osmia/core/wire"
)

// builtIn lists the harnesses that have drivers of their own.
func builtIn() harness.Catalog {
	return harness.Catalog{
		claude.Harness(),
		codex.Harness(),
		opencode.Harness(),
	}
}

func (d *daemon) catalog() harness.Catalog {
	current, _ := d.settings()
	return d.catalogOf(current)
}

func (d *daemon) catalogOf(current settings.Settings) harness.Catalog {
	catalog := builtIn()
	for _, defined := range current.Defined {
		catalog = append(catalog, define(defined))
	}
	for i, h := range catalog {
		catalog[i].Enabled = !current.Off[h.Name]
	}
	demo := acp.Harness("demo", "Demo agent", []string{d.Executable, "demo-agent"})
	demo.Scripted, demo.Enabled, demo.Can.Fork, demo.Inspect = true, true, false, nil
	// It has no plugins or hooks to leave out.
	demo.Seals = true
	return append(catalog, demo)
}

func define(defined settings.Definition) harness.Harness {
	if defined.Terminal {
		return screen.Harness(defined.Name, defined.Label, defined.Command, defined.Quiet)
	}
	return acp.Harness(defined.Name, defined.Label, defined.Command)
}

// offered is the catalog as people see it. The demo agent always runs, but is on offer only in demo mode.
func (d *daemon) offered(current settings.Settings) harness.Catalog {
	catalog := d.catalogOf(current)
	for i, h := range catalog {
		catalog[i].Enabled = !current.Off[h.Name] && (!h.Scripted || demoMode())
	}
	return catalog
}

func (d *daemon) kinds(context.Context) (kinds []wire.HarnessKind, _ error) {
	current, _ := d.settings()
	for _, h := range d.offered(current) {
		kinds = append(kinds, h.HarnessKind)
	}
	return kinds, nil
}

// Bridge runs `osmia bridge NAME ARGS...`, under a holder.
func Bridge(name string, args []string) error {
	switch name {
	case screen.BridgeName:
		return screen.Bridge(args)
	case reader.Name:
		return reader.Bridge(args)
	}
	h, err := builtIn().Find(name)
	if err != nil || h.Bridge == nil {
		return fmt.Errorf("there is no bridge named %q", name)
	}
	return h.Bridge(args)
}
