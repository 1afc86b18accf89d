package wire

// Operations on terminals. None is open to agents: a terminal is outside the gate.
var (
	OpenTerminal   = op[NewTerminal, Terminal]("terminal.open", OwnerOnly, "Run the login shell, or a command, in a thread's folder.")
	ListTerminals  = op[TerminalFilter, []Terminal]("terminal.list", OwnerOnly, "List terminals, oldest first.")
	TypeInTerminal = op[Keys, None]("terminal.send", OwnerOnly, "Type into a terminal.")
	ReadScreen     = op[ByID, Screen]("terminal.screen", OwnerOnly, "Read a terminal's screen as text.")
	CloseTerminal  = op[ByID, None]("terminal.close", OwnerOnly, "End a terminal and its processes.")
)

// Terminal is a program on a PTY.
type Terminal struct {
	ID           string `json:"id"`
	Thread       string `json:"thread"`
	Conversation string `json:"conversation,omitempty" doc:"Set when it runs that conversation's TUI."`
	Title        string `json:"title"`
	PID          int    `json:"pid"`
	Exit         *int   `json:"exit,omitempty" doc:"Its exit status, once it has ended."`
}

// NewTerminal describes a terminal to open.
type NewTerminal struct {
	ThreadRef
	Folder  string   `json:"folder,omitempty" doc:"One of the thread's folders. The default is the one that it works in."`
	Command []string `json:"command,omitempty"`
	Cols    int      `json:"cols,omitempty" minimum:"0" maximum:"1000"`
	Rows    int      `json:"rows,omitempty" minimum:"0" maximum:"1000"`
}

// TerminalFilter narrows a list to one thread.
type TerminalFilter struct {
	Thread string `json:"thread,omitempty"`
}

// Keys is text to type.
type Keys struct {
	ByID
	Text  string `json:"text"`
	Enter bool   `json:"enter,omitempty"`
}

// Screen is what a terminal shows.
type Screen struct {
	Text string `json:"text"`
}
