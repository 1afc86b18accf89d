package api

import (
	"context"
	"time"

	"osmia/core/schedule"
	"osmia/core/schedule/when"
	"osmia/core/wire"
)

func (s *server) bindSchedules() {
	bind(s, wire.AddSchedule, asCaller(s.Schedules.Add))
	bind(s, wire.ListSchedules, s.Schedules.List)
	bind(s, wire.GetSchedule, byID(s.Schedules.Get))
	bind(s, wire.EditSchedule, s.Schedules.Edit)
	bind(s, wire.PauseSchedule, s.Schedules.Pause)
	bind(s, wire.ResumeSchedule, s.Schedules.Resume)
	bind(s, wire.CancelSchedule, s.Schedules.Cancel)
	bind(s, wire.RunSchedule, s.Schedules.RunNow)
	bind(s, wire.ListRuns, s.Schedules.Runs)
	bind(s, wire.AwaitRun, byID(s.Schedules.Await))
	bind(s, wire.GetTimeline, s.Schedules.Timeline)
	bind(s, wire.PreviewSchedule, func(_ context.Context, in wire.PreviewQuery) (wire.SchedulePreview, error) {
		return when.Try(in, time.Now())
	})
	bind(s, wire.ListStarters, noInput(func(context.Context) ([]wire.Starter, error) { return schedule.Starters(), nil }))
}
