// Package harness is the contract between the runner and a coding CLI's driver.
//
// A driver does no I/O. It is a state machine from the lines that its harness
// prints to Events, one of which asks for a line to be written back. The runner
// stores the driver's state with each commit, so any driver survives a crash with
// no code of its own for that. Stream-json and JSON-RPC fit directly; a harness
// that is a server fits behind a child that turns its HTTP into lines.
package harness

import (
	"context"

	"osmia/core/wire"
)

// Harness is one kind of coding CLI.
type Harness struct {
	Name  string
	Label string
	// Program is the command to look for on the user's PATH, or an absolute path.
	Program string
	// Install is a shell command that installs it.
	Install  string
	Scripted bool
	Sight    wire.Sight
	// Command gives the arguments, and the variables to add, that start a session.
	Command func(Launch) (args, env []string)
	// NewDriver makes a driver in its first state.
	NewDriver func() Driver
	// Inspect, if set, asks the program for its version and whether it is signed in.
	Inspect func(ctx context.Context, path string, env []string) Condition
}

// Condition is what Inspect finds. An empty Problem means that the harness is ready.
type Condition struct{ Version, Problem, Fix string }

// Launch describes the session to start or resume.
type Launch struct {
	// Folders is the workspace. The first is the working directory.
	Folders []string
	Model   string
	// Session is the harness's own id of the session to resume, if any.
	Session string
	Tools   ToolServer
}

// ToolServer is Osmia's MCP server, which the harness runs on stdio.
type ToolServer struct {
	Name    string
	Command []string
	Env     map[string]string
	// Tools are the tools that it offers.
	Tools []string
}

// Driver speaks to one harness process. Its state is its JSON encoding, which a
// later version of Osmia must be able to read.
type Driver interface {
	// Start begins the handshake, which ends in Ready.
	Start(Launch) []Event
	// Read interprets one line. It ignores what it does not understand.
	Read(line []byte) []Event
	// Prompt begins a turn. The harness's confirmation comes as Received.
	Prompt(text string) []Event
	// Answer replies to a Request.
	Answer(request string, decision Decision) []Event
	// Interrupt asks the harness to end the turn.
	Interrupt() []Event
}

// Verdict is the answer to a Request.
type Verdict int

// The verdicts. Only a Request that is a Preview takes Pass or Escalate.
const (
	Deny Verdict = iota
	Allow
	// Pass leaves the call to the harness's own settings, which may go on to ask.
	Pass
	// Escalate makes the harness ask, whatever its own settings allow.
	Escalate
)

// Decision is a verdict and, for a denial, what the agent is told.
type Decision struct {
	Verdict Verdict
	Reason  string
}

// Call is a tool call in terms that the gate and a person understand.
type Call struct {
	Kind wire.ToolKind
	Name string
	// Summary is one line for a person, and Input the exact command or change.
	Summary string
	Input   string
	// Subjects is what rules match: the command, the paths, the host or the tool's name.
	Subjects []string
	// Dir is where relative paths begin, if not in the workspace's first folder.
	Dir string
	// Harmless marks the harness's own bookkeeping, and Osmia's tools, which check their caller.
	Harmless bool
}
