package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"osmia/core/wire"
)

// upload stores files for a prompt, and returns their ids. It stores none unless all can be read.
func (a *app) upload(ctx context.Context, paths []string) (ids []string, err error) {
	if len(paths) > wire.MaxAttachments {
		return nil, usagef("a prompt takes at most %d attachments", wire.MaxAttachments)
	}
	uploads, err := readUploads(paths, wire.MaxFileBytes, "give the agent its path instead")
	if err != nil {
		return nil, err
	}
	for _, upload := range uploads {
		stored, err := persist(ctx, a, wire.AddAttachment, upload)
		if err != nil {
			return nil, err
		}
		ids = append(ids, stored.ID)
	}
	return ids, nil
}

// readUploads gives the advice for a file that is over the limit.
func readUploads(paths []string, limit int64, advice string) (uploads []wire.Upload, err error) {
	for _, path := range paths {
		data, err := readUpTo(path, limit+1)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be attached (%w); give the path of a file that you can read", path, errors.Unwrap(err))
		}
		if int64(len(data)) > limit {
			return nil, fmt.Errorf("%s is over the limit of %d MiB; %s", path, limit>>20, advice)
		}
		uploads = append(uploads, wire.Upload{Name: filepath.Base(path), Data: data})
	}
	return uploads, nil
}

func readUpTo(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

// attached is a line for each file of a prompt.
func attached(files []wire.Attachment) (lines string) {
	for _, file := range files {
		lines += "\n(attached " + file.Name + ")"
	}
	return lines
}
