package claude

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"osmia/core/harness"
	"osmia/core/wire"
)

// held is a prompt that waits for Claude Code to accept its model.
type held struct {
	Model string
	Line  []byte
}

func (d *driver) Prompt(in harness.Input) events {
	d.Pending, d.Stopping = uuid.NewString(), false
	prompt := userMessage(d.Pending, in)
	out := d.configure(in.Options)
	if in.Model == d.Applied.Model {
		return append(out, prompt)
	}
	d.Held = &held{Model: in.Model, Line: prompt.Line}
	return append(out, control(modelID, object{"subtype": "set_model", "model": cmp.Or(in.Model, d.OwnModel)})...)
}

func (d *driver) Steer(in harness.Input) events {
	if d.Screen != nil || d.Held != nil {
		return events{harness.Unsteered{ID: in.ID}}
	}
	id := uuid.NewString()
	d.Steers = with(d.Steers, id, in.ID)
	return events{userMessage(id, in)}
}

func userMessage(id string, in harness.Input) harness.Write {
	var content []object
	for _, image := range in.Images {
		content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": image.MediaType, "data": image.Data}})
	}
	if in.Text != "" {
		content = append(content, object{"type": "text", "text": in.Text})
	}
	return harness.WriteJSON(object{"type": "user", "uuid": id, "message": object{"role": "user", "content": content}})
}

// configure changes whatever differs from the last turn, but for the model.
func (d *driver) configure(want harness.Options) (out events) {
	have := d.Applied
	d.Applied, d.Applied.Model = want, have.Model
	changed := object{}
	if want.Effort != have.Effort {
		// Null restores the default.
		if changed["effortLevel"] = want.Effort; want.Effort == "" {
			changed["effortLevel"] = nil
		}
	}
	if want.Fast != have.Fast {
		changed["fastMode"], d.FastRefused = want.Fast, ""
	}
	confine := !d.Job && confines(want.Mode) != confines(have.Mode)
	if confine {
		changed["sandbox"], d.Confined = sandbox(want.Mode), false
	}
	if len(changed) > 0 {
		out = tell(object{"subtype": "apply_flag_settings", "settings": changed})
	}
	if confine {
		out = append(out, control(sandboxID, object{"subtype": "get_sandbox_dialog"})...)
	}
	if want.Plan != have.Plan {
		out = append(out, tell(object{"subtype": "set_permission_mode", "mode": permissionMode(want.Plan)})...)
	}
	return out
}

func confines(mode wire.Mode) bool { return mode == wire.ModeAsk || mode == wire.ModeEdits }

// sandbox is that setting for a mode. Nil leaves it to the user's own settings.
func sandbox(mode wire.Mode) object {
	if !confines(mode) {
		return nil
	}
	return object{"enabled": true, "autoAllowBashIfSandboxed": true}
}

func permissionMode(plan bool) string {
	if plan {
		return "plan"
	}
	return "default"
}

func (d *driver) modelSet(failed bool, reason string) events {
	prompt := d.Held
	d.Held = nil
	switch {
	case prompt == nil:
		return nil
	case failed:
		d.Pending = ""
		return events{harness.Ended{Outcome: wire.TurnFailed, Reason: "Claude Code cannot use the model " + cmp.Or(prompt.Model, d.OwnModel) + " (" + reason + "); choose another."}}
	default:
		d.Applied.Model = prompt.Model
		return events{harness.Write{Line: prompt.Line}}
	}
}

// lifecycle follows a prompt through Claude Code's own queue.
func (d *driver) lifecycle(m *message) events {
	started, dropped := m.State == "started", slices.Contains([]string{"cancelled", "discarded", "refused"}, m.State)
	steer, steers := d.Steers[m.Command]
	if !started && !dropped || !steers && (d.Pending == "" || m.Command != d.Pending) {
		return nil
	}
	d.Working = d.Working || started
	if steers {
		delete(d.Steers, m.Command)
		if started {
			return events{harness.Steered{ID: steer}}
		}
		return events{harness.Unsteered{ID: steer}}
	}
	d.Pending = ""
	switch {
	case started:
		return events{harness.Received{}}
	case m.State == "cancelled":
		return events{harness.Ended{Outcome: wire.TurnStopped}}
	default:
		return events{harness.Ended{Outcome: wire.TurnFailed, Reason: "Claude Code " + m.State + " the prompt; send it again."}}
	}
}
