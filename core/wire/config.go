package wire

// FolderConfig is a folder's .osmia.json, with the defaults filled in. It has the file's own keys.
type FolderConfig struct {
	Scripts          Scripts  `json:"scripts,omitzero" required:"true"`
	PreservePatterns []string `json:"preservePatterns,omitzero" required:"true" doc:"The files to copy into a new worktree."`
	Actions          []Action `json:"actions,omitempty"`
	ShellSetup       string   `json:"shellSetup,omitempty" doc:"A key of .alveary.json that is kept, and never run."`
}

// Scripts run as a worktree is made and removed.
type Scripts struct {
	Setup               string `json:"setup,omitempty"`
	SetupTimeoutSeconds int    `json:"setupTimeoutSeconds,omitempty" required:"true"`
	Teardown            string `json:"teardown,omitempty"`
}

// Action is a command on the toolbar.
type Action struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	Icon    string `json:"icon,omitempty"`
}
