package wire

import "time"

// Operations on the changes in a thread's folder.
var (
	ListChanges    = op[DiffQuery, ChangeList]("changes.list", OwnerOnly, "List the changed files of a scope, without reading them.")
	CountChanges   = op[DiffQuery, []LineCount]("changes.count", OwnerOnly, "Count each changed file's added and removed lines. This reads them all, so it is slower than the list.")
	ReadPatches    = op[PatchQuery, []Patch]("changes.patches", OwnerOnly, "Read the patches of some files, in the order asked. A file that no longer differs is left out.")
	ReadSides      = op[SidesQuery, FileSides]("changes.sides", OwnerOnly, "Read a changed file as it was and as it is, for an image or for more context.")
	StageChanges   = op[Staging, None]("changes.stage", OwnerOnly, "Stage or unstage files. Staging a conflicted file marks it resolved.")
	DiscardChanges = op[FileChoice, Discard]("changes.discard", OwnerOnly, "Put uncommitted files back as they are in the last commit, keeping a copy for undo.")
	ListDiscards   = op[FolderRef, []Discard]("changes.discards", OwnerOnly, "List the discards that can be undone, the newest first.")
	UndoDiscard    = op[DiscardUndo, Discard]("changes.undo", OwnerOnly, "Bring back what a discard removed. It is refused if one of the files has changed since.")
	SendComments   = op[LineComments, Prompt]("changes.comment", OwnerOnly, "Send comments on lines to the agent, as one prompt.")
	OpenInEditor   = op[EditorTarget, Editor]("editor.open", OwnerOnly, "Open a folder, or a file at a line, in the owner's editor.")
	ListEditors    = op[None, []Editor]("editor.list", OwnerOnly, "List the editors on this machine, the one that opens by default first.")
)

// Limits on what one answer holds of a diff.
const (
	MaxChangedFiles = 20_000
	// BigPatchBytes is the size from which a patch is sent only on request, and MaxPatchBytes that from which it never is.
	BigPatchBytes = 256 << 10
	MaxPatchBytes = 16 << 20
)

// DiffScope is which two states a diff compares.
type DiffScope string

// The scopes.
const (
	ScopeUncommitted DiffScope = "uncommitted"
	ScopeStaged      DiffScope = "staged"
	ScopeTurn        DiffScope = "turn"
	ScopeCommit      DiffScope = "commit"
	ScopeBranch      DiffScope = "branch"
)

// DiffQuery names a diff. In a subfolder of a repository it covers the whole repository, but for a turn's.
type DiffQuery struct {
	FolderRef
	Scope  DiffScope `json:"scope,omitempty" enum:"uncommitted,staged,turn,commit,branch" doc:"The default is uncommitted, staged or not. Turn is since the latest turn began. Branch is from where it left its base to the files on disk."`
	Commit string    `json:"commit,omitempty" maxLength:"300" doc:"For the commit scope."`
}

// ChangeList is the files of a diff, in the order of their paths.
type ChangeList struct {
	Root        string        `json:"root" doc:"The folder that the paths start from."`
	Files       []ChangedFile `json:"files"`
	Omitted     int           `json:"omitted,omitempty" doc:"How many more files there are, past the limit of 20,000."`
	Unavailable string        `json:"unavailable,omitempty" doc:"Why this scope has nothing to compare, such as a folder that is not a repository."`
}

// FileStatus is what happened to a file.
type FileStatus string

// The values of FileStatus.
const (
	FileAdded      FileStatus = "added"
	FileModified   FileStatus = "modified"
	FileDeleted    FileStatus = "deleted"
	FileRenamed    FileStatus = "renamed"
	FileConflicted FileStatus = "conflicted"
)

// FileMode is what kind of thing git holds at a path.
type FileMode string

// The values of FileMode.
const (
	PlainFile      FileMode = "file"
	ExecutableFile FileMode = "executable"
	SymbolicLink   FileMode = "symlink"
	Submodule      FileMode = "submodule"
)

// Staged is how much of a file's change is staged.
type Staged string

// The values of Staged. It is empty when nothing is.
const (
	StagedAll  Staged = "all"
	StagedPart Staged = "part"
)

// ChangedFile is one file of a diff.
type ChangedFile struct {
	Path      string     `json:"path" doc:"A name that is not UTF-8 comes in quotes, with escapes."`
	From      string     `json:"from,omitempty" doc:"Its path before a rename."`
	Status    FileStatus `json:"status" enum:"added,modified,deleted,renamed,conflicted"`
	Untracked bool       `json:"untracked,omitempty"`
	Staged    Staged     `json:"staged,omitempty" enum:"all,part"`
	OldMode   FileMode   `json:"oldMode,omitempty" enum:"file,executable,symlink,submodule" doc:"Empty if it was not there."`
	Mode      FileMode   `json:"mode,omitempty" enum:"file,executable,symlink,submodule" doc:"Empty if it is gone."`
	Version   string     `json:"version" doc:"It changes whenever the file's patch may have."`
}

// LineCount is the size of one file's change.
type LineCount struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitempty"`
}

// PatchQuery names files of a diff.
type PatchQuery struct {
	DiffQuery
	Files []FileName `json:"files" minItems:"1" maxItems:"100"`
	Big   bool       `json:"big,omitempty" doc:"Send patches over 256 KiB too, up to 16 MiB."`
}

// FileName is a ChangedFile's path, and its old one if it was renamed.
type FileName struct {
	Path string `json:"path" minLength:"1"`
	From string `json:"from,omitempty"`
}

// Patch is one file's change.
type Patch struct {
	LineCount
	Text  string `json:"text" doc:"In git's format, from the diff --git line on. It has no hunks for a binary file or a change of name or mode alone, and is empty if big."`
	Big   bool   `json:"big,omitempty" doc:"It is over the limit, so its text is left out."`
	Image bool   `json:"image,omitempty" doc:"Its sides can be shown as pictures."`
	Lossy bool   `json:"lossy,omitempty" doc:"The file is not UTF-8, so some characters may show wrongly."`
}

// SidesQuery names one file of a diff.
type SidesQuery struct {
	DiffQuery
	FileName
}

// FileSides is a file before and after. A side where it does not exist is left out.
type FileSides struct {
	Old *FileSide `json:"old,omitempty"`
	New *FileSide `json:"new,omitempty"`
}

// FileSide is a file's content.
type FileSide struct {
	Size int64  `json:"size"`
	Type string `json:"type" doc:"Its media type."`
	Data []byte `json:"data,omitempty" doc:"Left out over 16 MiB."`
}

// FileChoice names uncommitted files.
type FileChoice struct {
	FolderRef
	Paths []string `json:"paths,omitempty" doc:"Files or folders, from the list's root. A renamed file's old path comes along."`
	All   bool     `json:"all,omitempty" doc:"Every file, instead of paths."`
}

// Staging moves files into or out of the next commit.
type Staging struct {
	FileChoice
	Unstage bool `json:"unstage,omitempty"`
}

// Discard is uncommitted work that was put aside.
type Discard struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Paths   []string  `json:"paths"`
	Skipped []string  `json:"skipped,omitempty" doc:"Submodules and nested repositories, which are left alone."`
}

// DiscardUndo names a discard.
type DiscardUndo struct {
	FolderRef
	ID    string `json:"id,omitempty" doc:"The default is the latest."`
	Force bool   `json:"force,omitempty" doc:"Replace files that have changed since. What they hold becomes a discard of its own."`
}

// AgentErrand names the folder that a prompt is about, and the conversation that gets it.
type AgentErrand struct {
	FolderRef
	Tab string `json:"tab,omitempty" doc:"A conversation's id, title or number from 1. The default is the first."`
	Key string `json:"key,omitempty" maxLength:"200" doc:"The same key twice is one prompt."`
}

// LineComments is a review of a diff.
type LineComments struct {
	AgentErrand
	Comments []LineComment `json:"comments" minItems:"1" maxItems:"500"`
	Note     string        `json:"note,omitempty" doc:"Said before the comments."`
}

// LineComment is a remark on some lines, or on a whole file.
type LineComment struct {
	Path    string    `json:"path" minLength:"1"`
	Scope   DiffScope `json:"scope,omitempty" enum:"uncommitted,staged,turn,commit,branch" doc:"The diff that it was written on."`
	Commit  string    `json:"commit,omitempty" maxLength:"300"`
	Line    int       `json:"line,omitempty" minimum:"0" doc:"The first line, from 1. 0 means the file."`
	EndLine int       `json:"endLine,omitempty" minimum:"0"`
	Old     bool      `json:"old,omitempty" doc:"The numbers are those of the old side."`
	Quote   string    `json:"quote,omitempty" doc:"The lines as the writer saw them."`
	Text    string    `json:"text" minLength:"1"`
}

// Editor is a program that opens source code.
type Editor struct {
	Name  string `json:"name" doc:"What the editor setting takes."`
	Label string `json:"label"`
}

// EditorTarget is something to open.
type EditorTarget struct {
	FolderRef
	Path   string    `json:"path,omitempty" doc:"A file, from the list's root. The default is the folder."`
	Scope  DiffScope `json:"scope,omitempty" enum:"uncommitted,staged,turn,commit,branch" doc:"The list that the path is from."`
	Line   int       `json:"line,omitempty" minimum:"0"`
	Editor string    `json:"editor,omitempty" doc:"A name from the list of editors. The default is the first."`
}
