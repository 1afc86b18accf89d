package wire

// Operations on the daemon itself.
var (
	GetStatus     = op[None, Status]("daemon.status", AgentsToo, "Describe the daemon and count what it is running.")
	StopDaemon    = op[None, None]("daemon.stop", OwnerOnly, "End every agent and terminal, then the daemon.")
	RestartDaemon = op[Restart, None]("daemon.restart", OwnerOnly, "Replace the daemon. Agents and terminals keep running.")
	Diagnose      = op[None, []Check]("daemon.doctor", AgentsToo, "Check the data folder, settings, login shell and harnesses.")
	IssueTicket   = op[None, Ticket]("ticket.issue", OwnerOnly, "Make a one-time sign-in ticket for a browser.")
	RedeemTicket  = op[Redemption, Session]("ticket.redeem", Public, "Exchange a ticket for a token.")
)

// Status describes a daemon.
type Status struct {
	Running   bool     `json:"running"`
	PID       int      `json:"pid"`
	URL       string   `json:"url"`
	Version   string   `json:"version"`
	Home      string   `json:"home" doc:"The data folder."`
	Demo      bool     `json:"demo" doc:"Whether this is a throwaway demo profile."`
	Working   int      `json:"working" doc:"Threads with a turn running or queued."`
	Terminals int      `json:"terminals" doc:"Terminals whose program is running."`
	Scheduled int      `json:"scheduled" doc:"Schedules that have yet to run."`
	Warnings  []string `json:"warnings"`
}

// Restart names the program that takes over.
type Restart struct {
	Executable string `json:"executable,omitempty" doc:"The osmia binary to run. The default is the current one."`
}

// Check is one finding of the doctor.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Ticket signs one browser in, once, within five minutes.
type Ticket struct {
	Ticket string `json:"ticket"`
	URL    string `json:"url" doc:"The page's address, ending in #ticket=TICKET."`
}

// Redemption presents a ticket.
type Redemption struct {
	Ticket string `json:"ticket"`
}

// Session is what a signed-in page keeps.
type Session struct {
	Token string `json:"token" doc:"Sent as a bearer token."`
	URL   string `json:"url" doc:"The daemon's origin."`
}
