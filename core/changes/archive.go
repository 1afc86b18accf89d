package changes

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"osmia/core/git"
	"osmia/core/store"
	"osmia/core/wire"
)

// stagedPack names the archive's pack of staged content, which `git gc` drops once no index holds it.
// No file of a checkout can have this path.
const stagedPack = ".git/staged.pack"

func (c *Changes) archive(id string) string { return c.Engine.Home.State("discards", id+".tar") }

// keep makes a discard durable: first its archive, then its row.
func (c *Changes) keep(ctx context.Context, k checkout, paths []string, files []keptFile) (store.Discard, error) {
	c.sweepDiscards(ctx)
	row := store.Discard{ID: store.NewID(), Thread: k.thread.ID, Root: k.Dir, Created: time.Now().UnixMilli(), Files: store.Encode(files)}
	err := k.writeArchive(ctx, c.archive(row.ID), paths, files)
	if err == nil {
		err = c.Engine.Store.Write(ctx, func(tx *store.Tx) error { return tx.AddDiscard(ctx, store.AddDiscardParams(row)) })
	}
	if err != nil {
		_ = os.Remove(c.archive(row.ID))
		return row, wire.Errorf(wire.Conflict, "no copy could be kept for undo (%.500v), so nothing was discarded; mend that and try again", err)
	}
	return row, nil
}

func (c *Changes) forget(ctx context.Context, id string) error {
	if err := c.Engine.Store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteDiscard(ctx, id) }); err != nil {
		return err
	}
	_ = os.Remove(c.archive(id))
	return nil
}

// sweepDiscards removes the archives of old discards and of deleted threads.
func (c *Changes) sweepDiscards(ctx context.Context) {
	archives, _ := os.ReadDir(c.Engine.Home.State("discards"))
	if len(archives) == 0 {
		return
	}
	var wanted []string
	err := c.Engine.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if err = tx.DeleteDiscardsBefore(ctx, time.Now().Add(-discardLife).UnixMilli()); err == nil {
			wanted, err = tx.DiscardIDs(ctx)
		}
		return err
	})
	slices.Sort(wanted)
	for _, archive := range archives {
		id, ours := strings.CutSuffix(archive.Name(), ".tar")
		// An archive that is being written has no row yet.
		if info, _ := archive.Info(); err == nil && ours && !holds(wanted, id) && info != nil && time.Since(info.ModTime()) > writeLimit {
			err = os.Remove(c.archive(id))
		}
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("removing old discards", "error", err)
	}
}

func (k checkout) writeArchive(ctx context.Context, name string, paths []string, files []keptFile) error {
	// This also makes the file's name durable.
	if err := store.WriteFile(name, ""); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	archive := tar.NewWriter(buffer)
	err = k.packStaged(ctx, archive, files)
	for i, path := range paths {
		if err == nil && files[i].wasOnDisk() {
			err = k.packFile(archive, path)
		}
	}
	if err != nil {
		return errors.Join(err, file.Close())
	}
	return errors.Join(archive.Close(), buffer.Flush(), file.Sync(), file.Close())
}

func (k checkout) packStaged(ctx context.Context, archive *tar.Writer, files []keptFile) error {
	var ids bytes.Buffer
	for _, file := range files {
		for _, entry := range file.Index {
			fmt.Fprintln(&ids, entry.ID)
		}
	}
	if ids.Len() == 0 {
		return nil
	}
	pack, err := k.Feed(ctx, &ids, "pack-objects", "--quiet", "--stdout", "--window=0")
	if err == nil {
		err = archive.WriteHeader(&tar.Header{Name: stagedPack, Size: int64(len(pack)), Mode: 0o600})
	}
	if err == nil {
		_, err = archive.Write(pack)
	}
	return err
}

func (k checkout) packFile(archive *tar.Writer, path string) error {
	full := filepath.Join(k.Dir, path)
	if target, err := os.Readlink(full); err == nil {
		return archive.WriteHeader(&tar.Header{Name: path, Typeflag: tar.TypeSymlink, Linkname: target})
	}
	// Without the flag, opening a named pipe would wait for ever.
	file, err := os.OpenFile(full, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err == nil {
		err = archive.WriteHeader(&tar.Header{Name: path, Size: info.Size(), Mode: int64(info.Mode().Perm())})
	}
	if err == nil {
		_, err = io.CopyN(archive, file, info.Size())
	}
	return err
}

// bringBack puts the disk and the index as they were before a discard.
func (k checkout) bringBack(ctx context.Context, name string, files map[string]keptFile) error {
	file, err := os.Open(name)
	if err != nil {
		return wire.Errorf(wire.Conflict, "the discard's copy cannot be read (%v); put that file back from a backup", err)
	}
	defer func() { _ = file.Close() }()
	if err := k.clear(keptPaths(files, func(f keptFile) bool { return !f.wasOnDisk() }), nil); err != nil {
		return err
	}
	if err := k.unpack(ctx, tar.NewReader(bufio.NewReader(file))); err != nil {
		return err
	}
	index := git.Entries{}
	for path, file := range files {
		index[path] = file.Index
	}
	return k.SetIndex(ctx, keptPaths(files, func(f keptFile) bool { return f.Staged }), index)
}

func (k checkout) unpack(ctx context.Context, archive *tar.Reader) error {
	root, err := os.OpenRoot(k.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err == nil && header.Name == stagedPack:
			_, err = k.Feed(ctx, archive, "unpack-objects", "-q")
		case err == nil:
			err = unpackFile(root, header, archive)
		}
		if err != nil {
			return err
		}
	}
}

func unpackFile(root *os.Root, header *tar.Header, content io.Reader) error {
	// checkRoom has seen that a folder here holds no file.
	if err := errors.Join(root.MkdirAll(filepath.Dir(header.Name), 0o777), root.RemoveAll(header.Name)); err != nil {
		return err
	}
	if header.Typeflag == tar.TypeSymlink {
		return root.Symlink(header.Linkname, header.Name)
	}
	file, err := root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	// The archive goes next. On a Mac this is much quicker than Sync, and the commit that follows flushes the drive.
	return errors.Join(err, file.Chmod(fs.FileMode(header.Mode)), syscall.Fsync(int(file.Fd())), file.Close())
}
