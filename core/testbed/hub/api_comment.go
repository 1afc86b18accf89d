package hub

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"osmia/core/wire"
)

// posted is what a request says of a comment or a review.
type posted struct {
	Body, Path, Side, Event, Content string
	Line                             int
	StartLine                        int    `json:"start_line"`
	Commit                           string `json:"commit_id"`
	Subject                          string `json:"subject_type"`
	Comments                         []posted
}

func (c *call) posted() (order posted) {
	c.read(&order)
	return order
}

func (p *Pull) drafted(order posted, commit string) *Comment {
	if order.Line == 0 && order.Subject != "file" {
		refuse(http.StatusUnprocessableEntity, "Line could not be resolved")
	}
	place := wire.DiffPlace{Path: order.Path, Line: order.Line, StartLine: order.StartLine, Old: order.Side == "LEFT"}
	return p.placed(&Comment{Author: Viewer, Body: order.Body, Commit: commit, DiffPlace: place})
}

func (c *call) listComments() { c.ok(each(page(c, c.pull().ofKind(c.kind())), (*Comment).json)) }

func (c *call) getComment() { c.ok(c.comment().json()) }

func (c *call) say() {
	c.reply(http.StatusCreated, c.pull().add(&Comment{Kind: wire.OnPull, Author: Viewer, Body: c.posted().Body}).json())
}

func (c *call) remark() {
	p, order := c.pull(), c.posted()
	c.reply(http.StatusCreated, p.alone(p.drafted(order, order.Commit)).json())
}

func (c *call) replyTo() {
	c.reply(http.StatusCreated, c.pull().reply(Viewer, c.id("comment_id"), c.posted().Body).json())
}

func (c *call) review() {
	p, order := c.pull(), c.posted()
	commit := cmp.Or(order.Commit, p.head)
	if p.repo.resolve(commit) == "" {
		refuse(http.StatusUnprocessableEntity, "The commitOID is not part of the pull request")
	}
	var comments []*Comment
	for _, comment := range order.Comments {
		comments = append(comments, p.drafted(comment, commit))
	}
	c.ok(p.review(Viewer, order.Event, order.Body, commit, comments).json())
}

func (c *call) ownComment() *Comment {
	comment := c.comment()
	if comment.Author != Viewer {
		refuse(http.StatusForbidden, "Must have admin rights to Repository.")
	}
	comment.pull.touch()
	return comment
}

func (c *call) editComment() {
	comment := c.ownComment()
	comment.Body, comment.updated = c.posted().Body, now().Add(time.Second)
	c.ok(comment.json())
}

func (c *call) deleteComment() { c.ownComment().gone, c.status = true, http.StatusNoContent }

func (c *call) listReactions() {
	comment := c.comment()
	c.ok(each(page(c, comment.reactions), comment.reactionJSON))
}

func (c *call) react() {
	comment, content := c.comment(), c.posted().Content
	if at := slices.IndexFunc(comment.reactions, func(r reaction) bool { return r.login == Viewer && r.content == content }); at >= 0 {
		c.ok(comment.reactionJSON(comment.reactions[at]))
		return
	}
	added := reaction{id: c.hub.next(), login: Viewer, content: content}
	comment.reactions = append(comment.reactions, added)
	c.reply(http.StatusCreated, comment.reactionJSON(added))
}

func (c *call) unreact() {
	comment := c.comment()
	comment.reactions = slices.DeleteFunc(comment.reactions, func(r reaction) bool { return r.id == c.id("reaction_id") })
	c.status = http.StatusNoContent
}
