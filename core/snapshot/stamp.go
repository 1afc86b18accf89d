package snapshot

import (
	"hash/maphash"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// maxStamped is about how many files can be looked at in the time that git takes to start.
const maxStamped = 1000

var stampSeed = maphash.MakeSeed()

// stamper sums up the names, sizes and times in a folder, ignored files included.
type stamper struct {
	hash  maphash.Hash
	began time.Time
	count int
	// unsure says that a change could go unseen.
	unsure bool
}

// stamp is the same number for as long as nothing in a small folder changes, which saves asking git. It is 0 if it cannot tell.
func (f *folder) stamp() uint64 {
	if f.large {
		return 0
	}
	s := stamper{began: time.Now()}
	s.hash.SetSeed(stampSeed)
	for _, path := range f.rules {
		s.add(path)
	}
	s.walk(f.dir)
	if f.large = s.count > maxStamped; f.large || s.unsure {
		return 0
	}
	return s.hash.Sum64()
}

func (s *stamper) walk(dir string) {
	entries, err := os.ReadDir(dir)
	s.count, s.unsure = s.count+len(entries), s.unsure || err != nil
	for _, entry := range entries {
		if s.count > maxStamped {
			return
		}
		// A git directory's own time moves whenever its index or its head does.
		path := filepath.Join(dir, entry.Name())
		if s.add(path); entry.IsDir() && entry.Name() != ".git" {
			s.walk(path)
		}
	}
}

func (s *stamper) add(path string) {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return
	}
	_, _ = s.hash.WriteString(path)
	maphash.WriteComparable(&s.hash, [...]int64{int64(stat.Mode), int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()})
	// A second write within one tick of the disk's clock would leave these as they are.
	tick := 50 * time.Millisecond
	if stat.Ctim.Nsec == 0 {
		tick = 2 * time.Second
	}
	s.unsure = s.unsure || s.began.Sub(time.Unix(stat.Ctim.Unix())) < tick
}
