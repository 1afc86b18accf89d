package codex

import (
	"strings"
	"unicode"

	"osmia/core/harness"
	"osmia/core/wire"
)

// commands are those of the TUI that the server has a method for.
var commands = []wire.Command{
	{Name: "compact", Description: "Summarise the conversation to free its context."},
	{Name: "goal", Description: "Work until an objective is met.", Hint: "objective | pause | resume | clear"},
	{Name: "review", Description: "Review the uncommitted changes, or what you describe.", Hint: "instructions"},
}

func cutCommand(text string) (word, rest string) {
	text, ok := strings.CutPrefix(strings.TrimSpace(text), "/")
	if !ok {
		return "", ""
	}
	if at := strings.IndexFunc(text, unicode.IsSpace); at >= 0 {
		return text[:at], strings.TrimSpace(text[at:])
	}
	return text, ""
}

func isOwnCommand(text string) bool {
	word, _ := cutCommand(text)
	for _, command := range commands {
		if command.Name == word {
			return true
		}
	}
	return false
}

// slash begins the turn of one of the commands, and returns nil for any other prompt.
func (d *driver) slash(in harness.Input) events {
	if d.Launch.Job || !isOwnCommand(in.Text) {
		return nil
	}
	method, arguments := "thread/goal/set", object{"threadId": d.Thread}
	switch word, rest := cutCommand(in.Text); {
	case word == "compact":
		method = "thread/compact/start"
	case word == "review" && rest == "":
		method, arguments["target"] = "review/start", object{"type": "uncommittedChanges"}
	case word == "review":
		method, arguments["target"] = "review/start", object{"type": "custom", "instructions": rest}
	case rest == "":
		method = "thread/goal/get"
	case rest == "clear":
		method = "thread/goal/clear"
	case rest == "pause":
		arguments["status"] = "paused"
	case in.Plan:
		return d.end(harness.Ended{Outcome: wire.TurnFailed, Reason: "Codex does not work towards a goal in plan mode; turn that off first."})
	case rest == "resume":
		arguments["status"] = "active"
	default:
		arguments["status"], arguments["objective"], arguments["origin"] = "active", rest, "user"
	}
	return events{ask("thread/settings/update", "", d.settings(in.Options)), ask(method, in.ID, arguments)}
}

// commandAccepted ends the turn of a command that gives the model nothing to do.
func (d *driver) commandAccepted(method string, r *result) events {
	if !strings.HasPrefix(method, "thread/goal/") || d.Turn.ID != "" || method == "thread/goal/set" && r.Goal.Status == "active" {
		return nil
	}
	d.Goal = r.Goal
	return append(events{d.shownGoal(), d.describeGoal()}, d.end(harness.Ended{Outcome: wire.TurnCompleted})...)
}

func (d *driver) setGoal(next goal) events {
	was := d.Goal
	d.Goal = next
	switch {
	case next == was:
		return nil
	case was.Status == "active" && next.Status != "active" && next.Status != "":
		return events{d.shownGoal(), d.describeGoal()}
	default:
		return events{d.shownGoal()}
	}
}

func (d *driver) shownGoal() harness.Goal {
	if d.Goal.Status != "active" {
		return harness.Goal{}
	}
	return harness.Goal{Text: d.Goal.Objective}
}

func (d *driver) describeGoal() harness.Notice {
	switch d.Goal.Status {
	case "":
		return harness.Notice{Text: "There is no goal. Set one with /goal and an objective."}
	case "active":
		return harness.Notice{Text: "The goal is: " + d.Goal.Objective}
	case "complete":
		return harness.Notice{Text: "The goal is met: " + d.Goal.Objective}
	default:
		return harness.Notice{Text: "The goal is on hold until /goal resume: " + d.Goal.Objective}
	}
}
