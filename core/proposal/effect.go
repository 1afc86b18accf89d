package proposal

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"osmia/core/conversation"
	"osmia/core/schedule"
	"osmia/core/store"
	"osmia/core/wire"
)

// effect is a change that has been made, if only in a rehearsal.
type effect struct {
	// change means the same whenever it is made again: it has ids for names, and a time for a delay.
	change        wire.NewProposal
	basis         []byte
	verb, summary string
	facts         []wire.Fact
	schedule      string
}

// about is the schedule that a proposal concerns before it is confirmed.
func (e effect) about() string {
	if e.change.Add != nil {
		return ""
	}
	return e.schedule
}

// vet makes the checks that cannot be part of a write.
func (p Proposals) vet(ctx context.Context, caller conversation.Caller, in wire.NewProposal) error {
	set := []bool{in.Add != nil, in.Edit != nil, in.Pause != "", in.Resume != "", in.Delete != "", in.Archive != ""}
	switch {
	case len(slices.DeleteFunc(set, func(is bool) bool { return !is })) != 1:
		return wire.Errorf(wire.Invalid, "a proposal makes one change; set exactly one of add, edit, pause, resume, delete and archive")
	case in.Add != nil && in.Add.Trigger != nil, in.Edit != nil && in.Edit.Trigger != nil:
		return wire.Errorf(wire.Forbidden, "an agent may not set a webhook or a watch on files; ask the owner to")
	case in.Add != nil:
		return p.Schedules.Vet(ctx, caller, in.Add.NewThread)
	case in.Edit == nil:
		return nil
	case in.Edit.Prompt != "":
		if err := caller.CheckText(in.Edit.Prompt); err != nil {
			return err
		}
	}
	return p.Schedules.Vet(ctx, caller, in.Edit.NewThread)
}

// apply makes a change. With a basis, it refuses a schedule that is no longer as the proposer saw it.
func (p Proposals) apply(ctx context.Context, tx *store.Tx, caller conversation.Caller, change wire.NewProposal, basis []byte) (effect, error) {
	switch {
	case change.Archive != "":
		return p.archive(ctx, tx, caller, change.Archive)
	case change.Add != nil:
		return p.add(ctx, tx, caller, *change.Add)
	}
	ref := change.Pause + change.Resume + change.Delete
	if change.Edit != nil {
		ref = change.Edit.ID
	}
	id, err := tx.Resolve(ctx, store.Schedules, ref)
	if err != nil {
		return effect{}, err
	}
	before, err := look(ctx, tx, id)
	switch {
	case err != nil:
		return effect{}, err
	case before.State == wire.ScheduleCancelled:
		return effect{}, wire.Errorf(wire.Conflict, "the schedule has been deleted")
	case basis != nil && !bytes.Equal(basis, digest(before.Schedule)):
		return effect{}, wire.Errorf(wire.Conflict, "the schedule has changed since this was proposed")
	}
	made, err := p.alter(ctx, tx, id, change)
	if err != nil {
		return made, err
	}
	after, err := look(ctx, tx, id)
	made.schedule, made.basis, made.facts = id, digest(before.Schedule), compare(before.facts(), after.facts())
	made.summary = strings.Replace(made.verb, "this", "a", 1) + ": " + before.Title
	if edit := made.change.Edit; edit != nil {
		edit.When, edit.Destination = fix(edit.When, edit.Destination, after.Schedule)
	}
	if err == nil && bytes.Equal(made.basis, digest(after.Schedule)) {
		err = wire.Errorf(wire.Invalid, "the schedule is already like that, so there is nothing to propose")
	}
	return made, err
}

func (p Proposals) add(ctx context.Context, tx *store.Tx, caller conversation.Caller, add wire.NewSchedule) (effect, error) {
	// The proposal's own key, and its one confirmation, make it happen once.
	add.Key = ""
	id, err := p.Schedules.Insert(ctx, tx, caller, add, true)
	if err != nil {
		return effect{}, err
	}
	after, err := look(ctx, tx, id)
	add.When, add.Destination = fix(add.When, add.Destination, after.Schedule)
	add.Zone, add.Ceiling = after.Zone, after.Ceiling
	return effect{
		change: wire.NewProposal{Add: &add}, basis: []byte{}, schedule: id, facts: after.facts(),
		verb: "Add this schedule", summary: "Add a schedule: " + after.Title + " · " + after.Words,
	}, err
}

func (p Proposals) alter(ctx context.Context, tx *store.Tx, id string, change wire.NewProposal) (made effect, err error) {
	switch {
	case change.Edit != nil:
		edit := *change.Edit
		edit.ID, made.change.Edit, made.verb = id, &edit, "Change this schedule"
		_, err = p.Schedules.Change(ctx, tx, edit)
	case change.Pause != "":
		made.change.Pause, made.verb = id, "Pause this schedule"
		_, err = p.Schedules.Halt(ctx, tx, id)
	case change.Resume != "":
		made.change.Resume, made.verb = id, "Resume this schedule"
		_, err = p.Schedules.Restart(ctx, tx, id)
	default:
		made.change.Delete, made.verb = id, "Delete this schedule"
		_, err = p.Schedules.Remove(ctx, tx, id)
	}
	return made, err
}

// fix replaces a delay and a thread's title, which may mean something else later, with what they mean now.
func fix(when string, to wire.Destination, made wire.Schedule) (string, wire.Destination) {
	if when != "" && made.Due != nil {
		when = made.Due.Format(time.RFC3339Nano)
	}
	if to.Thread+to.Tab != "" {
		to.Thread, to.Tab = made.Thread, made.Conversation
	}
	return when, to
}

// digest covers what a schedule is set to do, and leaves out what changes as it runs.
func digest(s wire.Schedule) []byte {
	if s.State == wire.ScheduleQueued || s.State == wire.ScheduleRunning {
		s.State = wire.SchedulePending
	}
	s.Next, s.Started, s.Outcome, s.Failures, s.Reason, s.Target, s.ThreadTitle = nil, nil, "", 0, "", "", ""
	sum := sha256.Sum256(store.Encode(s))
	return sum[:]
}

// seen is a schedule, with the mode that its runs would work in.
type seen struct {
	wire.Schedule
	mode wire.Mode
}

func look(ctx context.Context, tx *store.Tx, id string) (seen, error) {
	s, err := schedule.Describe(ctx, tx.Queries, id)
	var mode wire.Mode
	if s.NewThread != nil {
		mode = s.NewThread.Permissions
	} else if err == nil && s.Conversation != "" {
		var tab store.GetConversationRow
		tab, err = tx.GetConversation(ctx, s.Conversation)
		mode = tab.Conversation.Permissions
	}
	return seen{s, cmp.Or(mode, s.Ceiling).Under(s.Ceiling)}, err
}
