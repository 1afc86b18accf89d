package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"osmia/core/testbed"
)

// warmUps are the first rounds, which fill caches and are not counted.
const warmUps = 2

// sampler takes one measurement.
type sampler func() (float64, error)

// interleave returns each sampler's median. They take turns, and take turns at going
// first, so that a change in the machine's load falls on all of them alike.
func interleave(rounds int, samplers ...sampler) ([]float64, error) {
	return takeTurns(warmUps, rounds, samplers...)
}

func takeTurns(uncounted, rounds int, samplers ...sampler) ([]float64, error) {
	samples := make([][]float64, len(samplers))
	for round := range uncounted + rounds {
		for turn := range samplers {
			i := (round + turn) % len(samplers)
			value, err := samplers[i]()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], value)
		}
	}
	medians := make([]float64, len(samplers))
	for i := range samples {
		medians[i] = median(samples[i][uncounted:])
	}
	return medians, nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// timed measures how many milliseconds work takes.
func timed(work func() error) sampler {
	return func() (float64, error) {
		began := time.Now()
		err := work()
		return millisSince(began), err
	}
}

func millisSince(began time.Time) float64 { return time.Since(began).Seconds() * 1000 }

// inProfile runs a benchmark in a scratch profile, and clears up after it.
func inProfile(run func(*testbed.Profile) ([]row, error)) ([]row, error) {
	p, err := testbed.NewProfile()
	if err != nil {
		return nil, err
	}
	rows, err := run(p)
	return rows, errors.Join(err, p.Close())
}

// osmia is one run of the command, for timed.
func osmia(ctx context.Context, p *testbed.Profile, args ...string) func() error {
	return func() error {
		_, err := p.Output(ctx, args...)
		return err
	}
}

// pause lets time pass, where the passing of time is what is measured.
func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}
