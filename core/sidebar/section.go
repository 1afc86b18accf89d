// Package sidebar owns how the owner has arranged threads: sections, pins, order and
// unread marks. None of it changes where or how a thread works. It calls only the store.
package sidebar

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"osmia/core/store"
	"osmia/core/wire"
)

// Sidebar arranges threads.
type Sidebar struct{ Store *store.Store }

// Sections lists the sections in order.
func (s Sidebar) Sections(ctx context.Context) ([]wire.Section, error) {
	rows, err := s.Store.ListSections(ctx)
	sections := make([]wire.Section, len(rows))
	for i, row := range rows {
		sections[i] = wire.Section(row)
	}
	return sections, err
}

// Section describes the section with exactly that id.
func (s Sidebar) Section(ctx context.Context, id string) (wire.Section, error) {
	row, err := s.Store.GetSection(ctx, id)
	return wire.Section(row), err
}

// AddSection adds a section after the others, or returns the one that has that name.
func (s Sidebar) AddSection(ctx context.Context, in wire.NewSection) (wire.Section, error) {
	name, err := tidy(in.Name)
	if err != nil {
		return wire.Section{}, err
	}
	var section store.Section
	err = s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if section, err = ensureSection(ctx, tx, name); err != nil {
			return err
		}
		return fill(ctx, tx, section.ID, in)
	})
	return wire.Section(section), err
}

func ensureSection(ctx context.Context, tx *store.Tx, name string) (store.Section, error) {
	all, err := tx.ListSections(ctx)
	if err != nil {
		return store.Section{}, err
	}
	if at := indexOfName(all, name); at >= 0 {
		return all[at], nil
	}
	if len(all) >= wire.MaxSections {
		return store.Section{}, wire.Errorf(wire.Conflict, "there are already %d sections, which is the limit; remove one first", wire.MaxSections)
	}
	section := store.Section{ID: store.NewID(), Name: name, Position: int64(len(all) + 1)}
	return section, tx.AddSection(ctx, store.AddSectionParams(section))
}

// fill is how the removal of a section is undone, so it touches neither pins nor the archive.
func fill(ctx context.Context, tx *store.Tx, section string, in wire.NewSection) error {
	for i, ref := range in.Threads {
		id, err := tx.Resolve(ctx, store.Threads, ref)
		if err != nil {
			return err
		}
		member := store.JoinSectionParams{ID: id, Section: store.Optional(section)}
		if in.Ordered {
			member.Position = int64(len(in.Threads) - i)
		}
		if err := tx.JoinSection(ctx, member); err != nil {
			return err
		}
	}
	return nil
}

// EditSection renames a section or moves it among the others.
func (s Sidebar) EditSection(ctx context.Context, edit wire.SectionEdit) (wire.Section, error) {
	var section store.Section
	err := s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		var others []store.Section
		if section, others, err = takeSection(ctx, tx, edit.Section); err != nil {
			return err
		}
		if edit.Name != nil {
			if section.Name, err = tidy(*edit.Name); err != nil {
				return err
			}
			if at := indexOfName(others, section.Name); at >= 0 {
				return wire.Errorf(wire.Conflict, "there is already a section named %q; choose another name", others[at].Name)
			}
		}
		if edit.Position > 0 {
			section.Position = min(edit.Position, int64(len(others)+1))
		}
		return saveSections(ctx, tx, slices.Insert(others, int(section.Position-1), section))
	})
	return wire.Section(section), err
}

// RemoveSection removes a section and keeps its threads.
func (s Sidebar) RemoveSection(ctx context.Context, ref wire.SectionRef) (wire.Section, error) {
	var section store.Section
	err := s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		var others []store.Section
		if section, others, err = takeSection(ctx, tx, ref.Section); err != nil {
			return err
		}
		if err := tx.ForgetSectionOrder(ctx, store.Optional(section.ID)); err != nil {
			return err
		}
		if err := tx.DeleteSection(ctx, section.ID); err != nil {
			return err
		}
		return saveSections(ctx, tx, others)
	})
	return wire.Section(section), err
}

// takeSection parts the section that ref means from the others.
func takeSection(ctx context.Context, tx *store.Tx, ref string) (section store.Section, others []store.Section, err error) {
	id, err := tx.Resolve(ctx, store.Sections, ref)
	if err != nil {
		return section, nil, err
	}
	if section, err = tx.GetSection(ctx, id); err != nil {
		return section, nil, err
	}
	all, err := tx.ListSections(ctx)
	return section, slices.DeleteFunc(all, func(other store.Section) bool { return other.ID == id }), err
}

func saveSections(ctx context.Context, tx *store.Tx, sections []store.Section) error {
	for i, section := range sections {
		if err := tx.UpdateSection(ctx, store.UpdateSectionParams{ID: section.ID, Name: section.Name, Position: int64(i + 1)}); err != nil {
			return err
		}
	}
	return nil
}

// tidy makes a name one line with single spaces, and nothing in it that a list could not show.
func tidy(name string) (string, error) {
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if name == "" {
		return "", wire.Errorf(wire.Invalid, "a section needs a name; give one that is not blank")
	}
	return name, nil
}

func indexOfName(sections []store.Section, name string) int {
	return slices.IndexFunc(sections, func(section store.Section) bool { return strings.EqualFold(section.Name, name) })
}
