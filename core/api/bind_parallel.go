package api

import (
	"context"

	"osmia/core/contest"
	"osmia/core/conversation"
	"osmia/core/forecast"
	"osmia/core/wire"
)

func (s *server) bindParallel() {
	bind(s, wire.GetForecast, s.forecast())

	contests := contest.Contests{Engine: s.Engine}
	bind(s, wire.StartContest, contests.Start)
	bind(s, wire.ListContests, noInput(contests.List))
	bind(s, wire.GetContest, byID(contests.Get))
	bind(s, wire.KeepEntrant, contests.Keep)
	bind(s, wire.ReopenContest, byID(contests.Reopen))
}

func (s *server) forecast() func(context.Context, wire.ForecastQuery) (wire.Forecast, error) {
	forecaster := forecast.New(s.Workspaces.Home, s.Workspaces.Git)
	return func(ctx context.Context, query wire.ForecastQuery) (wire.Forecast, error) {
		if query.Thread != "" {
			thread, err := s.Engine.FindThread(ctx, wire.ThreadRef{Thread: query.Thread})
			if err == nil {
				err = conversation.CheckOpen(thread.ID, thread.Archived)
			}
			if err != nil {
				return wire.Forecast{}, err
			}
			query.Thread = thread.ID
		}
		live, err := s.Engine.Threads(ctx, wire.ThreadFilter{})
		if err != nil {
			return wire.Forecast{}, err
		}
		return forecaster.Forecast(ctx, live, query)
	}
}
