package github

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	rest "github.com/google/go-github/v93/github"

	"osmia/core/wire"
)

// resolvedLife is how long someone else's resolving of a thread can go unnoticed, unless the read is Exact.
const resolvedLife = 5 * time.Minute

// Threads lists the published comments on the diff, in threads, the oldest first.
func (c *Client) Threads(ctx context.Context, id wire.PullID) ([]wire.PullThread, error) {
	return ask(ctx, c, id.Repo.Host, id, func(s *session) ([]wire.PullThread, error) {
		remarks, viewer, err := s.remarks(ctx, id, wire.OnLine)
		if err != nil || len(remarks) == 0 {
			return []wire.PullThread{}, err
		}
		states, err := s.threadStates(ctx, id, fmt.Sprint(len(remarks), remarks[len(remarks)-1].GetID()))
		if err != nil {
			return nil, err
		}
		threads := gather(remarks, viewer)
		var comments []*wire.PullComment
		for i, thread := range threads {
			threads[i].Resolved = states[thread.Comments[0].ID.Number].Resolved
			for j := range thread.Comments {
				comments = append(comments, &thread.Comments[j])
			}
		}
		s.markReactions(ctx, id, comments)
		return threads, nil
	})
}

func gather(remarks []*remark, viewer string) (threads []wire.PullThread) {
	index := map[int64]int{}
	for _, r := range remarks {
		root := cmp.Or(r.GetInReplyTo(), r.GetID())
		at, known := index[root]
		if !known {
			at, threads = len(threads), append(threads, r.thread())
		}
		index[root], index[r.GetID()] = at, at
		threads[at].Comments = append(threads[at].Comments, r.comment(wire.OnLine, viewer))
	}
	return threads
}

func (r *remark) thread() wire.PullThread {
	thread := wire.PullThread{
		ID: r.GetID(), Hunk: r.GetDiffHunk(), Review: r.GetPullRequestReviewID(),
		DiffPlace: wire.DiffPlace{Path: r.GetPath(), Line: r.GetLine(), StartLine: r.GetStartLine(), Old: r.GetSide() == "LEFT"},
	}
	if r.GetSubjectType() == "file" {
		thread.Line, thread.StartLine = 0, 0
	} else if r.Line == nil {
		thread.Outdated, thread.Line, thread.StartLine = true, r.GetOriginalLine(), r.GetOriginalStartLine()
	}
	return thread
}

type threadState struct {
	Node     string
	Resolved bool
}

const threadsQuery = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
  } } }
}`

func (s *session) threadsKey(id wire.PullID) string {
	return s.key("threads", strings.ToLower(id.URL()))
}

// threadStates goes by the number of each thread's first comment. The version stands for the comments that there are.
func (s *session) threadStates(ctx context.Context, id wire.PullID, version string) (states map[int64]threadState, err error) {
	known, ok := s.cache.get(s.threadsKey(id))
	current := freshnessOf(ctx) == usual && known.ETag == version && time.Since(known.Time) < resolvedLife
	if ok && (current || freshnessOf(ctx) == cachedOnly) && json.Unmarshal(known.Body, &states) == nil {
		return states, nil
	}
	if states, err = s.askThreads(ctx, id); err != nil {
		return nil, err
	}
	body, err := json.Marshal(states)
	s.cache.put(s.threadsKey(id), entry{ETag: version, Body: body})
	return states, err
}

type threadsPage struct {
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []struct {
		ID         string
		IsResolved bool
		Comments   struct {
			Nodes []struct{ FullDatabaseID json.Number }
		}
	}
}

func (s *session) askThreads(ctx context.Context, id wire.PullID) (map[int64]threadState, error) {
	states := map[int64]threadState{}
	variables := map[string]any{"owner": id.Repo.Owner, "name": id.Repo.Name, "number": id.Number}
	for range maxPages {
		var answer struct {
			Repository struct {
				PullRequest struct{ ReviewThreads threadsPage }
			}
		}
		if err := s.graphQL(ctx, threadsQuery, variables, &answer); err != nil {
			return nil, err
		}
		page := answer.Repository.PullRequest.ReviewThreads
		for _, thread := range page.Nodes {
			for _, first := range thread.Comments.Nodes {
				number, _ := first.FullDatabaseID.Int64()
				states[number] = threadState{Node: thread.ID, Resolved: thread.IsResolved}
			}
		}
		if variables["after"] = page.PageInfo.EndCursor; !page.PageInfo.HasNextPage {
			break
		}
	}
	return states, nil
}

// SetResolved resolves a thread or reopens it. Doing either twice changes nothing.
func (c *Client) SetResolved(ctx context.Context, id wire.PullID, thread int64, resolved bool) error {
	return tell(ctx, c, id.Repo.Host, id, func(s *session) error {
		states, err := s.askThreads(ctx, id)
		if err != nil {
			return err
		}
		state, ok := states[thread]
		if !ok {
			return wire.Errorf(wire.NotFound, "%s has no thread %d; it may have been deleted", id, thread)
		}
		defer s.cache.drop(s.threadsKey(id))
		if state.Resolved == resolved {
			return nil
		}
		mutation := map[bool]string{true: "resolveReviewThread", false: "unresolveReviewThread"}[resolved]
		return s.graphQL(ctx, `mutation($id: ID!) { `+mutation+`(input: {threadId: $id}) { clientMutationId } }`, map[string]any{"id": state.Node}, nil)
	})
}

// Reply adds to a thread, once for each key.
func (c *Client) Reply(ctx context.Context, id wire.PullID, thread int64, key, body string) (wire.PullComment, error) {
	return c.comment(ctx, id, wire.OnLine, key, listPath(id, wire.OnLine)+"/"+strconv.FormatInt(thread, 10)+"/replies", body, plainBody)
}

// CommentOnDiff begins a thread outside any review, once for each key. The lines are those of the diff at that commit.
func (c *Client) CommentOnDiff(ctx context.Context, id wire.PullID, key, commit string, comment wire.DiffComment) (wire.PullComment, error) {
	return c.comment(ctx, id, wire.OnLine, key, listPath(id, wire.OnLine), comment.Body, func(body string) any {
		request := rest.CreatePullRequestCommentRequest{Body: body, CommitID: commit, Path: comment.Path}
		if place := draftComment(comment); comment.Line > 0 {
			request.Line, request.Side, request.StartLine, request.StartSide = place.Line, place.Side, place.StartLine, place.StartSide
		} else {
			request.SubjectType = new("file")
		}
		return request
	})
}
