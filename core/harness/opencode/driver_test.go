package opencode

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"osmia/core/harness"
	"osmia/core/wire"
)

func working() *driver {
	d := newDriver()
	d.Start(harness.Launch{Folders: []string{"/w"}, Tools: harness.ToolServer{Name: "osmia", Tools: []string{"wait"}}})
	d.Session, d.Servers = "s", []string{"my.db", "osmia"}
	d.join()
	return d
}

func TestCallsInTheGatesTerms(t *testing.T) {
	patch := "*** Begin Patch\n*** Update File: a.go\n*** Move to: ../b.go\n@@\n-x\n+y\n*** Delete File:/etc/c\n*** End Patch"
	for _, test := range []struct {
		name  string
		input object
		want  harness.Call
	}{
		{"bash", object{"command": "ls", "workdir": "../x"}, harness.Call{Kind: wire.ToolShell, Dir: "/x", Subjects: []string{"ls"}}},
		{"write", object{"filePath": "~/a"}, harness.Call{Kind: wire.ToolEdit, Dir: "/w", Subjects: []string{"/w/~/a"}}},
		{"apply_patch", object{"patchText": patch}, harness.Call{Kind: wire.ToolEdit, Dir: "/w", Subjects: []string{"/w/a.go", "/b.go", "/etc/c"}}},
		{"grep", object{"pattern": "x"}, harness.Call{Kind: wire.ToolRead, Dir: "/w", Subjects: []string{"/w"}}},
		{"webfetch", object{"url": "https://Example.com/a"}, harness.Call{Kind: wire.ToolFetch, Dir: "/w", Subjects: []string{"example.com"}}},
		{"my_db_drop", nil, harness.Call{Kind: wire.ToolMCP, Dir: "/w", Subjects: []string{"mcp__my.db__drop"}}},
		{"osmia_wait", nil, harness.Call{Kind: wire.ToolMCP, Dir: "/w", Subjects: []string{"mcp__osmia__wait"}, Harmless: true}},
		{"deploy", nil, harness.Call{Kind: wire.ToolOther, Dir: "/w", Subjects: []string{"deploy"}}},
	} {
		got := working().call(test.name, test.input, "/w")
		got.Name, got.Summary, got.Input = "", "", ""
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}

func TestHowFailuresEnd(t *testing.T) {
	retry := func(status string) string {
		return `{"type":"session.status","at":1000,"properties":{"sessionID":"s","status":{"type":"retry",` + status + `}}}`
	}
	for line, want := range map[string]harness.Ended{
		retry(`"next":3000,"message":"Overloaded"`):                       {Outcome: wire.TurnCompleted},
		retry(`"next":3000,"message":"The usage limit has been reached"`): {Outcome: wire.TurnFailed, Limited: true, Reason: "usage limit"},
		retry(`"next":900000,"message":"Too many requests"`):              {Outcome: wire.TurnFailed, Limited: true, Reset: time.UnixMilli(900000)},
		`{"type":"session.error","properties":{"sessionID":"s","error":{"name":"APIError","data":{"statusCode":401}}}}`: {
			Outcome: wire.TurnFailed, Retire: true, Reason: signIn,
		},
	} {
		d := working()
		d.Read([]byte(line))
		got := d.Read([]byte(`{"type":"session.status","properties":{"sessionID":"s","status":{"type":"idle"}}}`))[0].(harness.Ended)
		if strings.Contains(got.Reason, want.Reason) {
			got.Reason, got.Usage = want.Reason, nil
		}
		if got != want {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}
