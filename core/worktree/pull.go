package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"osmia/core/git"
	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
)

// Pull ties a worktree to a pull request. The worktree still has a branch of its own,
// since the owner may have the pull request's checked out.
type Pull struct {
	Address string
	// URL and Branch are where it pushes to, if anywhere.
	URL, Branch string
	// Untrusted holds back every script and hook, and the files that a setup would copy in.
	Untrusted bool
}

// ownSettings is a file of git settings that hold in one worktree alone. It goes with the worktree's entry.
const ownSettings = "osmia.config"

func remoteOf(row store.Worktree) string { return "pull-" + row.ID[:6] }

func trackingOf(row store.Worktree) string {
	return "refs/remotes/" + remoteOf(row) + "/" + row.PushBranch
}

func includeOf(row store.Worktree) string {
	return "includeIf.gitdir:**/worktrees/" + filepath.Base(row.Root)
}

// tie makes any git in the worktree, whoever runs it, push to the pull request's branch and skip an untrusted branch's hooks.
func (w *Worktrees) tie(ctx context.Context, row store.Worktree) error {
	if row.Pull == "" {
		return nil
	}
	repo, err := w.shared(ctx, row)
	if err = cmp.Or(err, writeSettings(row)); err != nil {
		return err
	}
	defer w.Lock(row.Repository)()
	if _, err = repo.Run(ctx, "config", includeOf(row)+".path", filepath.Join("worktrees", filepath.Base(row.Root), ownSettings)); err != nil || row.PushBranch == "" {
		return err
	}
	// A worktree that is being made again knows better what has been pushed.
	if _, err = repo.Run(ctx, "show-ref", "--verify", "--quiet", trackingOf(row)); git.Exited(err, 1) {
		_, err = repo.Run(ctx, "-c", "core.hooksPath="+os.DevNull, "update-ref", trackingOf(row), row.Tip)
	}
	return err
}

func writeSettings(row store.Worktree) error {
	var text strings.Builder
	quoted := func(value string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(value) + `"`
	}
	if row.Untrusted {
		fmt.Fprintf(&text, "[core]\nhooksPath = %s\n", os.DevNull)
	}
	if row.PushBranch != "" {
		remote, theirs := quoted(remoteOf(row)), "refs/heads/"+row.PushBranch
		fmt.Fprintf(&text, "[remote %s]\nurl = %s\ntagOpt = --no-tags\nfetch = %s\npush = %s\n",
			remote, quoted(row.PushURL), quoted("+"+theirs+":"+trackingOf(row)), quoted("refs/heads/"+row.Branch+":"+theirs))
		fmt.Fprintf(&text, "[branch %s]\nremote = %s\npushRemote = %[2]s\nmerge = %s\n", quoted(row.Branch), remote, quoted(theirs))
	}
	return platform.ReplaceFile(filepath.Join(entryOf(row), ownSettings), text.String(), 0o600)
}

// untie takes out of the repository what tie put there. Any of it may be gone already.
func (w *Worktrees) untie(ctx context.Context, row store.Worktree) {
	if row.Pull == "" {
		return
	}
	if repo, err := w.shared(ctx, row); err == nil {
		defer w.Lock(row.Repository)()
		_, _ = repo.Run(ctx, "config", "--remove-section", includeOf(row))
		_, _ = repo.Run(ctx, "update-ref", "-d", trackingOf(row))
	}
}

// Trust lets someone else's branch run as the owner's own would, beginning with its setup.
func (w *Worktrees) Trust(id, thread string) error {
	defer w.Lock(id)()
	ctx := w.lifetime
	row, err := w.present(ctx, id, thread)
	if err != nil || !row.Untrusted {
		return err
	}
	row.Untrusted = false
	if err := writeSettings(row); err != nil {
		return err
	}
	row = w.furnish(ctx, row)
	if err := w.Store.Write(ctx, func(tx *store.Tx) error {
		return cmp.Or(tx.TrustWorktree(ctx, id), w.save(ctx, tx, row))
	}); err != nil {
		return err
	}
	return w.begin(id, thread)
}

// Untrusted is the error for running something in a worktree of someone else's branch.
func Untrusted(thread string) error {
	return wire.Errorf(wire.Conflict, "this is someone else's branch, so none of its scripts run; read its changes, then agree with `osmia worktree trust %s`", thread)
}
