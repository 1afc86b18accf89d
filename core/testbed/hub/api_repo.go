package hub

import (
	"net/http"
	"slices"
	"strings"
)

// GitHub refuses a diff past either of these.
const (
	maxFiles = 300
	maxLines = 20_000
)

func (c *call) getUser() {
	c.ok(merged(c.hub.userJSON(Viewer), all(nil, "bio blog company email hireable location name"),
		all(0, "followers following public_gists public_repos collaborators disk_usage owned_private_repos private_gists total_private_repos"),
		all("2020-01-01T00:00:00Z", "created_at updated_at"), object{"two_factor_authentication": true}))
}

func (c *call) getRepo() {
	r := c.repo()
	shape := r.json()
	if r.parent != nil {
		shape["parent"] = r.parent.json()
	}
	c.ok(shape)
}

func (c *call) commit(name string) string {
	id := c.repo().resolve(name)
	if id == "" {
		refuse(http.StatusNotFound, "Not Found")
	}
	return id
}

func (c *call) getFile() {
	text, err := c.repo().try("", "cat-file", "blob", c.commit(c.URL.Query().Get("ref"))+":"+c.PathValue("path"))
	if err != nil {
		refuse(http.StatusNotFound, "Not Found")
	}
	c.send(http.StatusOK, "application/vnd.github.raw", []byte(text))
}

// sentDiff answers with a diff, if that is what is asked for.
func (c *call) sentDiff(span string) bool {
	if !strings.Contains(c.Header.Get("Accept"), "diff") {
		return false
	}
	text := c.repo().git("", "diff", span)
	if strings.Count("\n"+text, "\ndiff --git ") > maxFiles || strings.Count(text, "\n") > maxLines {
		refuse(http.StatusNotAcceptable, "Sorry, the diff exceeded the maximum number of files (%d) or lines (%d)", maxFiles, maxLines)
	}
	c.send(http.StatusOK, "application/vnd.github.diff", []byte(text))
	return true
}

func (c *call) getCommit() {
	r, id := c.repo(), c.commit(c.PathValue("ref"))
	if !c.sentDiff(id + "^.." + id) {
		c.ok(r.commitJSON(r.log("-1", id)[0]))
	}
}

func (c *call) compare() {
	from, to, _ := strings.Cut(c.PathValue("basehead"), "...")
	r, base, head := c.repo(), c.commit(from), c.commit(to)
	if c.sentDiff(base + "..." + head) {
		return
	}
	fork, ahead := strings.TrimSpace(r.git("", "merge-base", base, head)), r.log(base+".."+head)
	status, behind := "ahead", len(r.log(head+".."+base))
	if behind > 0 {
		status = "diverged"
	}
	c.ok(merged(all(r.Name.URL(), "url html_url permalink_url diff_url patch_url"), all(len(ahead), "ahead_by total_commits"), object{
		"base_commit": r.commitJSON(r.log("-1", base)[0]), "merge_base_commit": r.commitJSON(r.log("-1", fork)[0]),
		"status": status, "behind_by": behind, "commits": each(page(c, ahead), r.commitJSON),
	}))
}

func (c *call) checks(statuses bool) []*check {
	return slices.DeleteFunc(slices.Clone(c.repo().checks), func(k *check) bool { return k.commit != c.PathValue("ref") || k.status != statuses })
}

func (c *call) listRuns() {
	runs := c.checks(false)
	c.ok(object{"total_count": len(runs), "check_runs": each(page(c, runs), c.repo().checkJSON)})
}

func (c *call) listStatuses() {
	r, statuses := c.repo(), c.checks(true)
	state := "success"
	if slices.ContainsFunc(statuses, func(k *check) bool { return k.state == "failure" || k.state == "error" }) {
		state = "failure"
	} else if len(statuses) == 0 || slices.ContainsFunc(statuses, func(k *check) bool { return k.state == "pending" }) {
		state = "pending"
	}
	c.ok(merged(all(r.Name.URL(), "url commit_url"), object{
		"state": state, "sha": c.PathValue("ref"), "total_count": len(statuses), "statuses": each(page(c, statuses), r.checkJSON), "repository": r.json(),
	}))
}
