package wire

import "time"

// Operations on best-of-N contests.
var (
	StartContest  = op[NewContest, Contest]("contest.start", OwnerOnly, "Give one prompt to several harnesses or models, each in a new worktree of the same commit. All of them start, or none does.")
	ListContests  = op[None, []Contest]("contest.list", OwnerOnly, "List the contests, the newest first, without their entrants' results.")
	GetContest    = op[ByID, Contest]("contest.get", OwnerOnly, "Describe a contest, with what each entrant has spent and said.")
	KeepEntrant   = op[ThreadRef, Contest]("contest.keep", OwnerOnly, "Keep one entrant and archive the others. Their worktrees and branches stay.")
	ReopenContest = op[ByID, Contest]("contest.reopen", OwnerOnly, "Undo contest.keep: restore the entrants that it archived.")
)

// MaxEntrants is the size of the largest contest.
const MaxEntrants = 8

// NewContest describes a contest to start, in a project or a folder.
type NewContest struct {
	Project     string   `json:"project,omitempty" doc:"An id, a unique prefix of one, or a name."`
	Dir         string   `json:"dir,omitempty" doc:"A folder in a git repository. This adds it as a project."`
	Base        string   `json:"base,omitempty" maxLength:"300" doc:"The branch to start from. The default is the repository's default branch."`
	Section     string   `json:"section,omitempty" doc:"A section's id or name."`
	Entrants    []Setup  `json:"entrants" doc:"From 2 to 8. The same one twice is two attempts."`
	Text        string   `json:"text" doc:"At most 1 MiB."`
	Attachments []string `json:"attachments,omitempty" maxItems:"10" doc:"Ids from attachment.add."`
	Key         string   `json:"key,omitempty" maxLength:"200" doc:"The same key twice is one contest."`
}

// Contest is one prompt given to several threads.
type Contest struct {
	ID       string    `json:"id"`
	Title    string    `json:"title"`
	Prompt   string    `json:"prompt"`
	Base     string    `json:"base"`
	Commit   string    `json:"commit" doc:"Where every entrant began."`
	Kept     string    `json:"kept,omitempty" doc:"The id of the thread that was kept."`
	Created  time.Time `json:"created"`
	Entrants []Entrant `json:"entrants" nullable:"false" doc:"In the order given, less those that have been deleted."`
}

// Entrant is a thread in a contest.
type Entrant struct {
	Thread   string `json:"thread"`
	Label    string `json:"label" doc:"Its harness and model."`
	Prompt   string `json:"prompt" doc:"The id of the contest's prompt in that thread."`
	State    State  `json:"state" enum:"idle,working,needs-you,waiting,failed"`
	Archived bool   `json:"archived"`
	Result
}

// Result is what an entrant's finished turns come to.
type Result struct {
	Millis  int64   `json:"millis,omitempty"`
	Tokens  int64   `json:"tokens,omitempty"`
	USD     float64 `json:"usd,omitempty" doc:"Absent when the harness reports no cost."`
	Outcome Outcome `json:"outcome,omitempty" enum:"completed,failed,stopped,interrupted" doc:"How the last turn ended."`
	Reason  string  `json:"reason,omitempty" doc:"Why that turn did not complete."`
	Reply   string  `json:"reply,omitempty" doc:"The last reply."`
}
