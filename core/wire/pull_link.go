package wire

// Operations on the links from threads to pull requests. Each answers with the thread.
var (
	LinkPull   = op[PullLinking, Thread]("pull.link", OwnerOnly, "Link a thread to a pull request.")
	UnlinkPull = op[PullLinking, Thread]("pull.unlink", OwnerOnly, "Remove a link. That pull request is not found from the branch again.")
	FindPulls  = op[ThreadRef, Thread]("pull.find", OwnerOnly, "Link the pull requests of a thread's pushed branches, and refresh those that it has. Without gh it does nothing.")
)

// MaxLinkedPulls is how many pull requests a thread can link to.
const MaxLinkedPulls = 20

// PullLinking names a thread and a pull request.
type PullLinking struct {
	ThreadRef
	Pull string `json:"pull" minLength:"1" maxLength:"2000" doc:"An address, owner/repo#12, or a number in the thread's repository."`
}

// LinkedPull is a thread's pull request, as it was last seen.
type LinkedPull struct {
	ID        PullID      `json:"id"`
	URL       string      `json:"url"`
	Title     string      `json:"title"`
	State     PullState   `json:"state" enum:"open,closed,merged"`
	Draft     bool        `json:"draft,omitempty"`
	Mine      bool        `json:"mine,omitempty" doc:"The owner opened it."`
	Branch    string      `json:"branch"`
	Head      string      `json:"head"`
	Checks    CheckState  `json:"checks,omitempty" enum:"pending,passed,failed,skipped" doc:"The worst among them."`
	Verdict   PullVerdict `json:"verdict,omitempty" enum:"approve,request-changes" doc:"Any standing request for changes outweighs an approval."`
	Conflicts bool        `json:"conflicts,omitempty"`
	Problem   string      `json:"problem,omitempty" doc:"Why it cannot be refreshed."`
}
