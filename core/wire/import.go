package wire

import "time"

// Operations on the sessions that harnesses have saved outside Osmia.
var (
	ListImports   = op[None, SessionList]("import.list", OwnerOnly, "List the sessions that Claude Code, Codex and OpenCode have saved, the latest first.")
	StartImport   = op[ImportOrder, []SavedSession]("import.start", OwnerOnly, "Queue sessions to become threads. This adds their folders as projects. The same session twice is one thread.")
	WatchImport   = op[None, ImportProgress]("import.progress", OwnerOnly, "Say how far the import is, as soon as it ends or after a quarter of a second.")
	CancelImports = op[None, None]("import.cancel", OwnerOnly, "Give up the sessions that are not yet imported.")
)

// ImportState says whether a saved session has become a thread.
type ImportState string

// The values of ImportState.
const (
	ImportNew     ImportState = "new"
	ImportPending ImportState = "pending"
	ImportDone    ImportState = "imported"
	ImportFailed  ImportState = "failed"
)

// SavedSession is a session in a harness's own files.
type SavedSession struct {
	ID      string      `json:"id" doc:"The harness's own."`
	Harness string      `json:"harness"`
	Title   string      `json:"title"`
	Dir     string      `json:"dir" doc:"Where it worked."`
	Gone    bool        `json:"gone,omitempty" doc:"That folder cannot be used, so its thread gets a private one."`
	Updated time.Time   `json:"updated"`
	Bytes   int64       `json:"bytes,omitempty"`
	State   ImportState `json:"state" enum:"new,pending,imported,failed"`
	Thread  string      `json:"thread,omitempty" doc:"The id of the thread that it became."`
	Changed bool        `json:"changed,omitempty" doc:"It has changed since it was imported."`
	Reason  string      `json:"reason,omitempty" doc:"Why its import failed."`
}

// SessionList is the saved sessions that could be read.
type SessionList struct {
	Sessions []SavedSession `json:"sessions"`
	Problems []string       `json:"problems" doc:"Why others could not."`
}

// ImportOrder names sessions to import.
type ImportOrder struct {
	Sessions []string `json:"sessions" minItems:"1" maxItems:"100000" doc:"Ids, unique prefixes of them, or titles."`
	Again    bool     `json:"again,omitempty" doc:"Make a new thread of a session that has changed since it was imported."`
}

// ImportProgress describes the queue of imports.
type ImportProgress struct {
	Pending int64   `json:"pending" doc:"How many sessions are left, the present one included."`
	Title   string  `json:"title,omitempty" doc:"That of the session being read."`
	Done    float64 `json:"done" doc:"How much of it has been read, from 0 to 1."`
}
