package hub

import (
	"fmt"
	"hash/crc32"
	"maps"
	"strconv"
	"strings"

	"osmia/core/wire"
)

// object is JSON in the shape that GitHub's description gives.
type object = map[string]any

const labelColor = "d4a72c"

func merged(parts ...object) object {
	whole := object{}
	for _, part := range parts {
		maps.Copy(whole, part)
	}
	return whole
}

// all gives each of some fields that Osmia does not read the same value.
func all(value any, names string) object {
	fields := object{}
	for name := range strings.FieldsSeq(names) {
		fields[name] = value
	}
	return fields
}

// addresses makes a NAME_url field for each name.
func addresses(base, names string) object {
	fields := object{}
	for name := range strings.FieldsSeq(names) {
		fields[name+"_url"] = base + "/" + name
	}
	return fields
}

func each[T any](items []T, shape func(T) object) []object {
	objects := make([]object, len(items))
	for i, item := range items {
		objects[i] = shape(item)
	}
	return objects
}

// orNull is null for a zero value.
func orNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func node(kind string, id int64) string { return fmt.Sprint(kind, "_", id) }

func (h *Hub) nodeJSON(kind string, id int64) object {
	return object{"id": id, "node_id": node(kind, id), "url": h.url("api/v3/%ss/%d", kind, id)}
}

func (h *Hub) userJSON(login string) object {
	kind := "User"
	if strings.HasSuffix(login, "[bot]") {
		kind = "Bot"
	}
	return merged(h.nodeJSON("user", int64(crc32.ChecksumIEEE([]byte(login)))),
		addresses(h.url("%s", login), "events followers following gists html organizations received_events repos starred subscriptions"),
		object{"login": login, "type": kind, "site_admin": false, "gravatar_id": "", "avatar_url": h.url("avatars/%s", login)})
}

func (r *Repo) json() object {
	h := r.hub
	return merged(h.nodeJSON("repository", r.id),
		addresses(r.Name.URL(), `archive assignees blobs branches collaborators comments commits compare contents contributors deployments downloads
			events forks git git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages merges milestones
			notifications pulls releases ssh stargazers statuses subscribers subscription svn tags teams trees`),
		all(false, "has_downloads has_issues has_projects has_wiki has_pages has_discussions archived disabled"),
		all(true, "private allow_merge_commit allow_squash_merge allow_rebase_merge"),
		all(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count network_count subscribers_count"),
		all(nil, "description homepage language mirror_url license"), all("2020-01-01T00:00:00Z", "created_at updated_at pushed_at"),
		object{
			"name": r.Name.Name, "full_name": r.Name.String(), "owner": h.userJSON(r.Name.Owner), "fork": r.parent != nil, "default_branch": Trunk,
			"html_url": r.Name.URL(), "clone_url": r.Name.URL() + ".git", "permissions": all(true, "admin push pull"),
		})
}

// association makes an outsider of any login that begins with that word.
func association(login string) string {
	if strings.HasPrefix(login, "outsider") {
		return "NONE"
	}
	return "COLLABORATOR"
}

// issueJSON is what a pull request has in common with its entry in a search.
func (p *Pull) issueJSON() object {
	h, state, closed := p.repo.hub, "open", any(nil)
	if p.state != wire.PullOpen {
		state, closed = "closed", p.updated
	}
	labels := each(p.labels, func(name string) object {
		return merged(h.nodeJSON("label", 1), all(nil, "archived_at archived_by"), object{"name": name, "color": labelColor, "description": "", "default": false})
	})
	return merged(h.nodeJSON("pull", p.serial), addresses(p.ID.URL(), "comments events labels repository"), all(nil, "assignee milestone"), object{
		"number": p.ID.Number, "html_url": p.ID.URL(), "title": p.title, "state": state, "draft": p.draft, "locked": false, "labels": labels,
		"user": h.userJSON(p.author), "author_association": association(p.author), "comments": len(p.ofKind(wire.OnPull)),
		"created_at": p.created, "updated_at": p.updated, "closed_at": closed,
	})
}

func (p *Pull) mergedAt() any {
	if p.state == wire.PullMerged {
		return p.updated
	}
	return nil
}

func (p *Pull) foundJSON() object {
	return merged(p.issueJSON(), object{"score": 1, "pull_request": merged(all(p.ID.URL(), "url html_url diff_url patch_url"), object{"merged_at": p.mergedAt()})})
}

// listedJSON lacks the counts, as GitHub's lists do.
func (p *Pull) listedJSON() object {
	return merged(p.issueJSON(), addresses(p.ID.URL(), "commits diff issue patch review_comment review_comments statuses"), all(nil, "merge_commit_sha auto_merge"), object{
		"body": orNull(p.body), "head": p.source.branchJSON(p.branch, p.head), "base": p.repo.branchJSON(p.baseBranch, p.base),
		"merged_at": p.mergedAt(), "requested_reviewers": each(p.reviewers, p.repo.hub.userJSON),
		"_links": all(object{"href": p.ID.URL()}, "comments commits statuses html issue review_comments review_comment self"),
	})
}

func (p *Pull) json() object {
	mergeable := "clean"
	if p.conflicts {
		mergeable = "dirty"
	} else if p.draft {
		mergeable = "draft"
	}
	return merged(p.listedJSON(), object{
		"merged": p.state == wire.PullMerged, "merged_by": nil, "mergeable": !p.conflicts, "mergeable_state": mergeable, "maintainer_can_modify": false,
		"additions": p.added, "deletions": p.removed, "changed_files": p.files, "commits": len(p.commits), "review_comments": len(p.ofKind(wire.OnLine)),
	})
}

func (r *Repo) branchJSON(branch, commit string) object {
	shape := object{"label": r.Name.Owner + ":" + branch, "ref": branch, "sha": commit, "user": r.hub.userJSON(r.Name.Owner), "repo": nil}
	if !r.hidden {
		shape["repo"] = r.json()
	}
	return shape
}

func (r *Repo) gitCommitJSON(c commit) object {
	address := r.Name.URL() + "/commit/" + c.id
	parents := each(strings.Fields(c.parents), func(id string) object { return merged(all(address, "url html_url"), object{"sha": id}) })
	return merged(all(object{"name": c.author, "email": "test@example.com", "date": c.time}, "author committer"), all(address, "url html_url comments_url"), object{
		"sha": c.id, "node_id": "commit_" + c.id, "message": c.message, "tree": object{"sha": c.tree, "url": address}, "parents": parents, "comment_count": 0,
	})
}

func (r *Repo) commitJSON(c commit) object {
	return merged(r.gitCommitJSON(c), all(nil, "author committer"), object{"commit": r.gitCommitJSON(c)})
}

func (r *Repo) committedJSON(c commit) object {
	unsigned := merged(all(nil, "signature payload verified_at"), object{"verified": false, "reason": "unsigned"})
	return merged(r.gitCommitJSON(c), object{"event": "committed", "verification": unsigned})
}

func (r *Repo) checkJSON(c *check) object {
	address := fmt.Sprint(r.Name.URL(), "/runs/", c.id)
	if c.status {
		return merged(r.hub.nodeJSON("status", c.id), all(c.time, "created_at updated_at"),
			object{"context": c.name, "state": c.state, "description": c.summary, "target_url": address, "avatar_url": nil})
	}
	status, ended := "in_progress", any(nil)
	if c.state != "" {
		status, ended = "completed", c.time
	}
	return merged(r.hub.nodeJSON("check", c.id), all(address, "html_url details_url"), all(nil, "external_id check_suite app"), object{
		"name": c.name, "head_sha": c.commit, "status": status, "conclusion": orNull(c.state), "started_at": c.time, "completed_at": ended, "pull_requests": []object{},
		"output": object{"title": nil, "summary": c.summary, "text": nil, "annotations_count": 0, "annotations_url": address},
	})
}
