package github

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

const cacheRoom = 256 << 20

// cache is a folder of GitHub's answers. Losing one costs only a request, so none is synced, and a damaged one is a miss.
type cache string

// entry is stored as a line of JSON, then the body.
type entry struct {
	ETag, Link, Type string
	Time             time.Time
	Sum              uint32
	Body             []byte `json:"-"`
}

// written counts the bytes stored since the last pruning.
var written atomic.Int64

// key is the account's own, so that another never sees what only this one may.
func (s *session) key(parts ...string) string {
	sum := sha256.Sum256([]byte(s.token + "\x00" + strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}

func (c cache) path(key string) string { return filepath.Join(string(c), key) }

func (c cache) get(key string) (e entry, ok bool) {
	data, _ := os.ReadFile(c.path(key))
	about, body, _ := bytes.Cut(data, []byte("\n"))
	if json.Unmarshal(about, &e) != nil || e.Sum != crc32.ChecksumIEEE(body) {
		return entry{}, false
	}
	_ = os.Chtimes(c.path(key), time.Time{}, time.Now())
	e.Body = body
	return e, true
}

// put gives up quietly: a full disk must not lose an answer that has arrived.
func (c cache) put(key string, e entry) {
	_ = os.MkdirAll(string(c), 0o700)
	draft, err := os.CreateTemp(string(c), "draft")
	if err != nil {
		return
	}
	e.Time, e.Sum = time.Now(), crc32.ChecksumIEEE(e.Body)
	err = json.NewEncoder(draft).Encode(e)
	_, failure := draft.Write(e.Body)
	if errors.Join(err, failure, draft.Close()) != nil || os.Rename(draft.Name(), c.path(key)) != nil {
		_ = os.Remove(draft.Name())
	}
	if written.Add(int64(len(e.Body))) > cacheRoom/4 {
		written.Store(0)
		c.prune(cacheRoom)
	}
}

func (c cache) drop(key string) { _ = os.Remove(c.path(key)) }

// prune keeps the entries last used, as many as fit, and none that was unused for a month.
func (c cache) prune(room int64) {
	names, _ := os.ReadDir(string(c))
	var files []fs.FileInfo
	for _, name := range names {
		if info, err := name.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if room -= file.Size(); room < 0 || time.Since(file.ModTime()) > 30*24*time.Hour {
			c.drop(file.Name())
		}
	}
}
