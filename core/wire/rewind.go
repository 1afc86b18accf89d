package wire

// Operations that take a conversation and its files back.
var (
	PreviewRewind   = op[RewindRequest, RewindPlan]("rewind.preview", OwnerOnly, "Say what a rewind or its undo would change, and change nothing.")
	RunRewind       = op[RewindOrder, RewindPlan]("rewind.run", OwnerOnly, "Take a conversation and its files back to just before a prompt, or undo that. It returns once the files are restored.")
	ReadRewindPatch = op[RewindPatchQuery, Patch]("rewind.patch", OwnerOnly, "Read what a rewind would do to one file.")
)

// MaxRewindFiles bounds the files that a plan lists. A rewind restores them all.
const MaxRewindFiles = 5000

// RewindRequest names a point to go back to.
type RewindRequest struct {
	Target
	To        string       `json:"to,omitempty" maxLength:"200" doc:"The id of a prompt or of a rewind in the log, or a unique prefix. Without one, the latest rewind is undone."`
	Others    OthersChoice `json:"others,omitempty" enum:"keep,revert" doc:"What becomes of files that others may have changed since. The default is to keep them, except in a worktree or private folder that no other conversation has worked in."`
	Keep      []string     `json:"keep,omitempty" doc:"Full paths of files to leave as they are."`
	Revert    []string     `json:"revert,omitempty" doc:"Full paths of files to put back, whoever changed them."`
	KeepFiles bool         `json:"keepFiles,omitempty" doc:"Rewind the conversation alone."`
}

// OthersChoice is what becomes of the files that others have changed.
type OthersChoice string

// The values of OthersChoice.
const (
	KeepOthers   OthersChoice = "keep"
	RevertOthers OthersChoice = "revert"
)

// RewindOrder carries out a request.
type RewindOrder struct {
	RewindRequest
	Version string `json:"version,omitempty" doc:"That of a preview. The rewind is refused if it would no longer do what that showed."`
	Key     string `json:"key,omitempty" maxLength:"200" doc:"The same key twice is one rewind."`
}

// RewindPlan is what a rewind would do, or has done.
type RewindPlan struct {
	ID          string       `json:"id,omitempty" doc:"That of its item in the log, once it is done."`
	To          string       `json:"to" doc:"The prompt, or the rewind that is taken back."`
	Undo        bool         `json:"undo,omitempty" doc:"It takes back a rewind."`
	Text        string       `json:"text,omitempty" doc:"The prompt's, to send again."`
	Attachments []Attachment `json:"attachments,omitempty"`
	Removed     int          `json:"removed" doc:"How many prompts leave the log."`
	Returned    int          `json:"returned" doc:"How many come back."`
	Files       []RewindFile `json:"files" doc:"Those that others may have changed come first."`
	Omitted     int          `json:"omitted,omitempty" doc:"How many more files there are, past the limit of 5,000."`
	NoFiles     string       `json:"noFiles,omitempty" doc:"Why no file can be rewound. It then takes keepFiles."`
	Notes       []string     `json:"notes,omitempty" doc:"What else stays as it is, such as commits."`
	Failures    []string     `json:"failures,omitempty" doc:"Files that could not be restored, and why."`
	Version     string       `json:"version"`
}

// RewindAction is what a rewind does to a file.
type RewindAction string

// The values of RewindAction. A file that it must leave is one that a snapshot cannot hold.
const (
	RewindRevert   RewindAction = "revert"
	RewindDelete   RewindAction = "delete"
	RewindRecreate RewindAction = "recreate"
	RewindLeave    RewindAction = "leave"
)

// RewindFile is a file that differs from how it was.
type RewindFile struct {
	Folder string       `json:"folder"`
	Path   string       `json:"path" doc:"From the folder. A name that is not UTF-8 comes in quotes, with escapes."`
	Action RewindAction `json:"action" enum:"revert,delete,recreate,leave"`
	Kept   bool         `json:"kept,omitempty" doc:"It stays as it is now."`
	Others bool         `json:"others,omitempty" doc:"Someone other than this conversation's agent may have changed it."`
	Why    string       `json:"why,omitempty" doc:"Who that may be, or why it must be left."`
}

// FullPath names the file in a request.
func (f RewindFile) FullPath() string { return f.Folder + "/" + f.Path }

// RewindPatchQuery names one file of a plan.
type RewindPatchQuery struct {
	Target
	To     string `json:"to" minLength:"1" maxLength:"200"`
	Folder string `json:"folder" minLength:"1"`
	Path   string `json:"path" minLength:"1"`
}
