package conversation

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strings"
	"time"

	"osmia/core/attachment"
	"osmia/core/store"
	"osmia/core/wire"
	"osmia/core/worktree"
)

// forkPoint is a place in a conversation's log, and the same place in its harness's history if that is known.
type forkPoint struct {
	seq             int64
	text            string
	session, anchor string
}

// Fork copies a conversation as it was before a prompt. The harness copies its own
// history where it can, and otherwise the copy begins from a brief.
func (e *Engine) Fork(ctx context.Context, in wire.NewFork) (fork wire.Fork, err error) {
	catalog := e.Harnesses()
	tree, err := e.forkWorktree(ctx, in)
	if err != nil {
		return fork, err
	}
	var source store.GetConversationRow
	err = e.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if source, err = Find(ctx, tx.Queries, in.Target); err != nil {
			return err
		}
		c, id := source.Conversation, store.NewID()
		kind, err := catalog.Usable(c.Harness)
		if err != nil {
			return err
		}
		point, err := findForkPoint(ctx, tx.Queries, c, in.Before)
		if err != nil {
			return err
		}
		if !kind.Can.Fork {
			point.anchor = ""
		}
		tab := store.AddConversationParams{
			ID: id, Key: cmp.Or(in.Key, id), Title: forkTitle(c.Title), Harness: c.Harness, Model: c.Model, Effort: c.Effort,
			Planning: c.Planning, Permissions: c.Permissions, Token: rand.Text(),
		}
		if tab.Thread, err = e.forkThread(ctx, tx, source.Thread, in.NewThread || in.Worktree, tab.Key, tree); err != nil {
			return err
		}
		fork.Thread.ID, fork.Text = tab.Thread, point.text
		if fork.Conversation, err = insertTab(ctx, tx, tab); err != nil || fork.Conversation != id {
			return err
		}
		if err := e.copyHistory(ctx, tx, c.ID, id, point); err != nil || tree.ID == "" {
			return err
		}
		return tellOfMove(ctx, tx, id, source.Thread.Folders[0], tree)
	})
	if err = errors.Join(err, e.handOver(tree, fork.Thread.ID)); err != nil {
		return fork, err
	}
	if fork.Thread, err = e.Thread(ctx, fork.Thread.ID); err != nil {
		return fork, err
	}
	return fork, e.shareOutputs(source.Conversation.ID, fork.Conversation)
}

// forkWorktree makes the worktree that a fork asks for, unless its key has made one already.
func (e *Engine) forkWorktree(ctx context.Context, in wire.NewFork) (none store.Worktree, err error) {
	if _, err := e.Store.ThreadByKey(ctx, in.Key); err == nil || !in.Worktree {
		return none, nil
	}
	row, err := Find(ctx, e.Store.Queries, in.Target)
	if err != nil {
		return none, err
	}
	thread := row.Thread
	if thread.Private {
		return none, wire.Errorf(wire.Invalid, "a worktree needs a project's repository, and the thread has a private folder; fork it into the same folder")
	}
	request := worktree.Request{Source: thread.Folders[0], From: thread.Folders[0], About: thread.Title}
	if thread.Worktree.Valid {
		tree, err := e.Store.GetWorktree(ctx, thread.Worktree.String)
		if err != nil {
			return none, err
		}
		request.Source, request.Base = tree.Source, tree.Base
		request.Pull = worktree.Pull{Address: tree.Pull, Untrusted: tree.Untrusted}
	}
	return e.Worktrees.Make(ctx, request)
}

// tellOfMove keeps an agent from going on in the folder that its history names.
func tellOfMove(ctx context.Context, tx *store.Tx, conversation, from string, to store.Worktree) error {
	row, err := tx.GetConversation(ctx, conversation)
	if c := row.Conversation; err != nil || c.Session == "" && c.Brief == "" {
		return err
	}
	moved := fmt.Sprintf("This conversation has moved to its own git worktree, %s, on the branch %s. It has a copy of the files in %s. Work only in the new folder.",
		to.Dir, to.Branch, from)
	return tx.SetBrief(ctx, strings.TrimSpace(row.Conversation.Brief+"\n\n"+moved), conversation)
}

func forkTitle(title string) string {
	if title == "" {
		return ""
	}
	return "Fork of " + title
}

func findForkPoint(ctx context.Context, q *store.Queries, c store.Conversation, before string) (forkPoint, error) {
	point := forkPoint{seq: math.MaxInt64, session: c.Session, anchor: c.Anchor}
	item, err := q.FindPromptItem(ctx, c.ID, cmp.Or(before, c.Turn))
	switch {
	case store.Missing(err) && before == "":
		return point, nil
	case store.Missing(err):
		return point, wire.Errorf(wire.NotFound, "that conversation's log has no prompt %.100q; use the id of a prompt from `osmia log --json`", before)
	case err != nil:
		return point, err
	}
	point = forkPoint{seq: item.Seq, text: item.Text}
	row, err := q.GetPrompt(ctx, item.ID)
	if err == nil && row.Prompt.Harness == c.Harness {
		point.session, point.anchor = row.Prompt.Session, row.Prompt.Anchor
	}
	// A copied prompt's original may have been deleted.
	if store.Missing(err) {
		err = nil
	}
	return point, err
}

// forkThread returns the thread that the fork goes in.
func (e *Engine) forkThread(ctx context.Context, tx *store.Tx, source store.Thread, separate bool, key string, tree store.Worktree) (string, error) {
	if !separate {
		return source.ID, CheckOpen(source.ID, source.Archived)
	}
	if id, err := tx.ThreadByKey(ctx, key); !store.Missing(err) {
		return id, err
	}
	id, now := store.NewID(), time.Now().UnixMilli()
	return id, e.addThread(ctx, tx, store.AddThreadParams{
		ID: id, Key: key, Title: forkTitle(source.Title), Named: source.Title != "", Project: source.Project, Section: source.Section,
		Folders: source.Folders, Private: source.Private, Branch: source.Branch, Created: now, Active: now,
	}, tree)
}

func (e *Engine) copyHistory(ctx context.Context, tx *store.Tx, source, target string, point forkPoint) error {
	if err := tx.CopyItems(ctx, store.CopyItemsParams{Source: source, Target: target, BeforeSeq: point.seq}); err != nil {
		return err
	}
	files, err := tx.AttachmentsOf(ctx, source)
	if err == nil {
		_, err = attachment.Use(ctx, tx, target, files)
	}
	if err != nil {
		return err
	}
	if point.session != "" && point.anchor != "" {
		return tx.SetSession(ctx, store.SetSessionParams{ID: target, Session: point.session, Anchor: point.anchor, Forking: true})
	}
	brief, err := e.buildBrief(ctx, tx.Queries, store.Conversation{ID: target})
	if err != nil {
		return err
	}
	return tx.SetBrief(ctx, brief, target)
}

// shareOutputs links the large outputs, so that they outlive the original.
func (e *Engine) shareOutputs(source, target string) error {
	entries, _ := os.ReadDir(e.outputPath(source, ""))
	for _, entry := range entries {
		err := os.MkdirAll(e.outputPath(target, ""), 0o700)
		if err == nil {
			err = os.Link(e.outputPath(source, entry.Name()), e.outputPath(target, entry.Name()))
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}
