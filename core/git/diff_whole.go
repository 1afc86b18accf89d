package git

import (
	"bytes"
	"context"
	"io"

	"osmia/core/wire"
)

const maxDiffBytes = 128 << 20

// Text is the whole diff between two commits or trees, in git's format.
func (d Diff) Text(ctx context.Context) ([]byte, error) {
	var text boundedText
	err := d.Repo.Pipe(ctx, nil, &text, d.arguments("--patch", "-M")...)
	if text.full {
		err = wire.Errorf(wire.TooLarge, "the diff is over the limit of %d MiB; look at it in a checkout instead", maxDiffBytes>>20)
	}
	return text.held.Bytes(), err
}

type boundedText struct {
	held bytes.Buffer
	full bool
}

func (b *boundedText) Write(data []byte) (int, error) {
	if b.full = b.held.Len()+len(data) > maxDiffBytes; b.full {
		return 0, io.ErrShortWrite
	}
	return b.held.Write(data)
}
