package wire

import "time"

// Operations on schedules.
var (
	AddSchedule     = op[NewSchedule, Schedule]("schedule.add", AgentsToo, "Schedule a prompt. An agent may add only a one-time one with no check.")
	ListSchedules   = op[ScheduleQuery, SchedulePage]("schedule.list", AgentsToo, "List a page of schedules: the upcoming ones, soonest first, then the paused, then the finished.")
	GetSchedule     = op[ByID, Schedule]("schedule.get", AgentsToo, "Describe a schedule.")
	EditSchedule    = op[ScheduleEdit, Schedule]("schedule.edit", OwnerOnly, "Change a schedule. A paused one stays paused.")
	PauseSchedule   = op[ByID, Schedule]("schedule.pause", OwnerOnly, "Pause a schedule, and withdraw a run that has not begun.")
	ResumeSchedule  = op[ByID, Schedule]("schedule.resume", OwnerOnly, "Resume a paused schedule from its next time, or bring a removed one back as it was.")
	CancelSchedule  = op[ByID, Schedule]("schedule.cancel", OwnerOnly, "Remove a schedule, and withdraw a run that has not begun. schedule.resume undoes it.")
	RunSchedule     = op[RunRequest, ScheduleRun]("schedule.run", OwnerOnly, "Run a schedule now, without moving its next time. If a run already waits, return that one.")
	ListRuns        = op[RunQuery, []ScheduleRun]("schedule.runs", AgentsToo, "List a schedule's runs, the latest first.")
	AwaitRun        = op[ByID, ScheduleRun]("schedule.wait", OwnerOnly, "Wait for the run with exactly that id to have its outcome.")
	PreviewSchedule = op[PreviewQuery, SchedulePreview]("schedule.preview", AgentsToo, "Say a time in words, and list when it comes.")
	GetTimeline     = op[TimelineQuery, []Lane]("schedule.timeline", OwnerOnly, "Lay out some schedules' past and coming runs over a span of time.")
	ListStarters    = op[None, []Starter]("schedule.starters", OwnerOnly, "List ready-made schedules.")
)

// ScheduleState is what a schedule is doing.
type ScheduleState string

// The states. Queued and Running are Pending with a run under way.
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
	ID     string `json:"id"`
	Name   string `json:"name,omitempty" doc:"What the owner called it."`
	Title  string `json:"title" doc:"Its name, or else the start of its prompt."`
	Prompt string `json:"prompt"`

	When    string     `json:"when" doc:"As it was typed. Empty if it has only a trigger."`
	Trigger *Trigger   `json:"trigger,omitempty"`
	Words   string     `json:"words" doc:"When it runs, in English, without the zone."`
	Zone    string     `json:"zone"`
	Repeats bool       `json:"repeats"`
	Due     *time.Time `json:"due,omitempty" doc:"The time of a one-time schedule, even once it has passed."`
	Next    *time.Time `json:"next" doc:"Null while paused, and when no time is to come."`

	Thread       string          `json:"thread" doc:"Empty, like conversation, with newThread or once the tab is gone."`
	ThreadTitle  string          `json:"threadTitle"`
	Conversation string          `json:"conversation"`
	NewThread    *ThreadTemplate `json:"newThread,omitempty" doc:"Set if each run gets a new thread."`
	Target       string          `json:"target" doc:"Where it runs, or used to, in words."`
	Unavailable  string          `json:"unavailable,omitempty" enum:"archived,gone" doc:"Set while its target can take no run."`
	Ceiling      Mode            `json:"ceiling" enum:"outsider,ask,edits,full" doc:"The most that a run may do unasked, whatever its tab allows."`
	Check        *RunCheck       `json:"check,omitempty"`
	ByAgent      bool            `json:"byAgent,omitempty"`

	State    ScheduleState `json:"state" enum:"pending,paused,queued,running,done,cancelled"`
	Paused   bool          `json:"paused"`
	Reason   string        `json:"reason,omitempty" doc:"Why it is paused, unless the owner paused it."`
	Failures int           `json:"failures" doc:"How many runs in a row have failed."`
	Started  *time.Time    `json:"started,omitempty" doc:"When the latest run to have ended began."`
	Outcome  Outcome       `json:"outcome,omitempty" enum:"completed,failed,stopped,interrupted" doc:"How that run ended."`
}

// ThreadTemplate describes the thread that each run gets. With no project or dir, that has a private folder.
type ThreadTemplate struct {
	Project     string `json:"project,omitempty" doc:"An id, a unique prefix of one, or a name."`
	Dir         string `json:"dir,omitempty" doc:"A folder, in place of project. From the owner, this adds it as a project."`
	Worktree    bool   `json:"worktree,omitempty"`
	Base        string `json:"base,omitempty" maxLength:"300" doc:"With worktree: the branch to start from."`
	Harness     string `json:"harness,omitempty"`
	Model       string `json:"model,omitempty" maxLength:"200"`
	Effort      string `json:"effort,omitempty" maxLength:"50"`
	Permissions Mode   `json:"permissions,omitempty" enum:"ask,edits,full"`
}

// RunCheck is a command that decides whether a run whose turn completed has succeeded.
type RunCheck struct {
	Command string `json:"command" maxLength:"10000" doc:"For /bin/sh, in the thread's folder. In an edit, an empty one removes the check."`
	Seconds int    `json:"seconds,omitempty" minimum:"0" maximum:"86400" doc:"Its time limit. The default is 600."`
}

// Destination is where a schedule runs: in a thread's tab, or in a new thread each time.
type Destination struct {
	Thread    string          `json:"thread,omitempty" doc:"An id, a unique prefix of one, or a title."`
	Tab       string          `json:"tab,omitempty" doc:"A conversation's id, title or number from 1. The default is the first."`
	NewThread *ThreadTemplate `json:"newThread,omitempty" doc:"In place of thread."`
}

// Callback is a prompt and its time.
type Callback struct {
	When   string `json:"when" maxLength:"200" doc:"Such as \"in 30 minutes\", \"tomorrow at 9am\" or an ISO time."`
	Prompt string `json:"prompt" doc:"What to do then, as an instruction."`
	Key    string `json:"key,omitempty" maxLength:"200" doc:"The same key twice for one target is one schedule."`
}

// NewSchedule is a schedule to add.
type NewSchedule struct {
	Destination
	Callback
	Trigger *Trigger  `json:"trigger,omitempty" doc:"With one, when may be empty."`
	Zone    string    `json:"zone,omitempty" maxLength:"100" doc:"An IANA zone. The default is the daemon's."`
	Name    string    `json:"name,omitempty" maxLength:"200"`
	Check   *RunCheck `json:"check,omitempty"`
	Ceiling Mode      `json:"ceiling,omitempty" enum:"ask,edits,full" doc:"It can only lower what the caller may do."`
}

// ScheduleEdit changes the fields that it sets.
type ScheduleEdit struct {
	ByID
	Destination
	When      string    `json:"when,omitempty" maxLength:"200" doc:"Read as of now, so leave it out to keep a one-time schedule's time."`
	NoWhen    bool      `json:"noWhen,omitempty" doc:"Take its time away, and leave its trigger."`
	Trigger   *Trigger  `json:"trigger,omitempty"`
	NoTrigger bool      `json:"noTrigger,omitempty" doc:"Take its trigger away, and leave its time."`
	Zone      string    `json:"zone,omitempty" maxLength:"100" doc:"With no when, it keeps its time of day."`
	Prompt    string    `json:"prompt,omitempty"`
	Name      *string   `json:"name,omitempty" maxLength:"200"`
	Check     *RunCheck `json:"check,omitempty"`
	Ceiling   Mode      `json:"ceiling,omitempty" enum:"ask,edits,full"`
}

// ScheduleGroup is a part of the list of schedules.
type ScheduleGroup string

// The groups, in the list's order. AllSchedules has the removed ones too.
const (
	UpcomingSchedules ScheduleGroup = "upcoming"
	PausedSchedules   ScheduleGroup = "paused"
	FinishedSchedules ScheduleGroup = "finished"
	AllSchedules      ScheduleGroup = "all"
)

// ScheduleQuery chooses a page of schedules.
type ScheduleQuery struct {
	Group  ScheduleGroup `json:"group,omitempty" enum:"upcoming,paused,finished,all" doc:"The default is all but the removed ones."`
	Thread string        `json:"thread,omitempty" doc:"Only those that run in this thread."`
	Search string        `json:"search,omitempty" maxLength:"200" doc:"Only those with this text in their name or prompt."`
	After  string        `json:"after,omitempty" maxLength:"50" doc:"The page before's more."`
	Limit  int           `json:"limit,omitempty" minimum:"0" maximum:"1000" doc:"The default is 50."`
}

// SchedulePage is part of the list of schedules.
type SchedulePage struct {
	Schedules []Schedule `json:"schedules"`
	More      string     `json:"more,omitempty" doc:"If there are more: the next page's after."`
}

// Agenda sums the schedules up, for a sidebar or a menu.
type Agenda struct {
	Upcoming int       `json:"upcoming"`
	Paused   int       `json:"paused"`
	Soonest  *Schedule `json:"soonest,omitempty"`
}

// PreviewQuery is a time to try out.
type PreviewQuery struct {
	When  string     `json:"when" maxLength:"200"`
	Zone  string     `json:"zone,omitempty" maxLength:"100"`
	From  *time.Time `json:"from,omitempty" doc:"The default is now."`
	Count int        `json:"count,omitempty" minimum:"0" maximum:"1000" doc:"The default is 5."`
}

// SchedulePreview is how a time was read.
type SchedulePreview struct {
	Words   string      `json:"words"`
	Zone    string      `json:"zone"`
	Repeats bool        `json:"repeats"`
	Times   []time.Time `json:"times" doc:"With the zone's offsets."`
}

// Starter is a ready-made schedule.
type Starter struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	About    string `json:"about"`
	When     string `json:"when"`
	Prompt   string `json:"prompt"`
	Worktree bool   `json:"worktree" doc:"It changes files, so each run is best given a new worktree."`
}
