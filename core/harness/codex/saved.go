package codex

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"osmia/core/harness"
	"osmia/core/platform"
)

// rolloutName gives a file's thread and, once the thread has been reverted, the later id of the file itself.
var rolloutName = regexp.MustCompile(`^rollout-.{19}-([^_]+)(?:_(.+))?\.jsonl$`)

// rollouts is the files in which Codex saves its threads.
type rollouts struct {
	// byID has every file, and latest the present one of each thread that is not archived.
	byID, latest map[string]string
}

func findRollouts(home string) (rollouts, error) {
	r, newest := rollouts{byID: map[string]string{}, latest: map[string]string{}}, map[string]string{}
	var fault error
	for _, folder := range []string{"archived_sessions", "sessions"} {
		// The final slash follows a folder that is a link.
		_ = filepath.WalkDir(filepath.Join(home, folder)+"/", func(path string, _ fs.DirEntry, err error) error {
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				fault = err
			}
			ids := rolloutName.FindStringSubmatch(filepath.Base(path))
			if ids == nil {
				return nil
			}
			r.byID[cmp.Or(ids[2], ids[1])] = path
			// Ids sort by time.
			if folder == "sessions" && ids[2] >= newest[ids[1]] {
				r.latest[ids[1]], newest[ids[1]] = path, ids[2]
			}
			return nil
		})
	}
	return r, fault
}

// header is a rollout's first record.
type header struct {
	ID, Cwd, Originator string
	// Source is a word, or an object for a subagent or one of Codex's own chores.
	Source any
	Mode   string `json:"history_mode"`
	// Base is the part of another file with which the history begins.
	Base struct {
		ID  string `json:"thread_id"`
		End int64  `json:"end_byte_offset"`
	} `json:"history_base"`
}

func readHeader(path string) (header, error) {
	var first struct {
		Type    string
		Payload header
	}
	err := harness.Records(path, math.MaxInt64, func(line []byte, _ int64) error {
		if !decodeInto(line, &first) || first.Type != "session_meta" {
			first.Payload = header{}
		}
		return harness.ErrEnough
	})
	return first.Payload, err
}

// stretch is the start of a file.
type stretch struct {
	path string
	size int64
}

// history lists the stretches that make up a thread, oldest first, and says whether all were found.
func (r rollouts) history(last stretch, h header) (all []stretch, whole bool) {
	all = []stretch{last}
	for h.Base.ID != "" {
		base := stretch{r.byID[h.Base.ID], h.Base.End}
		var err error
		if h, err = readHeader(base.path); err != nil || slices.Contains(all, base) {
			return all, false
		}
		all = slices.Insert(all, 0, base)
	}
	return all, true
}

func listSaved(ctx context.Context, env []string, known *harness.Glances) ([]harness.Saved, error) {
	home := cmp.Or(platform.Getenv(env, "CODEX_HOME"), filepath.Join(platform.Getenv(env, "HOME"), ".codex"))
	files, unlisted := findRollouts(home)
	found, err := known.At(ctx, slices.Collect(maps.Values(files.latest)), files.glance)
	names := threadNames(home)
	for i := range found {
		found[i].Title = cmp.Or(names[found[i].ID], found[i].Title)
	}
	return found, cmp.Or(unlisted, err)
}

// glance reads a thread as far as its first prompt.
func (r rollouts) glance(path string, size int64) (session harness.Saved, err error) {
	h, err := readHeader(path)
	source, _ := h.Source.(object)
	if err != nil || h.ID == "" || h.Originator == clientName || source["subagent"] != nil || source["internal"] != nil {
		return session, err
	}
	t := newTranslator(h)
	stretches, _ := r.history(stretch{path, size}, h)
	for _, s := range stretches {
		err = harness.Records(s.path, s.size, func(line []byte, _ int64) error {
			if !bytes.Contains(line, []byte(`"UserMessage"`)) && !bytes.Contains(line, []byte(`"user_message"`)) {
				return nil
			}
			_, out := t.read(line)
			for _, event := range out {
				if prompt, ok := event.(harness.Typed); ok {
					session = harness.Saved{ID: h.ID, Dir: h.Cwd, Title: harness.TitleFrom(prompt.Text)}
					return harness.ErrEnough
				}
			}
			return nil
		})
		if err != nil || session.ID != "" {
			break
		}
	}
	return session, err
}

// threadNames reads the names that threads were given. A later line replaces an earlier one.
func threadNames(home string) map[string]string {
	names := map[string]string{}
	_ = harness.Records(filepath.Join(home, "session_index.jsonl"), math.MaxInt64, func(line []byte, _ int64) error {
		var named struct {
			ID   string
			Name string `json:"thread_name"`
		}
		if decodeInto(line, &named) {
			names[named.ID] = named.Name
		}
		return nil
	})
	return names
}

// historyOf finds the stretches of the thread whose present file is path.
func historyOf(path string) (h header, all []stretch, whole bool, err error) {
	file, err := os.Stat(path)
	if err != nil {
		return h, nil, false, err
	}
	if h, err = readHeader(path); err != nil || h.ID == "" {
		return h, nil, false, cmp.Or(err, fmt.Errorf("%s does not begin as a Codex session does", path))
	}
	var files rollouts
	if h.Base.ID != "" {
		// The file is HOME/sessions/YEAR/MONTH/DAY/NAME.
		files, _ = findRollouts(filepath.Join(path, "../../../../.."))
	}
	all, whole = files.history(stretch{path, file.Size()}, h)
	return h, all, whole, nil
}
