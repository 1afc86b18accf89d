package rewind

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"osmia/core/store"
)

const (
	outsideTurns = "It was changed outside this conversation's turns."
	nobodyKnows  = "A snapshot is missing, so anyone may have changed it."
)

// strangers finds what anyone but a conversation's own agent may have written in a folder.
type strangers struct {
	Rewinds
	thread, dir string
	// wrote says who, by path.
	wrote map[string]string
	// agents says that another conversation has worked there meanwhile.
	agents bool
}

// find goes through a conversation's rows in the folder, up to the tree that is there now.
// What changed between the two sides of a turn is the turn's, unless another was running too.
func (s *strangers) find(ctx context.Context, rows []store.Snapshot, now string) error {
	last, doubt := rows[0].TreeBefore, ""
	step := func(tree, who string) error {
		if tree == "" {
			doubt = nobodyKnows
			return nil
		}
		from, who := last, cmp.Or(doubt, who)
		last, doubt = tree, ""
		return s.blame(ctx, s.dir, from, tree, who)
	}
	for _, row := range rows {
		if err := cmp.Or(step(row.TreeBefore, outsideTurns), step(row.TreeAfter, "")); err != nil {
			return err
		}
	}
	if err := step(now, outsideTurns); err != nil {
		return err
	}
	others, err := s.Store.OthersSnapshots(ctx, rows[0].Conversation, rows[0].Began)
	for _, other := range others {
		if theirs := other.Snapshot.Folder; err == nil && (holds(s.dir, theirs) || holds(theirs, s.dir)) {
			err = s.blameTurn(ctx, other, rows)
		}
	}
	return err
}

func holds(outer, inner string) bool { return strings.HasPrefix(inner+"/", outer+"/") }

// blameTurn names another conversation as the writer of what changed during one of its turns.
func (s *strangers) blameTurn(ctx context.Context, other store.OthersSnapshotsRow, ours []store.Snapshot) error {
	turn, who := other.Snapshot, fmt.Sprintf("It changed while %q was working here.", cmp.Or(other.Title, "another thread"))
	if other.Thread == s.thread {
		who = "It changed while another tab of this thread was working."
	}
	s.agents = true
	if turn.Ended == 0 {
		shot, _ := s.Snapshots.Capture(ctx, turn.Folder)
		turn.TreeAfter = shot.Tree
	}
	if turn.TreeBefore != "" && turn.TreeAfter != "" && s.blame(ctx, turn.Folder, turn.TreeBefore, turn.TreeAfter, who) == nil {
		return nil
	}
	// With no word of what that turn wrote, it may be anything that changed during ours at the same time.
	for _, row := range ours {
		if row.Ended >= turn.Began && (turn.Ended == 0 || row.Began <= turn.Ended) && row.TreeBefore != "" && row.TreeAfter != "" {
			if err := s.blame(ctx, s.dir, row.TreeBefore, row.TreeAfter, who); err != nil {
				return err
			}
		}
	}
	return nil
}

// blame records who changed what differs between two trees of dir, which may lie inside the folder or around it.
func (s *strangers) blame(ctx context.Context, dir, from, to, who string) error {
	if who == "" {
		return nil
	}
	changes, err := s.Snapshots.Compare(ctx, dir, from, to)
	for _, change := range changes {
		if path, inside := strings.CutPrefix(filepath.Join(dir, change.Path), s.dir+"/"); inside {
			s.wrote[path] = who
		}
	}
	return err
}
