package hub

import (
	"fmt"
	"strings"

	"osmia/core/wire"
)

func (c *Comment) json() object {
	h, page := c.pull.repo.hub, c.pull.ID.URL()
	shape := merged(h.nodeJSON(string(c.Kind), c.ID), all(page, "issue_url pull_request_url"), object{
		"body": c.Body, "user": h.userJSON(c.Author), "author_association": association(c.Author), "html_url": fmt.Sprint(page, "#", c.Kind, "-", c.ID),
		"_links": all(object{"href": page}, "self html pull_request"),
	})
	if c.Kind == wire.OnReview {
		if c.State != "PENDING" {
			shape["submitted_at"] = c.created
		}
		return merged(shape, object{"state": c.State, "commit_id": c.Commit})
	}
	counts := merged(all(0, "+1 -1 laugh confused heart hooray eyes rocket"), object{"url": page, "total_count": len(c.reactions)})
	for _, r := range c.reactions {
		counts[r.content] = counts[r.content].(int) + 1
	}
	shape = merged(shape, object{"created_at": c.created, "updated_at": c.updated, "reactions": counts})
	if c.Kind == wire.OnLine {
		return merged(shape, c.placeJSON())
	}
	return shape
}

func (c *Comment) placeJSON() object {
	side := map[bool]string{true: "LEFT", false: "RIGHT"}[c.Old]
	shape := object{
		"path": c.Path, "side": side, "diff_hunk": c.hunk, "subject_type": "line", "pull_request_review_id": c.Review,
		"commit_id": c.pull.head, "original_commit_id": c.Commit, "original_line": max(c.Line, 1), "original_start_line": orNull(c.StartLine),
		"line": max(c.Line, 1), "start_line": orNull(c.StartLine),
	}
	if c.outdated {
		shape["line"], shape["start_line"] = nil, nil
	}
	if c.Line == 0 {
		shape["subject_type"] = "file"
	}
	if c.ReplyTo != 0 {
		shape["in_reply_to_id"] = c.ReplyTo
	}
	return shape
}

// eventJSON is the timeline's entry, or nil once the comment is deleted.
func (c *Comment) eventJSON() object {
	switch {
	case c.gone:
		return nil
	case c.Kind == wire.OnReview:
		return merged(c.json(), object{"event": "reviewed", "state": strings.ToLower(c.State)})
	default:
		return merged(c.json(), object{"event": "commented", "actor": c.pull.repo.hub.userJSON(c.Author)})
	}
}

func (c *Comment) reactionJSON(r reaction) object {
	h := c.pull.repo.hub
	return merged(h.nodeJSON("reaction", r.id), object{"user": h.userJSON(r.login), "content": r.content, "created_at": c.created})
}
