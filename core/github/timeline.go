package github

import (
	"cmp"
	"context"
	"encoding/json"

	rest "github.com/google/go-github/v93/github"

	"osmia/core/wire"
)

// eventKinds has the events that are worth showing, by GitHub's name.
var eventKinds = map[string]string{
	"commented": "comment", "reviewed": "review", "committed": "commit", "head_ref_force_pushed": "force-push",
	"merged": "merged", "closed": "closed", "reopened": "reopened", "ready_for_review": "ready", "convert_to_draft": "draft",
	"renamed": "renamed", "labeled": "labeled", "unlabeled": "unlabeled", "review_requested": "review-requested",
	"assigned": "assigned", "head_ref_deleted": "branch-deleted", "cross-referenced": "mentioned",
}

// Timeline lists what has happened to a pull request, the oldest first. Comments on the diff are in Threads.
func (c *Client) Timeline(ctx context.Context, id wire.PullID) ([]wire.PullEvent, error) {
	return ask(ctx, c, id.Repo.Host, id, func(s *session) ([]wire.PullEvent, error) {
		entries, err := list[json.RawMessage](ctx, s, repoPath(id.Repo, "issues/%d/timeline", id.Number))
		if err != nil {
			return nil, err
		}
		viewer, err := s.viewer(ctx)
		events := []wire.PullEvent{}
		var comments []*wire.PullComment
		for _, entry := range entries {
			event, shown := readEvent(entry, viewer)
			// A merge is followed by a closing, which says nothing more.
			if !shown || event.Kind == "closed" && len(events) > 0 && events[len(events)-1].Kind == "merged" {
				continue
			}
			if events = append(events, event); event.Comment != nil {
				comments = append(comments, event.Comment)
			}
		}
		s.markReactions(ctx, id, comments)
		return events, err
	})
}

func readEvent(entry []byte, viewer string) (event wire.PullEvent, shown bool) {
	var e rest.Timeline
	if json.Unmarshal(entry, &e) != nil {
		return event, false
	}
	event = wire.PullEvent{
		Kind: eventKinds[e.GetEvent()], Time: e.GetCreatedAt().Time, Actor: user(cmp.Or(e.Actor, e.User)), Commit: cmp.Or(e.GetSHA(), e.GetCommitID()),
		Text: cmp.Or(subject(e.GetMessage()), e.GetRename().GetTo(), e.GetLabel().GetName(), e.GetReviewer().GetLogin(),
			e.GetRequestedTeam().GetName(), e.GetAssignee().GetLogin(), e.GetSource().GetIssue().GetTitle()),
	}
	var r remark
	switch event.Kind {
	case "commit":
		event.Time, event.Actor = e.GetCommitter().GetDate().Time, wire.PullUser{Login: e.GetAuthor().GetName()}
	case "comment":
		err := json.Unmarshal(entry, &r)
		event.Comment = new(r.comment(wire.OnPull, viewer))
		return event, err == nil
	case "review":
		err := json.Unmarshal(entry, &r)
		event.Review, event.Time = new(r.review(wire.OnReview, viewer)), r.SubmittedAt
		return event, err == nil && !r.pending()
	}
	return event, event.Kind != ""
}
