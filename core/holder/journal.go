package holder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The journal is an agent's output, cut into numbered files of one size.
const (
	segmentSize   = 1 << 20
	maxSegments   = 1 << 10
	segmentSuffix = ".out"
)

func segmentPath(dir string, index int64) string {
	return filepath.Join(dir, fmt.Sprintf("%012d%s", index, segmentSuffix))
}

// firstSegment is the oldest that has not been trimmed.
func firstSegment(dir string) int64 {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if index, err := strconv.ParseInt(strings.TrimSuffix(entry.Name(), segmentSuffix), 10, 64); err == nil {
			return index
		}
	}
	return 0
}

// journal is the writing end.
type journal struct {
	dir    string
	grown  func()
	file   *os.File
	offset int64
}

// Write waits for as long as the journal or the disk is full, which in turn blocks the child.
func (j *journal) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n, err := j.writeSome(rest)
		rest = rest[n:]
		if n > 0 {
			j.grown()
		}
		if err != nil {
			time.Sleep(retryPause)
		}
	}
	return len(p), nil
}

func (j *journal) writeSome(p []byte) (int, error) {
	if j.file == nil {
		index := j.offset / segmentSize
		if _, err := os.Stat(segmentPath(j.dir, index-maxSegments)); err == nil {
			return 0, errors.New("the journal is full")
		}
		file, err := os.OpenFile(segmentPath(j.dir, index), os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return 0, err
		}
		j.file = file
	}
	room := int(segmentSize - j.offset%segmentSize)
	n, err := j.file.Write(p[:min(len(p), room)])
	j.offset += int64(n)
	if n == room {
		_ = j.file.Close()
		j.file = nil
	}
	return n, err
}
