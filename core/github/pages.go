package github

import (
	"context"
	"fmt"
	"net/http"

	"osmia/core/wire"
)

const (
	pageSize = 100
	maxPages = 100
)

// list reads every page of a list, by its path in the API.
func list[T any](ctx context.Context, s *session, path string) ([]T, error) {
	return pages(func(page int) (items []T, err error) {
		err = s.call(ctx, http.MethodGet, fmt.Sprintf("%s?per_page=%d&page=%d", path, pageSize, page), nil, &items)
		return items, err
	})
}

// pages goes on until a page is not full. It cannot go by the link to the next: a full last
// page stays the same, and so answers 304, when another comes after it.
func pages[T any](read func(page int) ([]T, error)) (all []T, err error) {
	for page := 1; page <= maxPages; page++ {
		items, err := read(page)
		if all = append(all, items...); err != nil || len(items) < pageSize {
			return all, err
		}
	}
	return nil, wire.Errorf(wire.TooLarge, "that list has over %d entries; open it on GitHub", pageSize*maxPages)
}

func (s *session) call(ctx context.Context, method, path string, body, into any) error {
	request, err := s.NewRequest(ctx, method, path, body)
	if err == nil {
		_, err = s.Do(request, into)
	}
	return err
}

func repoPath(repo wire.RepoName, format string, args ...any) string {
	return "repos/" + repo.String() + "/" + fmt.Sprintf(format, args...)
}

// convert never returns nil, which would be null in JSON.
func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}
