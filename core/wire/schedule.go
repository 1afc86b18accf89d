package wire

import "time"

// Operations on schedules.
var (
	AddSchedule    = op[NewSchedule, Schedule]("schedule.add", AgentsToo, "Schedule a one-time prompt.")
	ListSchedules  = op[None, []Schedule]("schedule.list", AgentsToo, "List the schedules, the soonest first, then the finished ones.")
	GetSchedule    = op[ByID, Schedule]("schedule.get", AgentsToo, "Describe a schedule.")
	CancelSchedule = op[ByID, Schedule]("schedule.cancel", OwnerOnly, "Cancel a schedule whose prompt has not been sent.")
	ResumeSchedule = op[ByID, Schedule]("schedule.resume", OwnerOnly, "Resume a paused schedule. If its time has passed, it runs now.")

	AddCallback = Op[Callback, Schedule]{Spec{
		Name:   "schedule.callback",
		Tool:   "schedule_callback",
		Access: AgentsToo,
		Summary: "Send a prompt back to this conversation later, once. Use it whenever the user asks for something " +
			"after a delay or at a time. It needs no confirmation and survives restarts. Do not sleep or poll instead.",
	}}
)

// ScheduleState is how far a schedule has come.
type ScheduleState string

// The states. A schedule is paused when its thread is archived.
const (
	SchedulePending   ScheduleState = "pending"
	SchedulePaused    ScheduleState = "paused"
	ScheduleQueued    ScheduleState = "queued"
	ScheduleRunning   ScheduleState = "running"
	ScheduleDone      ScheduleState = "done"
	ScheduleCancelled ScheduleState = "cancelled"
)

// Schedule is a prompt for later.
type Schedule struct {
	ID           string        `json:"id"`
	Thread       string        `json:"thread"`
	ThreadTitle  string        `json:"threadTitle"`
	Conversation string        `json:"conversation"`
	Prompt       string        `json:"prompt"`
	State        ScheduleState `json:"state" enum:"pending,paused,queued,running,done,cancelled"`
	Paused       bool          `json:"paused"`
	Due          time.Time     `json:"due"`
	Next         *time.Time    `json:"next" doc:"Null once it has fired or been cancelled."`
	Started      *time.Time    `json:"started,omitempty"`
	Outcome      Outcome       `json:"outcome,omitempty" enum:"completed,failed,stopped,interrupted"`
}

// Callback is a prompt for the calling conversation.
type Callback struct {
	When   string `json:"when" maxLength:"200" doc:"Such as \"in 30 minutes\", \"in 1h30m\" or an ISO time."`
	Prompt string `json:"prompt" doc:"What to do then, as an instruction."`
	Key    string `json:"key,omitempty" maxLength:"200" doc:"The same key twice in a conversation is one schedule."`
}

// NewSchedule is a prompt for any conversation.
type NewSchedule struct {
	Target
	Callback
	Zone string `json:"zone,omitempty" doc:"The IANA zone of a time with no offset. The default is the daemon's."`
}
