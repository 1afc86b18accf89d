package rewind

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"osmia/core/conversation"
	"osmia/core/wire"
)

// plan is a preview, and what carrying it out takes.
type plan struct {
	wire.RewindPlan
	point
	folders []folder
	// latest is the end of the log that the plan was made from.
	latest int64
}

func (r Rewinds) plan(ctx context.Context, in wire.RewindRequest) (p plan, err error) {
	if p.point, err = r.find(ctx, in.Target, in.To); err != nil {
		return p, err
	}
	if p.latest, err = checkAtRest(ctx, r.Store.Queries, p.GetConversationRow); err != nil {
		return p, err
	}
	p.RewindPlan = wire.RewindPlan{To: p.item.ID, Undo: p.undone.ID != "", Files: []wire.RewindFile{}}
	if err := r.planLog(ctx, &p); err != nil {
		return p, err
	}
	// A rewind that left the files alone is undone likewise.
	if !in.KeepFiles && (!p.Undo || p.undone.Files) {
		if err := r.planFiles(ctx, &p); err != nil {
			return p, err
		}
	}
	version := sha256.New()
	_, _ = fmt.Fprint(version, p.To, p.latest)
	for _, f := range p.folders {
		for _, file := range f.files {
			_, _ = fmt.Fprint(version, file.RewindFile, file.change)
		}
	}
	p.Version = fmt.Sprintf("%.12x", version.Sum(nil))
	return p, p.choose(in)
}

func (r Rewinds) planLog(ctx context.Context, p *plan) error {
	removed, err := r.Store.CountPromptsFrom(ctx, p.Conversation.ID, p.from())
	if p.Removed = int(removed); err != nil || !p.Undo {
		p.Text, p.Attachments = p.item.Text, p.detail.Attachments
		return err
	}
	kinds, err := r.Store.RewoundKinds(ctx, p.To)
	if err == nil && len(kinds) == 0 {
		return wire.Errorf(wire.Conflict, "that rewind was undone before; undo the latest one instead")
	}
	for _, kind := range kinds {
		if wire.Kind(kind) == wire.KindPrompt {
			p.Returned++
		}
	}
	return err
}

func (r Rewinds) planFiles(ctx context.Context, p *plan) error {
	var missing []string
	for i, dir := range p.Thread.Folders {
		rows := p.rowsIn(dir)
		if len(rows) == 0 {
			continue
		}
		if rows[0].TreeBefore == "" {
			missing = append(missing, dir+" has no snapshot from then")
			continue
		}
		if name := r.operationSince(ctx, dir, rows[0].Began); name != "" {
			missing = append(missing, fmt.Sprintf("%s is in the middle of a later %s, which you must finish or abort first", dir, name))
			continue
		}
		f, err := r.survey(ctx, p.Thread.ID, rows)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			missing = append(missing, fmt.Sprintf("%s cannot be compared with its snapshot: %v", dir, err))
			continue
		}
		f.shared = f.shared || i > 0 || !p.Thread.Private && !p.Thread.Worktree.Valid
		p.folders = append(p.folders, f)
		if commits := r.Snapshots.CommitsSince(ctx, dir, f.then.Head, f.now); commits > 0 {
			p.Notes = append(p.Notes, fmt.Sprintf("Commits are not rewound: %s keeps the %d made since, and the restored files show as uncommitted changes.", dir, commits))
		}
	}
	if len(p.folders) == 0 {
		p.NoFiles = cmp.Or(p.detail.NoSnapshot, strings.Join(missing, "; "), p.whyNoFiles())
		return nil
	}
	for _, why := range missing {
		p.Notes = append(p.Notes, "One folder stays as it is. "+why+".")
	}
	return nil
}

// operationSince names a merge or the like that git has stopped in since a time. Older files
// would pass for its resolution, and its commit would undo all that it was bringing in.
func (r Rewinds) operationSince(ctx context.Context, dir string, began int64) string {
	repo, err := r.Workspaces.Git.At(ctx, dir)
	if err != nil {
		return ""
	}
	if op := repo.With("GIT_CEILING_DIRECTORIES=" + r.Home.Work()).Operation(ctx); op.Stopped.UnixMilli() > began {
		return op.Name
	}
	return ""
}

// choose settles which files are kept, and lists them all.
func (p *plan) choose(in wire.RewindRequest) error {
	chosen := map[string]bool{}
	for _, path := range in.Revert {
		chosen[path] = false
	}
	for _, path := range in.Keep {
		chosen[path] = true
	}
	// One folder may lie inside another.
	listed := map[string]bool{}
	for i := range p.folders {
		f := &p.folders[i]
		keepOthers := in.Others == wire.KeepOthers || in.Others == "" && f.shared
		for _, file := range f.files {
			path := file.FullPath()
			if listed[path] {
				continue
			}
			keep, said := chosen[path]
			listed[path], file.Kept = true, file.Action == wire.RewindLeave || keep || !said && file.Others && keepOthers
			if p.Files = append(p.Files, file.RewindFile); !file.Kept {
				f.restored = append(f.restored, file.change.Path)
			}
		}
	}
	for _, path := range slices.Concat(in.Keep, in.Revert) {
		if !listed[path] {
			return wire.Errorf(wire.Invalid, "the rewind would not change %.300q; name a file from its preview", path)
		}
	}
	slices.SortStableFunc(p.Files, func(a, b wire.RewindFile) int { return rank(a) - rank(b) })
	p.Omitted = max(0, len(p.Files)-wire.MaxRewindFiles)
	p.Files = p.Files[:len(p.Files)-p.Omitted]
	return nil
}

// rank puts first what the owner most needs to see.
func rank(file wire.RewindFile) int {
	switch {
	case file.Others:
		return 0
	case file.Action == wire.RewindLeave:
		return 2
	default:
		return 1
	}
}

func (p plan) cut(id string) conversation.Cut {
	cut := conversation.Cut{ID: id, Seq: p.from(), Undo: p.undone, Files: len(p.folders) > 0}
	switch {
	case !p.Undo:
		cut.Prompt, cut.Said = p.To, "Rewound "+wire.Counted(p.Removed, "prompt")
	case p.undone.Undoes:
		cut.Said = "Redid the rewind"
	default:
		cut.Said = "Undid the rewind"
	}
	restored := 0
	for _, f := range p.folders {
		restored += len(f.restored)
	}
	if restored > 0 {
		cut.Said += " and restored " + wire.Counted(restored, "file")
	}
	cut.Said += "."
	return cut
}
