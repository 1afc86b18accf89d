package codex

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"osmia/core/harness"
	"osmia/core/wire"
)

type turn struct {
	// ID is Codex's, once it has begun.
	ID string
	// Prompt is the id of the prompt that began it, if one did.
	Prompt string
	// Unanswered holds until Codex has answered or confirmed the request that carries the prompt.
	Unanswered bool
	// Unannounced holds until the runner has been told of it.
	Unannounced bool
	// Steers is the steering prompts that the model has yet to get.
	Steers   []string
	Stopping bool
	Retried  bool
	// Plan is kept for the end, to be the turn's last reply.
	Plan  string
	Usage wire.Usage
}

func (d *driver) Prompt(in harness.Input) events {
	d.Turn = &turn{Prompt: in.ID, Unanswered: true}
	if out := d.slash(in); out != nil {
		return out
	}
	start := d.settings(in.Options)
	start["input"], start["clientUserMessageId"] = d.input(in), in.ID
	return events{ask("turn/start", in.ID, start)}
}

// settings names every option, since Codex keeps those of the turn before.
func (d *driver) settings(o harness.Options) object {
	d.Planning = o.Plan
	mode, model := "default", object{"model": cmp.Or(o.Model, d.Model)}
	if o.Plan {
		mode = "plan"
	}
	if effort := cmp.Or(o.Effort, d.Effort); effort != "" {
		model["reasoning_effort"] = effort
	}
	out := object{"threadId": d.Thread, "collaborationMode": object{"mode": mode, "settings": model}, "serviceTier": nil}
	if o.Fast {
		out["serviceTier"] = fastTier
	}
	policy := d.Sandbox
	if o.Mode == wire.ModeFull && !d.Launch.Job {
		policy = object{"type": "dangerFullAccess"}
	}
	out["sandboxPolicy"], d.Confined = policy, confines(policy, byUser)
	return out
}

func (d *driver) input(in harness.Input) []object {
	parts := []object{{"type": "text", "text": in.Text}}
	if word, _ := cutCommand(in.Text); d.Skills[word] != "" {
		parts[0]["text"] = strings.Replace(in.Text, "/", "$", 1)
		parts = append(parts, object{"type": "skill", "name": word, "path": d.Skills[word]})
	}
	for _, image := range in.Images {
		parts = append(parts, object{"type": "localImage", "path": image.Path})
	}
	return parts
}

func (d *driver) Steer(in harness.Input) events {
	if d.Turn == nil || d.Turn.ID == "" || isOwnCommand(in.Text) {
		return events{harness.Unsteered{ID: in.ID}}
	}
	d.Turn.Steers = append(d.Turn.Steers, in.ID)
	return events{ask("turn/steer", in.ID, object{
		"threadId": d.Thread, "expectedTurnId": d.Turn.ID, "clientUserMessageId": in.ID, "input": d.input(in),
	})}
}

// Interrupt leaves the turn's commands to the runner: Codex can only end those of earlier turns with them.
func (d *driver) Interrupt() (out events) {
	if d.Goal.Status == "active" {
		out = append(out, ask("thread/goal/set", "", object{"threadId": d.Thread, "status": "paused"}))
	}
	for _, thread := range slices.Sorted(maps.Keys(d.Agents)) {
		if d.Agents[thread].Running {
			out = append(out, interrupt(thread))
		}
	}
	if d.Turn != nil {
		if d.Turn.Stopping = true; d.Turn.ID != "" {
			out = append(out, interrupt(d.Thread))
		}
	}
	return out
}

// interrupt names no turn, which means the running one. A review's has two ids.
func interrupt(thread string) harness.Write {
	return ask("turn/interrupt", thread, object{"threadId": thread, "turnId": ""})
}

// accepted reads the response to a request made after the handshake.
func (d *driver) accepted(method, about string, r *result) events {
	if method == "thread/settings/update" && !d.Ready {
		return d.show()
	}
	if d.Turn == nil || about == "" || d.Turn.Prompt != about {
		return nil
	}
	d.Turn.Unanswered = false
	if method == "turn/start" {
		return nil
	}
	return append(events{harness.Received{}}, d.commandAccepted(method, r)...)
}

func (d *driver) rejected(method, about, reason string) events {
	switch {
	case d.Turn == nil || about == "":
		return nil
	case method == "turn/steer" && d.takeSteer(about):
		return events{harness.Unsteered{ID: about}}
	case d.Turn.Prompt == about:
		return d.end(harness.Ended{Outcome: wire.TurnFailed, Reason: "Codex refused this: " + reason})
	}
	return nil
}

func (d *driver) takeSteer(id string) bool {
	at := slices.Index(d.Turn.Steers, id)
	if at >= 0 {
		d.Turn.Steers = slices.Delete(d.Turn.Steers, at, at+1)
	}
	return at >= 0
}

func (d *driver) turnStarted(id string) (out events) {
	if !d.Launch.Job {
		out = events{harness.Session{ID: d.Thread}}
	}
	if d.Turn == nil {
		// In the TUI a prompt may follow, which then begins the turn.
		d.Turn = &turn{Unannounced: d.Launch.Screen != ""}
		if !d.Turn.Unannounced {
			out = append(out, harness.Began{})
		}
	}
	if d.Turn.ID = id; d.Turn.Stopping {
		out = append(out, interrupt(d.Thread))
	}
	return out
}

// announce begins a turn in the TUI that turns out to have no prompt, such as a goal's.
func (d *driver) announce(m *message) events {
	working := m.Method == methodHook || m.Params.ThreadID == d.Thread && m.Params.Item.Type != "userMessage" &&
		(strings.HasPrefix(m.Method, "item/") || m.Method == "turn/completed")
	if d.Turn == nil || !d.Turn.Unannounced || !working {
		return nil
	}
	d.Turn.Unannounced = false
	return events{harness.Began{}}
}

// prompted reads a message that the model has been given in the user's name.
func (d *driver) prompted(it *item) events {
	switch {
	case d.Turn == nil:
		return nil
	case d.Launch.Screen != "":
		d.Turn.Unannounced = false
		return append(d.cutShort(d.Thread), harness.Typed{Text: typed(it)})
	case it.ClientID == d.Turn.Prompt:
		d.Turn.Unanswered = false
		return events{harness.Received{}}
	case d.takeSteer(it.ClientID):
		return append(d.cutShort(d.Thread), harness.Steered{ID: it.ClientID})
	}
	return nil
}

func (d *driver) turnCompleted(p *params) events {
	if d.Turn == nil {
		return nil
	}
	// This ends a turn that Codex began by itself just before the prompt.
	if d.Turn.Unanswered {
		d.Turn.ID = ""
		return nil
	}
	end := harness.Ended{Outcome: wire.TurnCompleted}
	switch p.Turn.Status {
	case "interrupted":
		end.Outcome = wire.TurnStopped
	case "failed":
		end = d.failed(p.Turn.Error)
	}
	usage := d.Turn.Usage
	end.Usage = &usage
	return append(events{harness.Anchor{ID: p.Turn.ID}}, d.end(end)...)
}

func (d *driver) failed(f failure) harness.Ended {
	end := harness.Ended{Outcome: wire.TurnFailed, Reason: cmp.Or(apiMessage(f.Message), "Codex gave no reason.")}
	switch info := literal(f.CodexErrorInfo); {
	case f.CodexErrorInfo == "usageLimitExceeded":
		if end.Limited = true; d.Reset > 0 {
			end.Reset = time.Unix(d.Reset, 0)
		}
	case f.CodexErrorInfo == "unauthorized" || strings.Contains(info, `"httpStatusCode":401`):
		// The server's own words may quote the key.
		end.Reason, end.Retire = "Codex is not signed in; run `"+signIn+"` in a terminal, or correct your API key.", d.Launch.Screen == ""
	}
	return end
}

// apiMessage takes the sentence out of an API's error body, which Codex passes on whole.
func apiMessage(text string) string {
	m, _ := decode([]byte(text))
	return cmp.Or(m.Error.Message, text)
}

func (d *driver) end(end harness.Ended) (out events) {
	for _, id := range d.Turn.Steers {
		out = append(out, harness.Unsteered{ID: id})
	}
	if d.Turn.Plan != "" {
		out = append(out, harness.TextEnded{Key: planKey, Kind: wire.KindReply, Text: d.Turn.Plan})
	}
	d.Turn = nil
	out = append(out, d.closeCalls(d.Thread, end.Outcome == wire.TurnCompleted)...)
	return append(append(out, d.countTasks()...), end)
}

// stepEnded follows each request to the model, once the calls that it led to have returned.
func (d *driver) stepEnded(p *params) (out events) {
	// The same figures come again on a resume, and with news of usage limits.
	if usage := p.TokenUsage; usage.Total.TotalTokens != d.Totals[p.ThreadID] {
		d.Totals[p.ThreadID] = usage.Total.TotalTokens
		more := wire.Usage{Input: usage.Last.InputTokens, Cached: usage.Last.CachedInputTokens, Output: usage.Last.OutputTokens}
		working := d.Turn != nil && d.Turn.ID != ""
		if working {
			d.Turn.Usage = d.Turn.Usage.Plus(more)
		}
		if working || p.ThreadID != d.Thread {
			out = events{harness.Spent{More: more}}
		}
	}
	return append(out, d.closeSilent(p.ThreadID)...)
}
