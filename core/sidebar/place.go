package sidebar

import (
	"cmp"
	"context"
	"slices"

	"osmia/core/store"
	"osmia/core/wire"
)

// place is where a thread shows. In a group, the threads at position 0 come first, by
// activity, and then the others from the highest position down.
type place = store.ListPlacesRow

// group is what the threads that show together have in common.
type group struct {
	pinned           bool
	section, project string
}

func groupOf(p place) group {
	switch {
	case p.Pinned:
		return group{pinned: true}
	case p.Section.Valid:
		return group{section: p.Section.String}
	default:
		return group{project: p.Project.String}
	}
}

// Members lists the ids of the threads that show in a section, in order.
func (s Sidebar) Members(ctx context.Context, ref wire.SectionRef) (ids []string, err error) {
	section, err := s.Store.Resolve(ctx, store.Sections, ref.Section)
	if err != nil {
		return nil, err
	}
	all, err := s.Store.ListPlaces(ctx)
	for _, p := range all {
		if !p.Archived && groupOf(p) == (group{section: section}) {
			ids = append(ids, p.ID)
		}
	}
	return ids, err
}

// Pin puts a thread last among the pinned ones. It keeps its section, to go back to.
// Like the other changes to one thread, it returns the thread's id.
func (s Sidebar) Pin(ctx context.Context, ref wire.ThreadRef) (string, error) {
	return s.rearrange(ctx, ref, func(tx *store.Tx, all []place, p place) error {
		if p.Pinned {
			return nil
		}
		p.Pinned = true
		others := neighbours(all, p)
		return insert(ctx, tx, others, len(others), p)
	})
}

// Unpin puts a thread back in its section or under its project.
func (s Sidebar) Unpin(ctx context.Context, ref wire.ThreadRef) (string, error) {
	return s.rearrange(ctx, ref, func(tx *store.Tx, _ []place, p place) error {
		if !p.Pinned {
			return nil
		}
		p.Pinned = false
		return save(ctx, tx, p, 0)
	})
}

// Move puts a thread in a section, beside another thread, or back under its project.
func (s Sidebar) Move(ctx context.Context, move wire.ThreadMove) (string, error) {
	beside := cmp.Or(move.Before, move.After)
	if move.Before != "" && move.After != "" || beside != "" && move.Section != "" {
		return "", wire.Errorf(wire.Invalid, "a thread goes in a section, before a thread or after one; give only one of them")
	}
	return s.rearrange(ctx, move.ThreadRef, func(tx *store.Tx, all []place, p place) (err error) {
		if beside != "" {
			return moveBeside(ctx, tx, all, p, beside, move.After != "")
		}
		var section string
		if move.Section != "" {
			if section, err = tx.Resolve(ctx, store.Sections, move.Section); err != nil {
				return err
			}
		}
		if !p.Pinned && p.Section.String == section {
			return nil
		}
		p.Pinned, p.Section = false, store.Optional(section)
		return save(ctx, tx, p, 0)
	})
}

func moveBeside(ctx context.Context, tx *store.Tx, all []place, p place, ref string, after bool) error {
	anchor, err := find(ctx, tx, all, ref)
	if err != nil || anchor.ID == p.ID {
		return err
	}
	if p.Pinned = anchor.Pinned; !p.Pinned {
		p.Section = anchor.Section
	}
	if groupOf(p) != groupOf(anchor) {
		return wire.Errorf(wire.Invalid, "a thread stays in the project that it started in; to keep threads of different projects together, put them in a section")
	}
	others := neighbours(all, p)
	at := slices.Index(others, anchor)
	if after {
		at++
	}
	return insert(ctx, tx, others, at, p)
}

// Sort forgets the order that the owner gave to a thread's group.
func (s Sidebar) Sort(ctx context.Context, ref wire.ThreadRef) (string, error) {
	return s.rearrange(ctx, ref, func(tx *store.Tx, all []place, p place) error {
		for _, member := range all {
			if member.Position == 0 || groupOf(member) != groupOf(p) {
				continue
			}
			if err := save(ctx, tx, member, 0); err != nil {
				return err
			}
		}
		return nil
	})
}

// rearrange gives change every thread's place, in order, and that of the thread that ref means.
func (s Sidebar) rearrange(ctx context.Context, ref wire.ThreadRef, change func(tx *store.Tx, all []place, p place) error) (id string, err error) {
	err = s.Store.Write(ctx, func(tx *store.Tx) error {
		all, err := tx.ListPlaces(ctx)
		if err != nil {
			return err
		}
		p, err := find(ctx, tx, all, ref.Thread)
		if err != nil {
			return err
		}
		id = p.ID
		return change(tx, all, p)
	})
	return id, err
}

func find(ctx context.Context, tx *store.Tx, all []place, ref string) (place, error) {
	id, err := tx.Resolve(ctx, store.Threads, ref)
	if err != nil {
		return place{}, err
	}
	p := all[slices.IndexFunc(all, func(p place) bool { return p.ID == id })]
	if p.Archived {
		return p, wire.Errorf(wire.Conflict, "an archived thread is not in the sidebar; bring it back with `osmia thread restore %s`", id)
	}
	return p, nil
}

// neighbours lists the others in a thread's group. Archived ones count, so that they come back to their place.
func neighbours(all []place, p place) []place {
	return slices.DeleteFunc(slices.Clone(all), func(other place) bool { return other.ID == p.ID || groupOf(other) != groupOf(p) })
}

// insert fixes a group's order with p at that index. Counting from the bottom and keeping
// every position that still fits means that a move near the top of a long group writes few rows.
func insert(ctx context.Context, tx *store.Tx, others []place, at int, p place) error {
	p.Position = 0
	var below int64
	for _, member := range slices.Backward(slices.Insert(others, at, p)) {
		if member.Position > below {
			below = member.Position
			continue
		}
		below++
		if err := save(ctx, tx, member, below); err != nil {
			return err
		}
	}
	return nil
}

func save(ctx context.Context, tx *store.Tx, p place, position int64) error {
	return tx.SetPlace(ctx, store.SetPlaceParams{ID: p.ID, Section: p.Section, Pinned: p.Pinned, Position: position})
}
