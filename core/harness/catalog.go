package harness

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"osmia/core/platform"
	"osmia/core/wire"
)

// inspectLimit is how long a harness has to say what it is.
const inspectLimit = 20 * time.Second

// Catalog is the harnesses that Osmia can drive.
type Catalog []Harness

// Find returns the harness with that name.
func (c Catalog) Find(name string) (Harness, error) {
	var known []string
	for _, h := range c {
		if h.Name == name {
			return h, nil
		}
		known = append(known, h.Name)
	}
	return Harness{}, wire.Errorf(wire.Invalid, "there is no harness named %.100q; use one of: %s", name, strings.Join(known, ", "))
}

// Usable is Find for a harness that is about to be run.
func (c Catalog) Usable(name string) (Harness, error) {
	h, err := c.Find(name)
	if err == nil && !h.Enabled {
		err = wire.Errorf(wire.Invalid, "%s is turned off; turn it on in Settings or with `osmia harness enable %s`", h.Label, h.Name)
	}
	return h, err
}

// TooOld reports whether a version is known to be older than the driver needs.
func (h Harness) TooOld(version string) bool {
	return semver.IsValid("v"+version) && semver.Compare("v"+version, "v"+h.Oldest) < 0
}

// Locate finds the harness's program, or the command that the settings give for it.
func (h Harness) Locate(env []string, command string) (string, error) {
	path, err := platform.LookPath(env, cmp.Or(command, h.Program))
	switch {
	case err == nil:
		return path, nil
	case command != "":
		return "", fmt.Errorf("the command for %s in settings.toml, %s, cannot be run; correct it or remove it", h.Label, command)
	default:
		return "", fmt.Errorf("%s is not on your login shell's PATH; install it with `%s`", h.Label, h.Install)
	}
}

// Describe says whether the harness can be used and, if not, what to do.
func (h Harness) Describe(ctx context.Context, env []string, command string) wire.Harness {
	out := wire.Harness{HarnessKind: h.HarnessKind}
	if !h.Enabled {
		out.Problem = h.Label + " is turned off."
		return out
	}
	path, err := h.Locate(env, command)
	if err != nil {
		out.Problem = err.Error()
		if command == "" {
			out.Problem, out.Fix = h.Label+" is not installed, or not on your login shell's PATH.", h.Install
		}
		return out
	}
	out.Installed, out.Path = true, path
	if h.Inspect != nil {
		ctx, cancel := context.WithTimeout(ctx, inspectLimit)
		defer cancel()
		found := h.Inspect(ctx, path, env)
		out.Version, out.Problem, out.Fix = found.Version, found.Problem, found.Fix
		out.Billing = found.Billing
	}
	if h.TooOld(out.Version) {
		out.Problem, out.Fix = fmt.Sprintf("%s %s is too old; Osmia needs %s or later.", h.Label, out.Version, h.Oldest), h.Install
	}
	out.Ready = out.Problem == ""
	return out
}

// Removed stands in for a harness that the settings no longer define, while its process is ended.
func Removed(name string) Harness {
	return Harness{HarnessKind: wire.HarnessKind{Name: name, Label: name}, NewDriver: func() Driver { return &mute{} }}
}

type mute struct{}

func (*mute) Start(Launch) []Event            { return nil }
func (*mute) Read([]byte) []Event             { return nil }
func (*mute) Prompt(Input) []Event            { return nil }
func (*mute) Answer(string, Decision) []Event { return nil }
func (*mute) Interrupt() []Event              { return nil }
