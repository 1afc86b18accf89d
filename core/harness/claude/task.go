package claude

import (
	"slices"

	"osmia/core/harness"
)

// task follows the commands and subagents that work in the background.
func (d *driver) task(m *message) (out events) {
	switch m.Subtype {
	case "task_started":
		if m.Backgrounded && m.TaskType == "local_agent" {
			d.detach(m.ToolUse)
		}
		return nil
	case "task_notification":
		return d.reported(m.ToolUse, m.Status, m.Summary)
	}
	before := d.Tasks
	d.Tasks = nil
	for _, task := range m.Tasks {
		if task.Ambient {
			continue
		}
		d.Tasks = append(d.Tasks, task.ID)
		// An interrupt ends agents quietly, where stopping one by name sets off a turn.
		if slices.Contains(before, task.ID) || task.Type == "local_agent" || task.Type == "local_workflow" {
			continue
		}
		out = append(out, d.backgrounded(task.ID)...)
	}
	return append(out, harness.Background{Tasks: len(d.Tasks)})
}

// backgrounded notes a new command, and stops one that began while an interrupt was on its way.
func (d *driver) backgrounded(task string) events {
	d.Fresh = append(d.Fresh, task)
	if d.Stopping {
		return stopTask(task)
	}
	return nil
}

func stopTask(id string) events {
	return control("stop-"+id, object{"subtype": "stop_task", "task_id": id})
}

// detach keeps a subagent's call open until it reports, so that its work has a place in the log.
func (d *driver) detach(call string) {
	if !slices.Contains(d.Detached, call) {
		d.Detached = append(d.Detached, call)
	}
}

func (d *driver) reported(call, status, report string) events {
	at := slices.Index(d.Detached, call)
	if at < 0 {
		return nil
	}
	d.Detached = slices.Delete(d.Detached, at, at+1)
	if status == "stopped" || status == "killed" {
		report = "The subagent was stopped."
	}
	return events{harness.ToolEnded{Key: call, Output: report, Failed: status != "completed"}}
}
