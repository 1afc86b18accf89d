package claude

import (
	"bytes"
	"cmp"
	"context"
	"hash/maphash"
	"slices"

	"osmia/core/harness"
)

// shortEntry is about the fewest bytes that Claude Code writes for an entry.
const shortEntry = 400

// tree is the shape of a transcript, whose entries each name their parent. Going back to an earlier prompt
// starts a branch, and the session is the path to the latest message. It takes about 30 bytes an entry.
type tree struct {
	nodes []node
	// byID orders the nodes by id, then by place.
	byID []int32
}

type node struct {
	id, parent uint64
	line       int32
	// onPath marks the way to the latest message, and dropped what replay found to be taken back.
	onPath, dropped bool
}

func readTree(ctx context.Context, path string, size int64, progress func(end int64) error) (*tree, error) {
	// Room that stays unused costs no memory, where growing would briefly double it.
	room := min(size/shortEntry, 1<<21)
	t := &tree{nodes: make([]node, 0, room), byID: make([]int32, 0, room)}
	seed, leaf, count := maphash.MakeSeed(), int32(-1), int32(0)
	err := harness.Records(path, size, func(line []byte, end int64) error {
		count++
		var link struct {
			Type, UUID, ParentUUID string
			// LogicalParentUUID leads back across a compaction.
			LogicalParentUUID string
			IsSidechain       bool
		}
		if !bytes.Contains(line, []byte(`"uuid"`)) || !decode(line, &link) || link.UUID == "" || link.IsSidechain {
			return ctx.Err()
		}
		if link.Type == "user" || link.Type == "assistant" {
			leaf = int32(len(t.nodes))
		}
		t.byID = append(t.byID, int32(len(t.nodes)))
		t.nodes = append(t.nodes, node{
			id: maphash.String(seed, link.UUID), parent: maphash.String(seed, cmp.Or(link.ParentUUID, link.LogicalParentUUID)), line: count,
		})
		return cmp.Or(ctx.Err(), progress(end))
	})
	slices.SortFunc(t.byID, func(a, b int32) int { return cmp.Or(cmp.Compare(t.nodes[a].id, t.nodes[b].id), cmp.Compare(a, b)) })
	for at := leaf; at >= 0; at = t.parent(at) {
		t.nodes[at].onPath = true
	}
	return t, err
}

// first is the place of the first entry with an id.
func (t *tree) first(id uint64) (int32, bool) {
	at, found := slices.BinarySearchFunc(t.byID, id, func(place int32, id uint64) int { return cmp.Compare(t.nodes[place].id, id) })
	if !found {
		return 0, false
	}
	return t.byID[at], true
}

// parent is the entry before, if the true one is missing, so that a damaged line does not cost all that came earlier.
func (t *tree) parent(at int32) int32 {
	if place, found := t.first(t.nodes[at].parent); found && place < at {
		return place
	}
	return at - 1
}

// repeats reports whether an entry was written before, as those that outlive a compaction can be.
func (t *tree) repeats(at int32) bool {
	place, _ := t.first(t.nodes[at].id)
	return place != at
}
