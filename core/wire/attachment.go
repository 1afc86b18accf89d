package wire

// Limits on attachments.
const (
	MaxFileBytes   = 20 << 20
	MaxImageBytes  = 3_750_000 // 5 MB in base64, which is the lowest limit among the models' APIs
	MaxAttachments = 10
)

// Operations on what the composer adds to a prompt.
var (
	AddAttachment = Op[Upload, Attachment]{Spec{Name: "attachment.add", MaxBytes: MaxFileBytes/3*4 + 64<<10,
		Summary: "Store a file for a prompt. One that no prompt uses is removed after 30 days."}}
	ReadAttachment = op[ByID, Upload]("attachment.read", OwnerOnly, "Read an attachment back.")
	CompleteFile   = op[FileQuery, []FileMatch]("file.complete", OwnerOnly, "Find files by a few letters of their path, in every folder of a thread or project.")
)

// Upload is a file's name and content.
type Upload struct {
	Name string `json:"name" minLength:"1" maxLength:"255"`
	Data []byte `json:"data"`
}

// Attachment is a stored file. The model sees an image, and gets the path of anything else.
type Attachment struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	MediaType string `json:"mediaType"`
	Bytes     int64  `json:"bytes"`
	Image     bool   `json:"image" doc:"PNG, JPEG, GIF or WebP."`
}

// FileQuery is what was typed after an @.
type FileQuery struct {
	Place
	Query string `json:"query" maxLength:"500"`
}

// FileMatch is a file that may be meant.
type FileMatch struct {
	Path     string `json:"path" doc:"Absolute."`
	Relative string `json:"relative"`
	Folder   string `json:"folder,omitempty" doc:"A label for its folder, when there are several."`
}
