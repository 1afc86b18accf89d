package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"osmia/core/git"
	"osmia/core/store"
)

// vaultFiles make a git directory that stores bytes as they are, whatever the owner's settings and attributes say.
var vaultFiles = map[string]string{
	"HEAD":            unborn,
	"info/attributes": "* -text -filter -ident !working-tree-encoding\n",
	"config": `[core]
	repositoryFormatVersion = 0
	fileMode = true
	symlinks = true
	ignoreCase = false
	ignoreStat = false
	trustCtime = true
	checkStat = default
	protectNTFS = false
	splitIndex = false
	untrackedCache = false
	sparseCheckout = false
	hooksPath = /dev/null
	fsync = loose-object
	fsyncMethod = batch
[index]
	version = 4
	skipHash = true
`,
}

const unborn = "ref: refs/heads/none\n"

// vault is one git directory. All the worktrees of a repository share it, and so their objects.
type vault struct {
	dir string
	// use is shared by all but a sweep, which would take new objects for unwanted ones.
	use    sync.RWMutex
	making sync.Mutex
}

// folder is a worktree of a vault, with an index that remembers what was last read.
type folder struct {
	dir string
	// turn is held by whoever works on the folder, and guards the fields below.
	turn  chan struct{}
	vault *vault
	// theirs is the owner's git in the folder, and ours the vault's.
	theirs, ours git.Repo
	gitDir       string
	// home is Osmia's own data folder, which a snapshot of a folder around it leaves out.
	home string
	// tree is that of the index, if known.
	tree string
	// last is the latest shot, and stamped the folder's stamp just before it. A large folder has none.
	last    Shot
	stamped uint64
	large   bool
	// rules are the paths outside the folder that decide what git ignores in it.
	rules []string
	// recent holds trees that may be on their way into a row, and used is when the last was taken.
	recent []string
	used   time.Time
}

func key(path string) string { return fmt.Sprintf("%.10x", sha256.Sum256([]byte(path))) }

// in runs work with a folder to itself.
func (s *Snapshots) in(ctx context.Context, dir string, work func(*folder) error) error {
	f := s.folder(dir)
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if _, err := os.Stat(dir); err != nil {
		return err
	}
	if f.vault == nil {
		if err := s.open(ctx, f); err != nil {
			return err
		}
	}
	f.vault.use.RLock()
	defer f.vault.use.RUnlock()
	if err := f.create(ctx); err != nil {
		return err
	}
	return work(f)
}

func (s *Snapshots) folder(dir string) *folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folders == nil {
		s.folders = map[string]*folder{}
	}
	if s.folders[key(dir)] == nil {
		s.folders[key(dir)] = &folder{dir: dir, turn: make(chan struct{}, 1)}
	}
	return s.folders[key(dir)]
}

func (s *Snapshots) vault(name string) *vault {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.vaults == nil {
		s.vaults = map[string]*vault{}
	}
	if s.vaults[name] == nil {
		s.vaults[name] = &vault{dir: s.Home.State("snapshots", name)}
	}
	return s.vaults[name]
}

// open finds a folder's vault. A folder keeps the one it has, even if it has become a repository since.
func (s *Snapshots) open(ctx context.Context, f *folder) (err error) {
	if f.theirs, err = s.Git.At(ctx, f.dir); err != nil {
		return err
	}
	if f.home, err = filepath.EvalSymlinks(string(s.Home)); err != nil {
		return err
	}
	name, common := key(f.dir), f.commonDir(ctx)
	f.rules = f.findRules(ctx, common)
	if known, _ := fs.Glob(os.DirFS(s.Home.State("snapshots")), "*/worktrees/"+name); len(known) > 0 {
		name = filepath.Dir(filepath.Dir(known[0]))
	} else if common != "" {
		name = key(common)
	}
	f.vault = s.vault(name)
	f.gitDir = filepath.Join(f.vault.dir, "worktrees", key(f.dir))
	f.ours = f.theirs.With("GIT_DIR="+f.gitDir, "GIT_WORK_TREE="+f.dir)
	// A crash may have left it.
	return os.RemoveAll(filepath.Join(f.gitDir, "index.lock"))
}

// commonDir is the git directory of the owner's repository, or empty.
func (f *folder) commonDir(ctx context.Context) string {
	if !f.inRepository(ctx) {
		return ""
	}
	common, _ := f.theirs.Run(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	return common
}

func (f *folder) findRules(ctx context.Context, common string) []string {
	if common == "" {
		return nil
	}
	own, _ := f.theirs.Run(ctx, "rev-parse", "--absolute-git-dir")
	rules := []string{own, filepath.Join(common, "info", "exclude")}
	for dir := f.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		rules = append(rules, filepath.Join(dir, ".gitignore"))
	}
	return rules
}

// inRepository is false for a folder that the repository around it ignores, such as one of dotfiles.
func (f *folder) inRepository(ctx context.Context) bool {
	for dir := f.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
			continue
		}
		if dir == f.dir {
			return true
		}
		// A rule such as `*` shows only on what is inside the folder.
		_, err := f.theirs.Run(ctx, "check-ignore", "--quiet", "osmia-probe")
		return git.Exited(err, 1)
	}
	return false
}

// create makes the vault and the folder's place in it, unless they exist. HEAD is written last, and so vouches for the rest.
func (f *folder) create(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(f.gitDir, "HEAD")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	v := f.vault
	v.making.Lock()
	defer v.making.Unlock()
	f.tree = ""
	if _, err := os.Stat(filepath.Join(v.dir, "HEAD")); err != nil {
		if err := errors.Join(os.MkdirAll(filepath.Join(v.dir, "objects"), 0o700), os.MkdirAll(filepath.Join(v.dir, "refs"), 0o700)); err != nil {
			return err
		}
		if common := f.commonDir(ctx); common != "" {
			borrow(filepath.Join(common, "objects"), filepath.Join(v.dir, "objects"))
		}
		if err := writeGitDir(v.dir, vaultFiles); err != nil {
			return err
		}
	}
	return writeGitDir(f.gitDir, map[string]string{"HEAD": unborn, "commondir": "../..\n", "gitdir": f.dir + "/.git\n"})
}

func writeGitDir(dir string, files map[string]string) error {
	for name, content := range files {
		if name == "HEAD" {
			continue
		}
		if err := store.WriteFile(filepath.Join(dir, name), content); err != nil {
			return err
		}
	}
	return store.WriteFile(filepath.Join(dir, "HEAD"), files["HEAD"])
}

// objectFile matches a loose object or half of a pack, in a repository that uses SHA-1 as a vault does.
var objectFile = regexp.MustCompile(`^([0-9a-f]{2}/[0-9a-f]{38}|pack/pack-[0-9a-f]{40}\.(pack|idx))$`)

// borrowedPrefix begins the name of a pack that is a link to the owner's.
const borrowedPrefix = "borrowed-"

// borrow links the owner's object files, which never change, so that the first snapshot need not write what they hold.
// A link outlasts their `git gc`. Whatever cannot be linked, as from another disk, is written when it is needed.
func borrow(theirs, ours string) {
	names, _ := fs.Glob(os.DirFS(theirs), "*/*")
	made := ""
	for _, name := range names {
		if !objectFile.MatchString(name) {
			continue
		}
		dir, file := filepath.Split(name)
		if dir == "pack/" {
			file = borrowedPrefix + file
		}
		if dir != made {
			_, made = os.Mkdir(filepath.Join(ours, dir), 0o700), dir
		}
		_ = os.Link(filepath.Join(theirs, name), filepath.Join(ours, dir, file))
	}
}
