package schedule

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"time"

	"osmia/core/store"
	"osmia/core/wire"
)

// Each group of the list has a band of the column `place`. An upcoming schedule's place is its next time.
const (
	band     int64 = 1 << 50
	upcoming       = 0 * band
	paused         = 1 * band
	finished       = 2 * band
	removed        = 3 * band
	// lastTime is just before the place of those that have only a trigger.
	lastTime = paused - 2

	defaultPage = 50
)

var bands = map[wire.ScheduleGroup][2]int64{
	"": {upcoming, removed}, wire.AllSchedules: {upcoming, removed + band},
	wire.UpcomingSchedules: {upcoming, paused}, wire.PausedSchedules: {paused, finished}, wire.FinishedSchedules: {finished, removed},
}

// Get describes the schedule with that id, name or prefix.
func (s *Schedules) Get(ctx context.Context, ref string) (wire.Schedule, error) {
	id, err := s.store.Resolve(ctx, store.Schedules, ref)
	if err != nil {
		return wire.Schedule{}, err
	}
	return Describe(ctx, s.store.Queries, id)
}

// List reads one page, at a cost that does not depend on how many schedules there are.
func (s *Schedules) List(ctx context.Context, query wire.ScheduleQuery) (page wire.SchedulePage, err error) {
	limit := cmp.Or(query.Limit, defaultPage)
	want := store.PageOfSchedulesParams{FromPlace: bands[query.Group][0], Below: bands[query.Group][1], Search: query.Search, Most: int64(limit) + 1}
	if _, err := fmt.Sscanf(query.After, "%d.%d", &want.FromPlace, &want.AfterSeq); err != nil && query.After != "" {
		return page, wire.Errorf(wire.Invalid, "%q is not a place in the list; give the last page's `more`", query.After)
	}
	if query.Thread != "" {
		if want.Thread, err = s.store.Resolve(ctx, store.Threads, query.Thread); err != nil {
			return page, err
		}
	}
	rows, err := s.store.PageOfSchedules(ctx, want)
	if len(rows) > limit {
		rows = rows[:limit]
		page.More = fmt.Sprintf("%d.%d", rows[limit-1].Place, rows[limit-1].Seq)
	}
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	found, unread := s.store.DescribeSchedules(ctx, ids)
	page.Schedules = make([]wire.Schedule, len(found))
	for i, one := range found {
		page.Schedules[i] = scheduleOf(one)
	}
	return page, cmp.Or(err, unread)
}

// Agenda counts the schedules and names the soonest.
func (s *Schedules) Agenda(ctx context.Context) (wire.Agenda, error) {
	counts, uncounted := s.store.CountSchedules(ctx)
	soonest, err := s.store.SoonestSchedules(ctx, lastTime, 1)
	agenda := wire.Agenda{Upcoming: int(counts.Upcoming), Paused: int(counts.Paused)}
	if len(soonest) > 0 {
		// It may have been deleted since, which is a change of its own.
		if first, err := Describe(ctx, s.store.Queries, soonest[0].ID); err == nil {
			agenda.Soonest = &first
		}
	}
	return agenda, cmp.Or(uncounted, err)
}

// Describe is the schedule with exactly that id, as clients see it.
func Describe(ctx context.Context, q *store.Queries, id string) (wire.Schedule, error) {
	found, err := q.DescribeSchedules(ctx, []string{id})
	if len(found) == 0 {
		return wire.Schedule{}, cmp.Or(err, sql.ErrNoRows)
	}
	return scheduleOf(found[0]), nil
}

func scheduleOf(found store.DescribeSchedulesRow) wire.Schedule {
	row, rule := found.Schedule, ruleOf(found.Schedule)
	out := wire.Schedule{
		ID: row.ID, Name: row.Name, Title: titleOf(row), Prompt: row.Text, When: row.Typed, Zone: rule.Zone, Repeats: rule.Repeats(),
		Ceiling: row.Ceiling, ByAgent: row.Author != "", State: row.State, Paused: row.State == wire.SchedulePaused, Failures: int(row.Failures),
		Started: timeOf(found.Started, time.Local), Outcome: wire.Outcome(found.LastOutcome),
	}
	describeTarget(&out, found)
	out.Trigger = store.Decode[*wire.Trigger](row.Listens)
	if row.Typed != "" {
		out.Words = rule.Words()
	} else if out.Trigger != nil {
		out.Words = out.Trigger.Words()
	}
	if row.Once {
		out.Due = new(rule.Start.In(rule.Location()))
	}
	if row.CheckCommand != "" {
		out.Check = &wire.RunCheck{Command: row.CheckCommand, Seconds: int(row.CheckSeconds)}
	}
	if row.State == wire.SchedulePending {
		out.Next = timeOf(row.Next, rule.Location())
	}
	switch stage := wire.RunStage(found.OpenStage); {
	case out.Paused:
		out.Reason = row.Reason
	case stage == "" || row.State == wire.ScheduleCancelled:
	case stage.Waits():
		out.State = wire.ScheduleQueued
	default:
		out.State = wire.ScheduleRunning
	}
	return out
}

func describeTarget(out *wire.Schedule, found store.DescribeSchedulesRow) {
	row := found.Schedule
	out.Target = row.Lost
	switch {
	case row.Template != nil:
		out.NewThread = new(store.Decode[wire.ThreadTemplate](row.Template))
		out.NewThread.Project, out.Target = row.Project.String, "A new thread"
		if out.NewThread.Worktree {
			out.Target = "A new worktree"
		}
		if project := cmp.Or(found.ProjectName.String, row.Lost); project != "" {
			out.Target += " in " + project
		}
	case row.Conversation.Valid:
		out.Thread, out.Conversation, out.ThreadTitle = found.Thread.String, row.Conversation.String, wire.Title(found.ThreadTitle.String)
		if out.Target = out.ThreadTitle; found.Tabbed {
			out.Target += " · " + cmp.Or(found.TabTitle.String, found.Harness.String)
		}
	}
	if row.Lost != "" {
		out.Unavailable = "gone"
	} else if found.Archived.Bool {
		out.Unavailable = "archived"
	}
}
