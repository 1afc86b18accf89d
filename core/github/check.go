package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	rest "github.com/google/go-github/v93/github"

	"osmia/core/wire"
)

// Checks lists the latest check runs and statuses of a commit: the failed, the pending, then the rest.
func (c *Client) Checks(ctx context.Context, repo wire.RepoName, commit string) ([]wire.PullCheck, error) {
	if err := checkCommits(commit); err != nil {
		return nil, err
	}
	return ask(ctx, c, repo.Host, repo, func(s *session) ([]wire.PullCheck, error) {
		runs, err := pages(func(page int) ([]*rest.CheckRun, error) {
			options := &rest.ListCheckRunsOptions{ListOptions: rest.ListOptions{Page: page, PerPage: pageSize}}
			found, _, err := s.Checks.ListCheckRunsForRef(ctx, repo.Owner, repo.Name, commit, options)
			return found.GetCheckRuns(), err
		})
		if err != nil {
			return nil, err
		}
		statuses, err := pages(func(page int) ([]*rest.RepoStatus, error) {
			found, _, err := s.Repositories.GetCombinedStatus(ctx, repo.Owner, repo.Name, commit, &rest.ListOptions{Page: page, PerPage: pageSize})
			return found.GetStatuses(), err
		})
		checks := append(convert(runs, checkRun), convert(statuses, commitStatus)...)
		order := []wire.CheckState{wire.CheckFailed, wire.CheckPending, wire.CheckPassed, wire.CheckSkipped}
		slices.SortStableFunc(checks, func(a, b wire.PullCheck) int {
			return cmp.Or(slices.Index(order, a.State)-slices.Index(order, b.State), cmp.Compare(a.Name, b.Name))
		})
		return checks, err
	})
}

// Overall is the state of a list from Checks, or empty if there are none.
func Overall(checks []wire.PullCheck) wire.CheckState {
	if len(checks) == 0 {
		return ""
	}
	return checks[0].State
}

func checkRun(run *rest.CheckRun) wire.PullCheck {
	return wire.PullCheck{
		ID: fmt.Sprint("run-", run.GetID()), Name: run.GetName(), State: checkState(run.GetConclusion()),
		Summary: strings.TrimSpace(run.GetOutput().GetTitle() + "\n" + run.GetOutput().GetSummary()),
		URL:     cmp.Or(webAddress(run.GetHTMLURL()), webAddress(run.GetDetailsURL())), Started: run.GetStartedAt().Time, Ended: run.GetCompletedAt().Time,
	}
}

func commitStatus(s *rest.RepoStatus) wire.PullCheck {
	return wire.PullCheck{
		ID: fmt.Sprint("status-", s.GetID()), Name: s.GetContext(), State: checkState(s.GetState()),
		Summary: s.GetDescription(), URL: webAddress(s.GetTargetURL()), Started: s.GetCreatedAt().Time,
	}
}

func checkState(word string) wire.CheckState {
	switch word {
	case "", "pending", "stale":
		return wire.CheckPending
	case "success":
		return wire.CheckPassed
	case "neutral", "skipped":
		return wire.CheckSkipped
	default:
		return wire.CheckFailed
	}
}

// webAddress drops what is no link to a page: whoever reports a check chooses its address.
func webAddress(address string) string {
	if strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://") {
		return address
	}
	return ""
}

func checkCommits(commits ...string) error {
	for _, commit := range commits {
		if !commitPattern().MatchString(commit) {
			return wire.Errorf(wire.Invalid, "%.100q is not the full id of a commit", commit)
		}
	}
	return nil
}
