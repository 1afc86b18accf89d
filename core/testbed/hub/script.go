package hub

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"osmia/core/wire"
)

// Do is the hub for tests that are not in Go. It takes one of these, and returns something that can be JSON:
//
//	sample                            the pull request's address
//	repo REPO [PATH TEXT]...          makes owner/name
//	fork REPO OWNER · delete REPO · clone REPO DIR
//	commit REPO BRANCH [PATH TEXT]... the commit's id
//	open REPO AUTHOR BRANCH TITLE     the pull request's address
//	push PULL [PATH TEXT]...          the commit's id; a PULL is like acme/shop#1
//	say PULL AUTHOR TEXT · remark PULL AUTHOR PATH LINE TEXT    the comment's id
//	check PULL NAME CONCLUSION · request PULL LOGIN · close PULL · merge PULL
//	reviews PULL · comments PULL KIND
//	limit MATCH SECONDS · lose MATCH · fail MATCH STATUS · charged
func (h *Hub) Do(words ...string) (result any, err error) {
	defer func() {
		// That covers too few words.
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("hub %s: %v", strings.Join(words, " "), thrown)
		}
	}()
	switch verb, args := words[0], words[1:]; verb {
	case "sample":
		return h.Sample().ID.URL(), nil
	case "charged":
		return append([]Request{}, h.Charged()...), nil
	case "repo":
		h.Repo(args[0], args[1:]...)
	case "limit":
		h.Limit(args[0], time.Duration(number(args[1]))*time.Second)
	case "lose":
		h.Lose(args[0])
	case "fail":
		h.Fail(args[0], int(number(args[1])))
	default:
		name, index, isPull := strings.Cut(args[0], "#")
		if isPull {
			wanted := func(p *Pull) bool { return int64(p.ID.Number) == number(index) }
			return found(first(h.named(name).Pulls(), wanted)).do(verb, args[1:]), nil
		}
		return h.named(name).do(verb, args[1:]), nil
	}
	return nil, nil
}

func (h *Hub) named(name string) *Repo {
	defer h.enter()()
	return found(h.repo(name))
}

func (r *Repo) do(verb string, args []string) any {
	switch verb {
	case "commit":
		return r.Commit(args[0], args[1:]...)
	case "open":
		return r.Open(args[0], args[1], args[2], "").ID.URL()
	case "fork":
		r.Fork(args[0])
	case "delete":
		r.Delete()
	case "clone":
		r.Clone(args[0])
	default:
		refuse(http.StatusBadRequest, "a repository cannot do that")
	}
	return nil
}

func (p *Pull) do(verb string, args []string) any {
	switch verb {
	case "push":
		return p.Push(args...)
	case "say":
		return p.Say(args[0], args[1])
	case "remark":
		return p.Remark(args[0], args[1], int(number(args[2])), args[3])
	case "reviews":
		return append([]Comment{}, p.Reviews()...)
	case "comments":
		return append([]Comment{}, p.Comments(wire.CommentKind(args[0]))...)
	case "check":
		p.Check(args[0], args[1], "")
	case "request":
		p.Request(args[0])
	case "close":
		p.Close()
	case "merge":
		p.Merge()
	default:
		refuse(http.StatusBadRequest, "a pull request cannot do that")
	}
	return nil
}
