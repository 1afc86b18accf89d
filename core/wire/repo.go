package wire

import "time"

// Operations on the repository that a thread's folder is in.
var (
	GetStanding    = op[FolderRef, RepoStanding]("repo.standing", OwnerOnly, "Say where the branch stands against its base and its remote, and what the next step is. It uses no network.")
	ListCommits    = op[FolderRef, []Commit]("repo.commits", OwnerOnly, "List the branch's commits since its base, or the latest ones if it has no base: the newest first, 200 at most.")
	DraftMessage   = op[DraftQuery, DraftedMessage]("repo.draft", OwnerOnly, "Draft a message for the next commit, or for a pull request.")
	MakeCommit     = op[NewCommit, Commit]("repo.commit", OwnerOnly, "Commit what is staged, or everything if nothing is, with the owner's hooks and identity.")
	PushBranch     = op[PushOrder, Pushed]("repo.push", OwnerOnly, "Push the branch, and set its upstream the first time.")
	ProposeBranch  = op[NewPullRequest, OpenedPullRequest]("repo.propose", OwnerOnly, "Push the branch and open a pull request on GitHub, or give the address of the forge's form.")
	MergeBranch    = op[MergeOrder, MergeResult]("repo.merge", OwnerOnly, "Bring the base into the branch, or land the branch on the base, by merging or rebasing.")
	ContinueMerge  = op[FolderRef, MergeResult]("repo.continue", OwnerOnly, "Go on with the merge, rebase, cherry-pick or revert, once no file has conflict markers.")
	AbortMerge     = op[FolderRef, None]("repo.abort", OwnerOnly, "Give up the merge, rebase, cherry-pick or revert.")
	AssignConflict = op[AgentErrand, Prompt]("repo.resolve", OwnerOnly, "Ask the agent to resolve the conflicts.")
)

// NextStep is what moves a branch's work along.
type NextStep string

// The steps.
const (
	StepNone      NextStep = "none"
	StepResolve   NextStep = "resolve"
	StepContinue  NextStep = "continue"
	StepCommit    NextStep = "commit"
	StepPush      NextStep = "push"
	StepForcePush NextStep = "force-push"
	StepPull      NextStep = "pull"
	StepPropose   NextStep = "create-pr"
	StepView      NextStep = "view-pr"
	StepLand      NextStep = "land"
)

// RepoStanding is where a folder's branch stands.
type RepoStanding struct {
	Repository  bool      `json:"repository" doc:"Whether the folder is in one."`
	Root        string    `json:"root,omitempty"`
	Branch      string    `json:"branch,omitempty" doc:"Empty on a detached head."`
	Head        string    `json:"head,omitempty" doc:"Empty before the first commit."`
	Operation   string    `json:"operation,omitempty" enum:"merge,rebase,cherry-pick,revert,am" doc:"What git is in the middle of."`
	Changed     int       `json:"changed" doc:"Uncommitted files."`
	Staged      int       `json:"staged"`
	Conflicts   []string  `json:"conflicts,omitempty" doc:"Files that are still to be resolved."`
	Base        string    `json:"base,omitempty" doc:"The branch that this one lands on. Empty on the default branch."`
	Ahead       int       `json:"ahead" doc:"Commits that the base lacks."`
	Behind      int       `json:"behind" doc:"Commits of the base that the branch lacks."`
	Remote      string    `json:"remote,omitempty" doc:"Where a push goes."`
	Upstream    string    `json:"upstream,omitempty" doc:"The branch there, once it has been pushed."`
	Unpushed    int       `json:"unpushed"`
	Unpulled    int       `json:"unpulled" doc:"As of the last fetch."`
	Forge       bool      `json:"forge,omitempty" doc:"The remote is on a site that may take pull requests."`
	PullRequest string    `json:"pullRequest,omitempty" doc:"The address of the branch's, among those that the thread links to."`
	PullState   PullState `json:"pullState,omitempty" enum:"open,closed,merged"`
	Next        NextStep  `json:"next" enum:"none,resolve,continue,commit,push,force-push,pull,create-pr,view-pr,land"`
}

// Commit is one commit.
type Commit struct {
	ID      string    `json:"id"`
	Subject string    `json:"subject"`
	Author  string    `json:"author"`
	Time    time.Time `json:"time"`
	Output  string    `json:"output,omitempty" doc:"For a commit just made, the end of what its hooks printed."`
}

// DraftQuery says what to draft.
type DraftQuery struct {
	FolderRef
	PullRequest bool `json:"pullRequest,omitempty" doc:"Describe the branch instead of the next commit."`
	All         bool `json:"all,omitempty" doc:"The commit will take everything, even if some files are staged."`
}

// DraftedMessage is a subject line, then perhaps a blank line and a body.
type DraftedMessage struct {
	Message string `json:"message"`
	Plain   bool   `json:"plain,omitempty" doc:"No model answered, so it is made of the names of the files or commits."`
}

// NewCommit describes a commit to make.
type NewCommit struct {
	FolderRef
	Message string `json:"message" minLength:"1" maxLength:"100000"`
	All     bool   `json:"all,omitempty" doc:"Commit everything, even if some files are staged."`
}

// PushOrder says how to push.
type PushOrder struct {
	FolderRef
	Force bool `json:"force,omitempty" doc:"Replace the remote's commits, provided that this branch once had them all."`
}

// Pushed is where a branch went.
type Pushed struct {
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	Head   string `json:"head"`
	Output string `json:"output,omitempty" doc:"The end of what hooks and the remote printed."`
}

// NewPullRequest describes a pull request to open.
type NewPullRequest struct {
	FolderRef
	Title string `json:"title,omitempty" maxLength:"250" doc:"The default comes from the commits."`
	Body  string `json:"body,omitempty" maxLength:"60000"`
	Draft bool   `json:"draft,omitempty"`
}

// OpenedPullRequest is a pull request, or the form that makes one.
type OpenedPullRequest struct {
	ID    *PullID   `json:"id,omitempty"`
	State PullState `json:"state,omitempty" enum:"open,closed,merged"`
	URL   string    `json:"url"`
	Form  bool      `json:"form,omitempty" doc:"Nothing is opened yet: the address is of a form to finish in the browser."`
}

// MergeDirection is which branch takes in which.
type MergeDirection string

// The directions.
const (
	MergeUpdate MergeDirection = "update"
	MergePull   MergeDirection = "pull"
	MergeLand   MergeDirection = "land"
)

// MergeOrder describes a merge or a rebase.
type MergeOrder struct {
	FolderRef
	Direction MergeDirection `json:"direction" enum:"update,pull,land" doc:"Update brings the base into the branch, and pull its upstream. Land moves the base to include the branch."`
	Rebase    bool           `json:"rebase,omitempty"`
}

// MergeResult is how a merge or a rebase went.
type MergeResult struct {
	Summary   string   `json:"summary" doc:"One sentence."`
	Conflicts []string `json:"conflicts,omitempty" doc:"If there are any, it has stopped, always in the thread's own folder."`
}
