package wire

import (
	"strings"
	"time"
)

// Operations on triggers. They are the owner's, since a status holds the secret and what outsiders sent.
var (
	GetTrigger   = op[ByID, TriggerStatus]("trigger.get", OwnerOnly, "Describe a schedule's trigger: a webhook's address and secret, or what is watched, and what arrived lately.")
	RotateSecret = op[SecretChange, TriggerStatus]("trigger.rotate", OwnerOnly, "Replace a webhook's secret. The old one stops working at once.")
	PreviewWatch = op[Trigger, WatchPreview]("trigger.preview", OwnerOnly, "List the files that a trigger would watch, or say why it cannot.")
)

// HookPath, followed by a schedule's id, is where its webhook is POSTed.
const HookPath = "/hooks/"

// TriggerKind is what a trigger listens to.
type TriggerKind string

// The kinds.
const (
	OnWebhook TriggerKind = "webhook"
	OnFiles   TriggerKind = "files"
)

// Trigger starts a schedule's runs when something happens.
type Trigger struct {
	Kind    TriggerKind `json:"kind" enum:"webhook,files"`
	Events  []string    `json:"events,omitempty" maxItems:"50" doc:"For a webhook: events such as push or issues.opened. None means all."`
	Trusted bool        `json:"trusted,omitempty" doc:"For a webhook: its runs get the target's own mode. Otherwise they ask before anything but reading the workspace."`
	Folder  string      `json:"folder,omitempty" doc:"For files: an absolute path."`
	Globs   []string    `json:"globs,omitempty" maxItems:"50" doc:"For files: patterns such as *.md, src/**/*.go or !drafts. None means all."`
	Quiet   int         `json:"quiet,omitempty" minimum:"0" maximum:"3600" doc:"For files: the seconds without a change before a run. The default is 2."`
}

// Words says when it fires.
func (t Trigger) Words() string {
	switch {
	case t.Kind == OnFiles && len(t.Globs) > 0:
		return "When " + strings.Join(t.Globs, ", ") + " changes in " + t.Folder
	case t.Kind == OnFiles:
		return "When a file changes in " + t.Folder
	case len(t.Events) > 0:
		return "On a webhook for " + strings.Join(t.Events, ", ")
	}
	return "On a webhook"
}

// TriggerStatus is how a trigger is doing.
type TriggerStatus struct {
	Schedule string    `json:"schedule"`
	Trigger  Trigger   `json:"trigger"`
	URL      string    `json:"url,omitempty" doc:"A webhook's address on this machine. Behind a tunnel, keep its path."`
	Secret   string    `json:"secret,omitempty"`
	Files    int       `json:"files" doc:"How many are watched."`
	Problem  string    `json:"problem,omitempty" doc:"Why the files cannot be watched just now."`
	Waiting  int       `json:"waiting" doc:"Deliveries or changed files that the next run will get."`
	Arrivals []Arrival `json:"arrivals" doc:"A webhook's latest deliveries, the newest first."`
}

// Fate is what became of a delivery.
type Fate string

// The fates. Only Held and Passed deliveries reach an agent.
const (
	FateHeld     Fate = "waiting"
	FatePassed   Fate = "passed"
	FatePing     Fate = "ping"
	FateFiltered Fate = "filtered"
	FateReplay   Fate = "replay"
)

// Arrival is a delivery whose signature was right.
type Arrival struct {
	Time    time.Time `json:"time"`
	Event   string    `json:"event"`
	Bytes   int64     `json:"bytes"`
	Fate    Fate      `json:"fate" enum:"waiting,passed,ping,filtered"`
	Replays int64     `json:"replays" doc:"How many times it came again and was dropped."`
}

// SecretChange names a schedule with a webhook.
type SecretChange struct {
	ByID
	Secret string `json:"secret,omitempty" maxLength:"200" doc:"For a sender that chooses the secret itself. The default is a random one."`
}

// WatchPreview is what a trigger would watch.
type WatchPreview struct {
	Files  int      `json:"files"`
	Sample []string `json:"sample" doc:"The first few, relative to the folder."`
}
