package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"osmia/core/store"
)

// OtherUser names a project or a thread, archived or not, that has dir or a folder under it. It leaves out the thread
// with that id, and is empty if there is no other.
func OtherUser(ctx context.Context, q *store.Queries, dir, thread string) (string, error) {
	threads, err := q.ListThreads(ctx)
	if err != nil {
		return "", err
	}
	for _, row := range threads {
		if row.Thread.ID != thread && anyUnder(row.Thread.Folders, dir) {
			return "the thread " + row.Thread.ID, nil
		}
	}
	return projectUsing(ctx, q, dir)
}

func projectUsing(ctx context.Context, q *store.Queries, dir string) (string, error) {
	projects, err := q.ListProjects(ctx)
	for _, project := range projects {
		if anyUnder(project.Folders, dir) {
			return fmt.Sprintf("the project %q", project.Name), nil
		}
	}
	return "", err
}

func anyUnder(folders []string, dir string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(folder+"/", dir+"/") })
}
