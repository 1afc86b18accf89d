package hub

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestEveryRouteIsGitHubs(t *testing.T) {
	for _, route := range routes {
		method, path, _ := strings.Cut(route.pattern, " ")
		if _, _, err := operationOf(&call{Request: &http.Request{Method: method}, route: path}); err != nil {
			t.Error(err)
		}
	}
}

func TestDeparturesAreCaught(t *testing.T) {
	for _, request := range [][2]string{
		{"", `{"event":"REJECT"}`}, {"", `{"verdict":"APPROVE"}`}, {"", `{"comments":[{"body":"no path"}]}`}, {"?draft=1", `{}`},
	} {
		c := &call{Request: httptest.NewRequest(http.MethodPost, "/"+request[0], nil), route: inPull + "/reviews", input: []byte(request[1])}
		if checkRequest(c) == nil {
			t.Errorf("the request %q passed", request)
		}
	}

	p := New(t).Sample()
	for name, spoil := range map[string]func(object){
		"":               func(object) {},
		"a missing part": func(o object) { delete(o["base"].(object)["repo"].(object), "clone_url") },
		"a wrong type":   func(o object) { o["number"] = "1" },
		"a wrong word":   func(o object) { o["state"] = "merged" },
		"a null":         func(o object) { o["title"] = nil },
	} {
		c, answer := &call{Request: &http.Request{Method: http.MethodGet}, route: inPull, header: http.Header{}}, p.json()
		spoil(answer)
		c.ok(answer)
		if err := checkAnswer(c); (err == nil) != (name == "") {
			t.Errorf("an answer with %q: %v", name, err)
		}
	}
}
