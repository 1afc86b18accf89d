package wire

// Worktree is a checkout that Osmia made for a thread.
type Worktree struct {
	Source string `json:"source" doc:"The project's folder that it was made from."`
	Base   string `json:"base" doc:"The branch that it started from and will land on."`
}
