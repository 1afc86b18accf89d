package sidebar_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"osmia/core/sidebar"
	"osmia/core/store"
	"osmia/core/wire"
)

// open makes n threads, named t0, t1 and so on from the most recently active.
func open(t *testing.T, n int) (sidebar.Sidebar, []string) {
	t.Helper()
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "osmia.db"))
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	ids := make([]string, n)
	must(t, db.Write(t.Context(), func(tx *store.Tx) error {
		for i := range ids {
			ids[i] = "t" + strconv.Itoa(i)
			if err := tx.AddThread(t.Context(), store.AddThreadParams{ID: ids[i], Key: ids[i], Folders: store.Strings{"/"}, Active: int64(n - i)}); err != nil {
				return err
			}
		}
		return nil
	}))
	return sidebar.Sidebar{Store: db}, ids
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectMembers(t rapid.TB, s func() ([]string, error), want []string) {
	t.Helper()
	got, err := s()
	must(t, err)
	if !slices.Equal(got, want) {
		t.Fatalf("the section shows %v, want %v", got, want)
	}
}

func members(t *testing.T, side sidebar.Sidebar, name string) func() ([]string, error) {
	return func() ([]string, error) { return side.Members(t.Context(), wire.SectionRef{Section: name}) }
}

func TestMovesOrderThreadsAsInAList(t *testing.T) {
	t.Parallel()
	side, ids := open(t, 6)
	names := []string{"A", "B"}
	rapid.Check(t, func(r *rapid.T) {
		lists := [][]string{slices.Clone(ids[:3]), slices.Clone(ids[3:])}
		for i, name := range names {
			_, err := side.AddSection(t.Context(), wire.NewSection{Name: name, Threads: lists[i]})
			must(r, err)
		}
		for range rapid.IntRange(1, 6).Draw(r, "moves") {
			pair := rapid.Permutation(ids).Draw(r, "threads")
			moved, anchor := pair[0], pair[1]
			move, offset := wire.ThreadMove{ThreadRef: wire.ThreadRef{Thread: moved}, Before: anchor}, 0
			if rapid.Bool().Draw(r, "after") {
				move.Before, move.After, offset = "", anchor, 1
			}
			_, err := side.Move(t.Context(), move)
			must(r, err)
			for i, name := range names {
				lists[i] = slices.DeleteFunc(lists[i], func(id string) bool { return id == moved })
				if at := slices.Index(lists[i], anchor); at >= 0 {
					lists[i] = slices.Insert(lists[i], at+offset, moved)
				}
				expectMembers(r, members(t, side, name), lists[i])
			}
		}
	})
}

func TestMovingNearTheTopOfALongGroupChangesFewThreads(t *testing.T) {
	t.Parallel()
	side, ids := open(t, 2000)
	_, err := side.AddSection(t.Context(), wire.NewSection{Name: "All", Threads: ids, Ordered: true})
	must(t, err)
	cursor, err := side.Store.LastChange(t.Context())
	must(t, err)
	_, err = side.Move(t.Context(), wire.ThreadMove{ThreadRef: wire.ThreadRef{Thread: "t1500"}, After: "t1"})
	must(t, err)
	changes, err := side.Store.ChangesAfter(t.Context(), cursor, 100)
	must(t, err)
	if len(changes) > 3 {
		t.Errorf("%d threads changed, want at most 3", len(changes))
	}
	expectMembers(t, members(t, side, "All"), slices.Concat(ids[:2], ids[1500:1501], ids[2:1500], ids[1501:]))
}

func TestAnArchivedThreadComesBackToItsPlace(t *testing.T) {
	t.Parallel()
	side, _ := open(t, 4)
	archive := func(archived bool) {
		must(t, side.Store.Write(t.Context(), func(tx *store.Tx) error { return tx.SetArchived(t.Context(), archived, "t1") }))
	}
	_, err := side.AddSection(t.Context(), wire.NewSection{Name: "A", Threads: []string{"t3", "t1", "t2", "t0"}, Ordered: true})
	must(t, err)
	archive(true)
	_, err = side.Move(t.Context(), wire.ThreadMove{ThreadRef: wire.ThreadRef{Thread: "t0"}, Before: "t2"})
	must(t, err)
	expectMembers(t, members(t, side, "A"), []string{"t3", "t0", "t2"})
	archive(false)
	expectMembers(t, members(t, side, "A"), []string{"t3", "t1", "t0", "t2"})
}

func TestASectionThatCannotBeMadeLeavesNothing(t *testing.T) {
	t.Parallel()
	side, _ := open(t, 1)
	_, err := side.AddSection(t.Context(), wire.NewSection{Name: "Half", Threads: []string{"t0", "missing"}})
	if !wire.Is(err, wire.NotFound) {
		t.Errorf("a missing thread gave %v", err)
	}
	for i := range wire.MaxSections {
		_, err := side.AddSection(t.Context(), wire.NewSection{Name: fmt.Sprint("Section ", i)})
		must(t, err)
	}
	_, refusal := side.AddSection(t.Context(), wire.NewSection{Name: "One more"})
	sections, err := side.Sections(t.Context())
	must(t, err)
	if !wire.Is(refusal, wire.Conflict) || len(sections) != wire.MaxSections {
		t.Errorf("past the limit: %v, with %d sections", refusal, len(sections))
	}
}
