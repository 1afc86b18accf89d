package wire

// Operations on the sidebar.
var (
	AddSection     = op[NewSection, Section]("section.add", AgentsToo, "Add a section after the others. Adding a name again returns the same section.")
	ListSections   = op[None, []Section]("section.list", AgentsToo, "List the sections in the sidebar's order.")
	SectionThreads = op[SectionRef, []Thread]("section.threads", OwnerOnly, "List the threads that show in a section, in order.")
	EditSection    = op[SectionEdit, Section]("section.edit", OwnerOnly, "Rename a section or move it among the others.")
	RemoveSection  = op[SectionRef, Section]("section.remove", OwnerOnly, "Remove a section. Its threads go back under their projects.")

	PinThread   = op[ThreadRef, Thread]("thread.pin", AgentsToo, "Keep a thread at the top of the sidebar, after those already pinned.")
	UnpinThread = op[ThreadRef, Thread]("thread.unpin", AgentsToo, "Put a pinned thread back in its section or under its project.")
	MoveThread  = op[ThreadMove, Thread]("thread.move", AgentsToo, "Move a thread in the sidebar. Its project and folders stay the same.")
	SortThreads = op[ThreadRef, Thread]("thread.sort", OwnerOnly, "Put the group that a thread is in back in order of activity.")

	MarkRead    = op[ThreadRef, Thread]("thread.read", OwnerOnly, "Take a thread's unread mark off.")
	MarkUnread  = op[ThreadRef, Thread]("thread.unread", OwnerOnly, "Mark a thread as unread.")
	MarkAllRead = op[None, None]("thread.read-all", OwnerOnly, "Take every unread mark off.")
)

// MaxSections is how many sections there may be.
const MaxSections = 100

// Section is a group of threads that the owner has named.
type Section struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Position int64  `json:"position" doc:"Its place among the sections, from 1."`
}

// NewSection describes a section to add.
type NewSection struct {
	Name    string   `json:"name" maxLength:"100"`
	Threads []string `json:"threads,omitempty" doc:"Threads to put in it. A pinned one stays pinned, and an archived one archived."`
	Ordered bool     `json:"ordered,omitempty" doc:"Keep those threads in the order given, and not by activity."`
}

// SectionRef names a section.
type SectionRef struct {
	Section string `json:"section" minLength:"1" doc:"An id, a unique prefix of one, or a name."`
}

// SectionEdit changes the fields that it sets.
type SectionEdit struct {
	SectionRef
	Name     *string `json:"name,omitempty" maxLength:"100"`
	Position int64   `json:"position,omitempty" minimum:"1" doc:"From 1. Past the end means last."`
}

// ThreadMove takes at most one of section, before and after. With none, the thread goes back under its project.
type ThreadMove struct {
	ThreadRef
	Section string `json:"section,omitempty" doc:"The section to put it in. With no section, before or after, it goes back under its project."`
	Before  string `json:"before,omitempty" doc:"A thread to put it just above, in that thread's group."`
	After   string `json:"after,omitempty" doc:"A thread to put it just below, in that thread's group."`
}
