package wire

import "strconv"

// Operations on worktrees.
var (
	ListBranches   = op[BranchQuery, Branches]("worktree.branches", OwnerOnly, "List the branches that a worktree can start from, the latest first.")
	RunSetup       = op[ThreadRef, Thread]("worktree.setup", OwnerOnly, "Run a worktree's setup again.")
	SkipSetup      = op[ThreadRef, Thread]("worktree.skip", OwnerOnly, "Let prompts go on without a setup that is running or has failed.")
	TrustWorktree  = op[ThreadRef, Thread]("worktree.trust", OwnerOnly, "Agree that a worktree of someone else's branch runs its scripts and hooks, and run its setup.")
	RemakeWorktree = op[ThreadRef, Thread]("worktree.remake", OwnerOnly, "Make a missing worktree again from its branch.")
)

// WorktreeState is how far a worktree is from being usable.
type WorktreeState string

// The states of a worktree. Prompts wait in the first three.
const (
	WorktreeMaking  WorktreeState = "making"
	WorktreeSetup   WorktreeState = "setup"
	WorktreeFailed  WorktreeState = "failed"
	WorktreeReady   WorktreeState = "ready"
	WorktreeMissing WorktreeState = "missing"
)

// Holds reports whether prompts wait.
func (s WorktreeState) Holds() bool { return s != WorktreeReady && s != WorktreeMissing }

// Worktree is a checkout that Osmia made for a thread.
type Worktree struct {
	Source   string        `json:"source" doc:"The project's folder that it was made from."`
	Root     string        `json:"root" doc:"Its top folder. The thread works below it if the source is a subfolder of its repository."`
	Branch   string        `json:"branch" doc:"The branch that Osmia made for it."`
	Base     string        `json:"base" doc:"The branch that it will land on, such as main or origin/main. A commit if the repository had no branch."`
	Port     int           `json:"port" doc:"The first of its ten ports."`
	State    WorktreeState `json:"state" enum:"making,setup,failed,ready,missing"`
	Problem  string        `json:"problem,omitempty" doc:"Why its setup failed."`
	Warning  string        `json:"warning,omitempty" doc:"A fault in the project file, whose other keys were used."`
	Output   string        `json:"output,omitempty" doc:"The end of what a failed setup printed."`
	Terminal string        `json:"terminal,omitempty" doc:"The id of its latest setup's terminal."`

	Pull      string `json:"pull,omitempty" doc:"The address of the pull request that it was made from. Its agents go without the owner's MCP servers and plugins."`
	PushesTo  string `json:"pushesTo,omitempty" doc:"That pull request's branch."`
	Untrusted bool   `json:"untrusted,omitempty" doc:"The branch is someone else's. No script or hook runs, and agents ask before all but reading."`
}

// Variables are the NAME=value entries that tell a program where the thread works. Only a worktree has ports.
func (t Thread) Variables() (env []string) {
	source, entries := t.Dir, []string{"THREAD_NAME=" + t.Title, "WORKTREE_PATH=" + t.Dir, "BRANCH_NAME=" + t.Branch}
	if tree := t.Worktree; tree != nil {
		port := strconv.Itoa(tree.Port)
		source, entries, env = tree.Source, append(entries, "PORT_SEED="+port), []string{"OSMIA_PORT=" + port}
	}
	for _, entry := range append(entries, "PROJECT_PATH="+source) {
		env = append(env, "OSMIA_"+entry, "ALVEARY_"+entry)
	}
	return env
}

// BranchQuery names the project or thread whose primary folder is meant.
type BranchQuery struct {
	Place
	Query string `json:"query,omitempty" maxLength:"300" doc:"Only names that contain this."`
}

// Branches is what a folder offers to a new worktree.
type Branches struct {
	Repository bool     `json:"repository" doc:"Whether the folder is in a git repository."`
	Default    string   `json:"default,omitempty" doc:"Empty until the repository has a commit."`
	Current    string   `json:"current,omitempty"`
	Names      []string `json:"names" maxItems:"200" doc:"Local branches, then remote ones."`
}
