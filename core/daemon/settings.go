package daemon

import (
	"cmp"
	"context"
	"slices"

	"osmia/core/settings"
	"osmia/core/wire"
)

// settings looks at the file each time, so that an edit needs no restart.
func (d *daemon) settings() (settings.Settings, error) { return d.file.Read() }

// getSettings answers even for a file with a fault, which the status warns of.
func (d *daemon) getSettings(context.Context) (wire.Settings, error) {
	s, _ := d.settings()
	return wire.Settings{
		Path: d.file.Path, Harness: s.Harness, Permissions: s.Permissions, KeepAwake: s.KeepAwake,
		Fallback: s.Fallback, AutoTitles: s.AutoTitles, HandoffAt: s.HandoffAt, Reviewer: s.Reviewer, Editor: s.Editor,
	}, nil
}

func (d *daemon) editSettings(ctx context.Context, edit wire.SettingsEdit) (wire.Settings, error) {
	// A file with a fault may define more than is known, and Edit refuses it anyway.
	if current, fault := d.settings(); fault == nil {
		if err := d.checkEdit(current, edit); err != nil {
			return wire.Settings{}, err
		}
	}
	if _, err := d.file.Edit(edit); err != nil {
		return wire.Settings{}, err
	}
	return d.getSettings(ctx)
}

// checkEdit refuses to choose a harness that could not do what it is chosen for.
func (d *daemon) checkEdit(current settings.Settings, edit wire.SettingsEdit) error {
	catalog := d.catalogOf(current)
	for name, on := range edit.Enabled {
		h, err := catalog.Find(name)
		if err != nil {
			return err
		}
		if !on && name == *cmp.Or(edit.Harness, &current.Harness) {
			return wire.Errorf(wire.Invalid, "%s is the harness for new threads; choose another for that before you turn it off", h.Label)
		}
	}
	for i, h := range catalog {
		if on, changed := edit.Enabled[h.Name]; changed {
			catalog[i].Enabled = on
		}
	}
	for _, name := range slices.DeleteFunc([]*string{edit.Harness, edit.Fallback, edit.Reviewer}, func(name *string) bool { return name == nil || *name == "" }) {
		h, err := catalog.Usable(*name)
		if err != nil {
			return err
		}
		if name == edit.Reviewer && !h.Can.Jobs {
			return wire.Errorf(wire.Invalid, "%s cannot answer outside a session, so it cannot review; choose another harness", h.Label)
		}
	}
	return nil
}
