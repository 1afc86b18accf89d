package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

const (
	manySchedules = 10_000
	// firings is how many schedules come due, firingGap apart, for the 99th percentile.
	firings   = 300
	firingGap = 23 * time.Millisecond
)

// scheduleLoad sets a daemon with 10,000 schedules beside one with none, and then with ten.
func scheduleLoad(ctx context.Context) ([]row, error) {
	return inProfile(func(few *testbed.Profile) ([]row, error) {
		return inProfile(func(many *testbed.Profile) ([]row, error) {
			small, err := newAgenda(ctx, few)
			large, failed := newAgenda(ctx, many)
			if err := errors.Join(err, failed); err != nil {
				return nil, err
			}
			if err := large.fill(ctx, manySchedules); err != nil {
				return nil, err
			}
			before, err := usageAfter(ctx, 5*time.Second, large.pid, small.pid)
			after, failed := usageAfter(ctx, idleTime, large.pid, small.pid)
			if err := errors.Join(err, failed, small.fill(ctx, 10)); err != nil {
				return nil, err
			}
			lists, err := interleave(50, timed(osmia(ctx, many, "schedule", "list")), timed(osmia(ctx, few, "schedule", "list")))
			ours, failed := large.lateness(ctx)
			if err := errors.Join(err, failed); err != nil {
				return nil, err
			}
			theirs, err := small.lateness(ctx)
			busy, idle := after[0].millis-before[0].millis, after[1].millis-before[1].millis
			return []row{
				{what: "10,000 schedules: due to queued, p99", ours: ours, baseline: theirs, unit: "ms", against: "ten schedules", target: "within 50 ms", met: ours <= 50},
				{what: fmt.Sprintf("10,000 schedules: idle CPU in %v", idleTime), ours: busy, baseline: idle, unit: "ms", against: "none", target: "the same, to a tick", met: busy < idle+1.5*cpuTick},
				{what: "10,000 schedules: schedule list", ours: lists[0], baseline: lists[1], unit: "ms", against: "ten schedules", target: "within 1.5x", met: lists[0] <= 1.5*lists[1]},
			}, err
		})
	})
}

// agenda is a daemon with one thread to schedule prompts for.
type agenda struct {
	*testbed.Profile
	pid    int
	thread wire.Thread
}

func newAgenda(ctx context.Context, p *testbed.Profile) (agenda, error) {
	if err := p.Client.Start(ctx, client.StartOptions{}); err != nil {
		return agenda{}, err
	}
	status, err := client.Call(ctx, p.Client, wire.GetStatus, wire.None{})
	thread, failed := client.Call(ctx, p.Client, wire.CreateThread, wire.NewThread{Harness: "demo"})
	return agenda{p, status.PID, thread}, errors.Join(err, failed)
}

func (a agenda) add(ctx context.Context, when, prompt string) (wire.Schedule, error) {
	var in wire.NewSchedule
	in.Thread, in.When, in.Prompt, in.Zone = a.thread.ID, when, prompt, "UTC"
	return client.Call(ctx, a.Client, wire.AddSchedule, in)
}

// fill adds daily schedules, none of them due within two hours.
func (a agenda) fill(ctx context.Context, count int) error {
	var adding errgroup.Group
	adding.SetLimit(16)
	for n := range count {
		adding.Go(func() error {
			at := time.Now().UTC().Add(time.Duration(120+n%1200) * time.Minute)
			_, err := a.add(ctx, at.Format("every day at 15:04"), fmt.Sprintf("!say Report %d", n))
			return err
		})
	}
	return adding.Wait()
}

// lateness is the 99th percentile of the time from a schedule's being due until a client hears that its prompt is queued.
func (a agenda) lateness(ctx context.Context) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	start := time.Now().Add(3 * time.Second)
	waiting := map[string]time.Time{}
	for n := range firings {
		added, err := a.add(ctx, start.Add(time.Duration(n)*firingGap).Format(time.RFC3339Nano), "!say On time.")
		if err != nil {
			return 0, err
		}
		waiting[added.ID] = *added.Due
	}
	overview, err := client.Call(ctx, a.Client, wire.GetOverview, wire.None{})
	if err != nil {
		return 0, err
	}
	var delays []float64
	err = a.Client.Follow(ctx, wire.Follow{Cursor: overview.Cursor}, func(events []wire.Event) error {
		for _, event := range events {
			if due, waits := waiting[event.ID]; waits && event.Schedule != nil && event.Schedule.Next == nil {
				delays = append(delays, millisSince(due))
				delete(waiting, event.ID)
			}
		}
		if len(waiting) == 0 {
			cancel()
		}
		return nil
	})
	if len(waiting) > 0 {
		return 0, err
	}
	slices.Sort(delays)
	return delays[len(delays)*99/100], nil
}
