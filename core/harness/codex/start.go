package codex

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

const (
	fastTier = "priority"
	// byUser sends Codex's requests for approval to its client.
	byUser = "user"
	// envScreenToken gives the TUI the token for the bridge.
	envScreenToken = "OSMIA_CODEX_TOKEN"
)

// unread is the bulky notifications that only the TUI needs.
var unread = []string{"item/commandExecution/outputDelta", "item/fileChange/outputDelta", "turn/diff/updated", "hook/started", "hook/completed"}

func (d *driver) Start(launch harness.Launch) events {
	if launch.Withhold || launch.Reads != "" {
		d.Server = server(launch.Tools)
	}
	launch.Tools.Env = nil
	d.Launch, d.Skills, d.Totals = launch, map[string]string{}, map[string]int64{}
	d.Calls, d.Asked, d.Agents = map[string]*call{}, map[string]asked{}, map[string]*agent{}
	if launch.Screen != "" {
		return events{initialize(nil)}
	}
	return events{initialize(unread)}
}

func (d *driver) response(m *message) events {
	method, about, ours := m.answers()
	switch {
	case !ours:
		return d.openedInTUI(&m.Result)
	case m.Error.Message != "":
		return d.refused(method, about, m.Error.Message)
	}
	switch r := &m.Result; method {
	case "initialize":
		return d.survey()
	case "hooks/list":
		if !gated(r.Data) {
			return events{harness.Unusable{Reason: "Codex will not run the hook through which Osmia checks its tool calls. " +
				"If your organisation allows only managed hooks, ask for that to change; otherwise update Osmia."}}
		}
	case "config/read":
		d.Model, d.Effort, d.Servers = r.Config.Model, r.Config.Effort, slices.Sorted(maps.Keys(r.Config.Servers))
	case "model/list":
		d.Offer.Models = models(r.Data)
	case "skills/list":
		if d.setSkills(r.Data); d.Ready {
			return events{harness.Offered{Offer: d.Offer}}
		}
	case "thread/start", "thread/resume", "thread/fork":
		return d.opened(r)
	default:
		return d.accepted(method, about, r)
	}
	return d.surveyed()
}

func (d *driver) refused(method, about, reason string) events {
	switch {
	case d.Ready:
		return d.rejected(method, about, reason)
	case method == "model/list" || method == "skills/list" && !d.Launch.Untrusted:
		return d.surveyed()
	case strings.HasPrefix(reason, "no rollout found"), method == "thread/fork" && strings.Contains(reason, d.Launch.ForkAt):
		return events{harness.SessionLost{}}
	default:
		return events{harness.Unusable{Reason: "Codex refused to start: " + reason}}
	}
}

// survey asks for all that must be known before a thread opens, since one with a goal goes to work at once.
func (d *driver) survey() events {
	dir := d.Launch.Folders[0]
	out := events{initialized(), ask("config/read", "", object{"cwd": dir}), ask("model/list", "", object{})}
	if !d.Launch.Job {
		out = append(out, ask("hooks/list", "", object{"cwds": []string{dir}}), d.listSkills())
	}
	d.Awaited = len(out) - 1
	return out
}

func (d *driver) listSkills() harness.Write {
	return ask("skills/list", "", object{"cwds": d.Launch.Folders[:1]})
}

func gated(folders []entry) bool {
	for _, folder := range folders {
		for _, hook := range folder.Hooks {
			if hook.Key == hookKey {
				return hook.Enabled && hook.TrustStatus == "trusted"
			}
		}
	}
	return false
}

func models(listed []entry) (out []wire.Model) {
	small := false
	for _, e := range listed {
		model := wire.Model{
			ID: e.Model, Label: cmp.Or(e.DisplayName, e.Model), Description: e.Description, Default: e.IsDefault,
			TextOnly: len(e.InputModalities) > 0 && !slices.Contains(e.InputModalities, "image"),
			Fast:     slices.Contains(e.ServiceTiers, struct{ ID string }{fastTier}),
			// Only its description tells the cheap model.
			Small: !small && strings.Contains(e.Description, "affordable"),
		}
		for _, effort := range e.SupportedReasoningEfforts {
			model.Efforts = append(model.Efforts, effort.ReasoningEffort)
		}
		out, small = append(out, model), small || model.Small
	}
	return out
}

func (d *driver) setSkills(folders []entry) {
	d.Skills, d.Barred, d.Offer.Commands = map[string]string{}, []object{}, slices.Clone(commands)
	for _, folder := range folders {
		for _, skill := range folder.Skills {
			// Codex finds a folder's skills whether or not it trusts it.
			if d.Launch.Untrusted && skill.Scope == "repo" {
				d.Barred = append(d.Barred, object{"path": skill.Path, "enabled": false})
			} else if skill.Enabled && d.Skills[skill.Name] == "" {
				d.Skills[skill.Name] = skill.Path
				d.Offer.Commands = append(d.Offer.Commands, wire.Command{Name: skill.Name, Description: skill.Description})
			}
		}
	}
}

// markDefault settles what an empty model means: the one in the user's configuration, which need not be listed.
func (d *driver) markDefault() {
	if d.Model != "" && !slices.ContainsFunc(d.Offer.Models, func(m wire.Model) bool { return m.ID == d.Model }) {
		d.Offer.Models = slices.Insert(d.Offer.Models, 0, wire.Model{ID: d.Model, Label: d.Model})
	}
	for i, model := range d.Offer.Models {
		if d.Model == "" && model.Default {
			d.Model = model.ID
		}
		d.Offer.Models[i].Default = model.ID == d.Model
	}
}

// surveyed counts an answer, and after the last one opens the thread.
func (d *driver) surveyed() events {
	if d.Awaited--; d.Awaited != 0 {
		return nil
	}
	d.markDefault()
	l := &d.Launch
	method, thread := "thread/start", object{
		"cwd": l.Folders[0], "runtimeWorkspaceRoots": l.Folders,
		"sandbox": "workspace-write", "approvalPolicy": "on-request", "approvalsReviewer": byUser,
	}
	if model := cmp.Or(l.Model, d.Model); model != "" {
		thread["model"] = model
	}
	config := object{}
	if l.Job || l.Withhold {
		config["mcp_servers"], thread["config"] = d.withheld(), config
	}
	if l.Untrusted {
		config["skills.config"], thread["config"] = d.Barred, config
	}
	switch {
	case l.Job:
		maps.Copy(thread, object{"ephemeral": true, "sandbox": "read-only", "approvalPolicy": "never", "baseInstructions": l.Instructions()})
	case l.ForkAt != "":
		method = "thread/fork"
		maps.Copy(thread, object{"threadId": l.Session, "lastTurnId": l.ForkAt, "excludeTurns": true})
	case l.Session != "":
		method = "thread/resume"
		maps.Copy(thread, object{"threadId": l.Session, "excludeTurns": true})
	}
	return events{ask(method, "", thread)}
}

// withheld turns off every MCP server but Osmia's. That must be given again, as this table replaces the command line's.
func (d *driver) withheld() object {
	off := object{}
	for _, theirs := range d.Servers {
		off[theirs] = object{"enabled": false}
	}
	if d.Launch.Reads != "" {
		// A reviewer must not begin without its tools, nor have to search for them.
		d.Server["required"], d.Server["omit_tools_from"] = true, []string{"deferred"}
	}
	if d.Server != nil {
		off[d.Launch.Tools.Name] = d.Server
	}
	return off
}

func (d *driver) opened(r *result) (out events) {
	d.Thread, d.Sandbox, d.Confined, d.Model = r.Thread.ID, r.Sandbox, confines(r.Sandbox, r.ApprovalsReviewer), cmp.Or(d.Model, r.Model)
	// A new thread is saved, and so can be resumed, only once it has a turn.
	if d.Launch.Session != "" {
		out = events{harness.Session{ID: d.Thread}}
	}
	if d.Launch.Screen != "" {
		if d.Launch.Session == "" {
			// Any item saves it too, and the TUI can join only a saved thread.
			out = events{tell(d.Thread, "The user is working in a terminal.")}
		}
		return append(out, ask("thread/settings/update", "", d.settings(d.Launch.Options)))
	}
	d.Ready = true
	return append(out, harness.Offered{Offer: d.Offer}, harness.Ready{})
}

func (d *driver) show() events {
	d.Ready = true
	return events{harness.Offered{Offer: d.Offer}, harness.Ready{}, harness.Show{
		Command: []string{d.Launch.Program, "resume", d.Thread, "--remote", d.Screen.URL, "--remote-auth-token-env", envScreenToken},
		Env:     []string{envScreenToken + "=" + d.Screen.Token},
	}}
}

// openedInTUI follows the TUI to the thread that it has started, resumed or forked.
func (d *driver) openedInTUI(r *result) (out events) {
	if d.Launch.Screen == "" || r.Sandbox == nil || r.Thread.ID == d.Thread || r.Thread.Ephemeral || r.Thread.ParentThreadID != "" {
		return nil
	}
	if d.Turn != nil {
		out = d.end(harness.Ended{Outcome: wire.TurnInterrupted, Reason: "The terminal moved to another session."})
	}
	d.Thread, d.Confined = r.Thread.ID, confines(r.Sandbox, r.ApprovalsReviewer)
	return out
}
