package git

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"osmia/core/wire"
)

var imageTypes = map[string]string{
	".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".avif": "avif", ".bmp": "bmp", ".ico": "x-icon", ".svg": "svg+xml",
}

// imageType is the media type of a picture that a page can show, or empty.
func imageType(path string) string {
	if kind := imageTypes[strings.ToLower(filepath.Ext(path))]; kind != "" {
		return "image/" + kind
	}
	return ""
}

// Sides reads a file at both ends of the diff. A link's content is its target.
func (d Diff) Sides(ctx context.Context, file wire.FileName) (sides wire.FileSides, err error) {
	c, err := named(file)
	if err != nil {
		return sides, err
	}
	if d, err = d.pinned(ctx); err != nil {
		return sides, err
	}
	if sides.Old, err = d.Repo.storedSide(ctx, d.From, c.oldPath()); err != nil {
		return sides, err
	}
	if d.To == Disk {
		sides.New, err = d.Repo.diskSide(c.Path)
	} else {
		sides.New, err = d.Repo.storedSide(ctx, d.To, c.Path)
	}
	return sides, err
}

func (r Repo) storedSide(ctx context.Context, tree, path string) (*wire.FileSide, error) {
	entries, err := r.Entries(ctx, tree, []string{path})
	entry := entries.Of(path)
	if !entry.Exists() || entry.IsSubmodule() {
		return nil, err
	}
	counted, err := r.Run(ctx, "cat-file", "-s", entry.ID)
	size, _ := strconv.ParseInt(counted, 10, 64)
	var data []byte
	if err == nil && size <= wire.MaxPatchBytes {
		data, err = r.Feed(ctx, nil, "cat-file", "blob", entry.ID)
	}
	return NewSide(path, size, data), err
}

func (r Repo) diskSide(path string) (*wire.FileSide, error) {
	// A folder on the way may be a link to somewhere outside.
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	info, _ := root.Lstat(path)
	switch {
	case info != nil && info.Mode()&os.ModeSymlink != 0:
		target, err := root.Readlink(path)
		return NewSide("", info.Size(), []byte(target)), err
	case info == nil || !info.Mode().IsRegular():
		return nil, nil
	case info.Size() > wire.MaxPatchBytes:
		return NewSide(path, info.Size(), nil), nil
	}
	file, err := root.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, wire.MaxPatchBytes))
	return NewSide(path, int64(len(data)), data), err
}

// NewSide labels a file's content, which is nil if it is too large to send.
func NewSide(path string, size int64, data []byte) *wire.FileSide {
	sniffed := "application/octet-stream"
	if int64(len(data)) == size {
		// Nothing of a repository's is ever labelled as a page.
		if sniffed = http.DetectContentType(data); strings.HasPrefix(sniffed, "text/") {
			sniffed = "text/plain"
		}
	}
	return &wire.FileSide{Size: size, Type: cmp.Or(imageType(path), sniffed), Data: data}
}
