package hub

import (
	"regexp"
	"slices"
	"strconv"

	"osmia/core/wire"
)

var firstField = regexp.MustCompile(`\{\s*(\w+)`)

type variables struct {
	Owner, Name, After, ID string
	Number                 int
}

// graphQL goes by a query's first field, and answers with the fields that Osmia asks for.
func (c *call) graphQL() {
	var request struct {
		Query     string
		Variables variables
	}
	c.read(&request)
	field := append(firstField.FindStringSubmatch(request.Query), "", "")[1]
	var answer object
	switch field {
	case "viewer":
		answer = object{"login": Viewer}
	case "repository":
		answer = c.hub.threads(request.Variables)
	default:
		answer = c.hub.mutate(field, request.Variables.ID)
	}
	if answer == nil {
		c.failGraphQL("NOT_FOUND", "Could not resolve to a node")
		return
	}
	c.ok(object{"data": object{field: answer}})
}

func (c *call) failGraphQL(kind, message string) {
	c.ok(object{"errors": []object{{"type": kind, "message": message}}})
}

func (h *Hub) threads(v variables) object {
	r := h.repo(v.Owner + "/" + v.Name)
	if r == nil || v.Number < 1 || v.Number > len(r.pulls) {
		return nil
	}
	roots := slices.DeleteFunc(r.pulls[v.Number-1].ofKind(wire.OnLine), func(c *Comment) bool { return c.ReplyTo != 0 })
	start := min(int(number(v.After)), len(roots))
	end := min(start+100, len(roots))
	nodes := each(roots[start:end], func(c *Comment) object {
		return object{"id": node("thread", c.ID), "isResolved": c.Resolved, "comments": object{"nodes": []object{{"fullDatabaseId": strconv.FormatInt(c.ID, 10)}}}}
	})
	return object{"pullRequest": object{"reviewThreads": object{"nodes": nodes, "pageInfo": object{"hasNextPage": end < len(roots), "endCursor": strconv.Itoa(end)}}}}
}

func (h *Hub) mutate(field, id string) object {
	events := map[string]string{"convertPullRequestToDraft": "convert_to_draft", "markPullRequestReadyForReview": "ready_for_review"}
	for _, r := range h.repos {
		for _, p := range r.pulls {
			thread := first(p.comments, func(c *Comment) bool { return node("thread", c.ID) == id })
			switch {
			case thread != nil && (field == "resolveReviewThread" || field == "unresolveReviewThread"):
				thread.Resolved = field == "resolveReviewThread"
			case node("pull", p.serial) == id && events[field] != "":
				p.draft = events[field] == "convert_to_draft"
				p.happen(events[field], nil)
			default:
				continue
			}
			return object{"clientMutationId": nil}
		}
	}
	return nil
}
