package wire

// Operations on projects.
var (
	AddProject    = op[NewProject, Project]("project.add", OwnerOnly, "Add folders as a project. Adding the same folders again returns the same project.")
	ListProjects  = op[None, []Project]("project.list", AgentsToo, "List the projects by name.")
	EditProject   = op[ProjectEdit, Project]("project.edit", OwnerOnly, "Rename a project or replace its folders. Its threads keep theirs.")
	RemoveProject = op[ProjectRef, None]("project.remove", OwnerOnly, "Remove a project and its rules. Its threads and folders stay.")
)

// Project is a name and its source folders.
type Project struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Folders []string `json:"folders" doc:"The first is the primary."`
}

// NewProject describes a project to add.
type NewProject struct {
	Name    string   `json:"name,omitempty" maxLength:"200" doc:"The default is the primary folder's name."`
	Folders []string `json:"folders" maxItems:"100" doc:"Absolute paths, or paths that begin with ~/."`
}

// ProjectRef names a project.
type ProjectRef struct {
	Project string `json:"project" minLength:"1" doc:"An id, a unique prefix of one, or a name."`
}

// ProjectEdit changes the fields that it sets.
type ProjectEdit struct {
	ProjectRef
	Name    string   `json:"name,omitempty" maxLength:"200"`
	Folders []string `json:"folders,omitzero" required:"false" maxItems:"100"`
}

// FolderRef names one of a thread's folders.
type FolderRef struct {
	ThreadRef
	Folder string `json:"folder,omitempty" doc:"One of the thread's folders. The default is the one that it works in."`
}
