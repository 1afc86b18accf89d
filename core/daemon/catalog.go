package daemon

import (
	"fmt"

	"osmia/core/harness"
	"osmia/core/harness/acp"
	"osmia/core/harness/claude"
	"osmia/core/harness/codex"
	"osmia/core/harness/opencode"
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
	demo := acp.Harness("demo", "Demo agent", []string{d.Executable, "demo-agent"})
	demo.Scripted = true
	catalog := append(builtIn(), demo)
	for i := range catalog {
		catalog[i].Enabled = true
	}
	return catalog
}

// Bridge runs `osmia bridge NAME ARGS...`, under a holder.
func Bridge(name string, args []string) error {
	h, err := builtIn().Find(name)
	if err != nil || h.Bridge == nil {
		return fmt.Errorf("there is no bridge named %q", name)
	}
	return h.Bridge(args)
}
