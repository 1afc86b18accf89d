package wire

// Operations on a folder's project file.
var (
	GetConfig   = op[ConfigRef, ConfigFile]("config.get", OwnerOnly, "Read a folder's project file.")
	EditConfig  = op[ConfigEdit, ConfigFile]("config.edit", OwnerOnly, "Change a folder's project file, or make it. Keys that Osmia does not know are kept.")
	ListActions = op[FolderRef, ConfigFile]("action.list", OwnerOnly, "Read the project file that gives one of a thread's folders its actions. A worktree has its source folder's.")
	RunAction   = op[ActionRun, Terminal]("action.run", OwnerOnly, "Open the owner's shell in one of a thread's folders, and type an action's command at its prompt.")
)

// ConfigRef names a project file by its folder.
type ConfigRef struct {
	Folder string `json:"folder" minLength:"1"`
}

// ConfigFile is a project file as it stands.
type ConfigFile struct {
	Path    string       `json:"path" doc:"Where it is, or would be made."`
	Version string       `json:"version" doc:"Changes with its content. Empty if there is no file."`
	Config  FolderConfig `json:"config" doc:"What could be read."`
	Problem string       `json:"problem,omitempty" doc:"What could not, with its lines."`
}

// ConfigEdit changes the fields that it sets. An empty script is removed.
type ConfigEdit struct {
	ConfigRef
	Version             *string  `json:"version,omitempty" doc:"If given, the edit is refused unless the file still has this version."`
	Setup               *string  `json:"setup,omitempty"`
	SetupTimeoutSeconds *int     `json:"setupTimeoutSeconds,omitempty"`
	Teardown            *string  `json:"teardown,omitempty"`
	PreservePatterns    []string `json:"preservePatterns,omitzero" required:"false" maxItems:"1000"`
	Actions             []Action `json:"actions,omitzero" required:"false" maxItems:"1000"`
}

// ActionRun names an action to run.
type ActionRun struct {
	FolderRef
	Name    string `json:"name" minLength:"1"`
	Command string `json:"command,omitempty" doc:"The command that the caller showed. If the file now has another, nothing runs."`
}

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
