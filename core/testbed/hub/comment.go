package hub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"osmia/core/wire"
)

// Comment is a comment of any kind, or a review. Its Body has any hidden marker in it.
type Comment struct {
	ID           int64
	Kind         wire.CommentKind
	Author, Body string
	// State is a review's: COMMENTED, APPROVED, CHANGES_REQUESTED or PENDING.
	State  string
	Commit string
	wire.DiffPlace
	// Review and ReplyTo are the ids of the review and of the first comment that one on the diff belongs to.
	Review, ReplyTo int64
	Resolved        bool

	pull             *Pull
	hunk             string
	outdated, gone   bool
	created, updated time.Time
	reactions        []reaction
}

type reaction struct {
	id             int64
	login, content string
}

// Comments lists what has been posted of one kind, the oldest first.
func (p *Pull) Comments(kind wire.CommentKind) (comments []Comment) {
	defer p.repo.hub.enter()()
	for _, c := range p.ofKind(kind) {
		comments = append(comments, *c)
	}
	return comments
}

// Reviews lists the reviews, but for the empty ones that GitHub makes for lone comments on the diff.
func (p *Pull) Reviews() []Comment {
	return slices.DeleteFunc(p.Comments(wire.OnReview), func(c Comment) bool { return c.Body == "" && c.State == "COMMENTED" })
}

// Say adds to the conversation, and returns the comment's id.
func (p *Pull) Say(author, body string) int64 {
	defer p.repo.hub.enter()()
	return p.add(&Comment{Kind: wire.OnPull, Author: author, Body: body}).ID
}

// Remark begins a thread on a line of the new side, and returns its id.
func (p *Pull) Remark(author, path string, line int, body string) int64 {
	defer p.repo.hub.enter()()
	return p.alone(p.placed(&Comment{Author: author, Body: body, Commit: p.head, DiffPlace: wire.DiffPlace{Path: path, Line: line}})).ID
}

// Reply adds to a thread, and returns the comment's id.
func (p *Pull) Reply(author string, thread int64, body string) int64 {
	defer p.repo.hub.enter()()
	return p.reply(author, thread, body).ID
}

// Resolve resolves a thread.
func (p *Pull) Resolve(thread int64) {
	defer p.repo.hub.enter()()
	p.comment(wire.OnLine, thread).Resolved = true
}

// Review posts a review. The event is COMMENT, APPROVE, REQUEST_CHANGES, or empty to leave it pending.
func (p *Pull) Review(author, event, body string) int64 {
	defer p.repo.hub.enter()()
	return p.review(author, event, body, p.head, nil).ID
}

func (p *Pull) ofKind(kind wire.CommentKind) []*Comment {
	return slices.DeleteFunc(slices.Clone(p.comments), func(c *Comment) bool { return c.Kind != kind || c.gone })
}

func (p *Pull) comment(kind wire.CommentKind, id int64) *Comment {
	return found(first(p.ofKind(kind), func(c *Comment) bool { return c.ID == id }))
}

func (p *Pull) add(c *Comment) *Comment {
	if utf8.RuneCountInString(c.Body) > 65536 || c.Kind != wire.OnReview && strings.TrimSpace(c.Body) == "" {
		refuse(http.StatusUnprocessableEntity, "Body cannot be blank, or longer than 65536 characters")
	}
	c.ID, c.pull, c.created, c.updated = p.repo.hub.next(), p, now(), now()
	p.comments = append(p.comments, c)
	if c.Kind != wire.OnLine {
		p.timeline = append(p.timeline, c.eventJSON)
	}
	p.touch()
	return c
}

func (p *Pull) review(author, event, body, commit string, comments []*Comment) *Comment {
	const invalid = http.StatusUnprocessableEntity
	switch {
	case slices.ContainsFunc(p.comments, func(c *Comment) bool { return c.State == "PENDING" && c.Author == author }):
		refuse(invalid, "User can only have one pending review per pull request")
	case author == p.author && event == "APPROVE":
		refuse(invalid, "Can not approve your own pull request")
	case author == p.author && event == "REQUEST_CHANGES":
		refuse(invalid, "Can not request changes on your own pull request")
	case body == "" && len(comments) == 0 && event != "APPROVE" && event != "":
		refuse(invalid, "A review needs a body or a comment")
	}
	states := map[string]string{"": "PENDING", "COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}
	review := p.add(&Comment{Kind: wire.OnReview, Author: author, Body: body, State: states[event], Commit: commit})
	for _, c := range comments {
		c.Kind, c.Review = wire.OnLine, review.ID
		p.add(c)
	}
	if event != "" {
		p.reviewers = slices.DeleteFunc(p.reviewers, func(login string) bool { return login == author })
	}
	return review
}

// alone posts a comment on the diff in a review of its own, as GitHub does.
func (p *Pull) alone(c *Comment) *Comment {
	p.review(c.Author, "COMMENT", "", c.Commit, []*Comment{c})
	return c
}

func (p *Pull) reply(author string, thread int64, body string) *Comment {
	to := p.comment(wire.OnLine, thread)
	return p.alone(&Comment{Author: author, Body: body, ReplyTo: cmp.Or(to.ReplyTo, to.ID), Commit: to.Commit, DiffPlace: to.DiffPlace, hunk: to.hunk, outdated: to.outdated})
}

// placed refuses a comment whose lines are not within one hunk of the diff at its commit.
func (p *Pull) placed(c *Comment) *Comment {
	const invalid = http.StatusUnprocessableEntity
	r := p.repo
	if r.resolve(c.Commit) == "" {
		refuse(invalid, "The commitOID is not part of the pull request")
	}
	span, paths := p.base+"..."+c.Commit, []string{c.Path}
	// A renamed file's hunks are against its old name.
	renames := strings.Split(r.git("", "diff", "--name-status", "-z", "--diff-filter=R", span), "\x00")
	if at := slices.Index(renames, c.Path); at > 0 && at%3 == 2 {
		paths = append(paths, renames[at-1])
	}
	patch := r.git("", append([]string{"--literal-pathspecs", "diff", span, "--"}, paths...)...)
	if patch == "" {
		refuse(invalid, "Path could not be resolved")
	}
	if c.Line == 0 {
		return c
	}
	var start int
	if c.hunk, start = hunkTo(patch, c.Line, c.Old); c.hunk == "" {
		refuse(invalid, "Line could not be resolved")
	}
	if c.StartLine != 0 && (c.StartLine < start || c.StartLine >= c.Line) {
		refuse(invalid, "Start line must precede the end line, and be part of the same hunk as the line")
	}
	c.outdated = !c.Old && c.Commit != p.head && r.line(c.Commit, c.Path, c.Line) != r.line(p.head, c.Path, c.Line)
	return c
}

// hunkTo is the hunk that has a line, down to that line, and the number that it starts at.
func hunkTo(patch string, wanted int, old bool) (hunk string, start int) {
	side, sign := 2, byte('+')
	if old {
		side, sign = 1, '-'
	}
	var text strings.Builder
	at := -1
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "@@ ") {
			_, _ = fmt.Sscanf(strings.Fields(line)[side][1:], "%d", &start)
			at = start
			text.Reset()
		}
		text.WriteString(line)
		if at >= 0 && (line[0] == ' ' || line[0] == sign) {
			if at == wanted {
				return strings.TrimSuffix(text.String(), "\n"), start
			}
			at++
		}
	}
	return "", 0
}
