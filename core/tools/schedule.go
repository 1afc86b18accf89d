package tools

import (
	"cmp"
	"context"
	"strings"

	"osmia/core/wire"
)

type callback struct {
	When      string `json:"when" doc:"\"in 30 minutes\", \"tomorrow at 9am\" or an ISO time"`
	Prompt    string `json:"prompt" doc:"What to do then, as an instruction"`
	Zone      string `json:"zone,omitempty"`
	NewThread bool   `json:"new_thread,omitempty" doc:"Only if the user asks for a separate thread"`
}

func scheduleCallback(ctx context.Context, c call, in callback) (string, error) {
	add, err := draft(ctx, c, change{When: in.When, Prompt: in.Prompt, Zone: in.Zone, NewThread: in.NewThread})
	if err != nil {
		return "", err
	}
	schedule, err := do(ctx, c, wire.AddSchedule, add)
	if wire.Is(err, wire.Forbidden) {
		if preview, _ := do(ctx, c, wire.PreviewSchedule, wire.PreviewQuery{When: in.When, Zone: in.Zone}); preview.Repeats {
			return propose(ctx, c, wire.NewProposal{Add: &add})
		}
	}
	if err != nil {
		return "", err
	}
	where := "here by itself."
	if add.NewThread != nil {
		where = "in a new thread."
	}
	return "Scheduled for " + moment(*schedule.Due) + " (id " + schedule.ID + "). The prompt will arrive " + where, nil
}

type change struct {
	Action    string `json:"action" enum:"create,edit,pause,resume,delete"`
	ID        string `json:"id,omitempty" doc:"The schedule, unless creating"`
	When      string `json:"when,omitempty" doc:"\"every weekday at 9\", or cron"`
	Prompt    string `json:"prompt,omitempty"`
	Name      string `json:"name,omitempty"`
	Zone      string `json:"zone,omitempty"`
	Thread    string `json:"thread,omitempty" doc:"Default: this conversation"`
	NewThread bool   `json:"new_thread,omitempty" doc:"A new one for each run"`
	Project   string `json:"project,omitempty"`
	Worktree  bool   `json:"worktree,omitempty"`
}

func proposeSchedule(ctx context.Context, c call, in change) (string, error) {
	if (in.Action == "create") != (in.ID == "") {
		return "", wire.Errorf(wire.Invalid, "create takes no id, and every other action needs one; see list_schedules")
	}
	switch in.Action {
	case "create":
		add, err := draft(ctx, c, in)
		if err != nil {
			return "", err
		}
		return propose(ctx, c, wire.NewProposal{Add: &add})
	case "edit":
		edit := wire.ScheduleEdit{ByID: wire.ByID{ID: in.ID}, When: in.When, Zone: in.Zone, Prompt: in.Prompt}
		if in.Name != "" {
			edit.Name = &in.Name
		}
		me, err := do(ctx, c, wire.GetCaller, wire.None{})
		if err != nil {
			return "", err
		}
		edit.Destination = in.destination(me)
		return propose(ctx, c, wire.NewProposal{Edit: &edit})
	case "pause":
		return propose(ctx, c, wire.NewProposal{Pause: in.ID})
	case "resume":
		return propose(ctx, c, wire.NewProposal{Resume: in.ID})
	default:
		return propose(ctx, c, wire.NewProposal{Delete: in.ID})
	}
}

// destination is empty if the change names none.
func (in change) destination(me wire.CallerInfo) wire.Destination {
	to := wire.Destination{Thread: in.Thread}
	if in.NewThread || in.Worktree || in.Project != "" {
		to.NewThread = &wire.ThreadTemplate{Project: cmp.Or(in.Project, me.Project), Worktree: in.Worktree, Harness: me.Harness}
	}
	return to
}

// draft aims a schedule at the very tab that asks, unless it names another place. An outside client has no tab.
func draft(ctx context.Context, c call, in change) (wire.NewSchedule, error) {
	me, err := do(ctx, c, wire.GetCaller, wire.None{})
	add := wire.NewSchedule{Destination: in.destination(me), Zone: in.Zone, Name: in.Name}
	add.When, add.Prompt, add.Key = in.When, in.Prompt, c.key
	if err != nil || add.Destination != (wire.Destination{}) {
		return add, err
	}
	if add.Thread, add.Tab = me.Thread, me.Conversation; me.Thread == "" {
		err = wire.Errorf(wire.Invalid, "you have no conversation in Osmia for the prompt to arrive in; set new_thread, or give propose_schedule a thread")
	}
	return add, err
}

func propose(ctx context.Context, c call, in wire.NewProposal) (string, error) {
	in.Key = c.key
	proposal, err := do(ctx, c, wire.AddProposal, in)
	lines := []string{proposal.Explain()}
	for _, fact := range proposal.Facts {
		lines = append(lines, fact.Label+": "+inset(clip(fact.Value, 2*maxName)))
	}
	return strings.Join(lines, "\n"), err
}

type scheduleQuery struct {
	Query string `json:"query,omitempty"`
}

func listSchedules(ctx context.Context, c call, in scheduleQuery) (string, error) {
	page, err := do(ctx, c, wire.ListSchedules, wire.ScheduleQuery{Search: in.Query, Limit: maxRows})
	if err != nil {
		return "", err
	}
	var lines []string
	for _, s := range page.Schedules {
		var next string
		if s.Next != nil {
			next = "next " + moment(*s.Next)
		}
		lines = append(lines, row(s.ID, name(s.Name), name(s.Words)+" ("+s.Zone+")", string(s.State), next,
			labelled("last run", string(s.Outcome)), labelled("in", s.Target), "prompt "+clip(strings.Join(strings.Fields(s.Prompt), " "), 2*maxName)))
	}
	if len(lines) == 0 {
		lines = append(lines, "No schedule matches.")
	} else if page.More != "" {
		lines = append(lines, "There are more; narrow the query.")
	}
	proposals, err := do(ctx, c, wire.ListProposals, wire.None{})
	for _, proposal := range proposals {
		lines = append(lines, clip(inset(proposal.Explain()), maxItem/4))
	}
	return strings.Join(lines, "\n"), err
}
