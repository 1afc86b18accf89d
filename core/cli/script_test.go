package cli_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"osmia/core/testbed"
)

type profileKey struct{}

// TestScripts runs each file of testdata/script against the real binary, in a profile of its own.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/script",
		Setup: setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"osmia":    osmia(0),
			"fails":    osmia(1),
			"misused":  osmia(2),
			"field":    field,
			"keep":     keep,
			"crash":    crash,
			"received": received,
			"occupy":   occupy,
			"hub":      onHub,
		},
	})
}

func setUp(env *testscript.Env) error {
	profile, err := testbed.NewProfile()
	if err != nil {
		return err
	}
	env.Defer(func() {
		if err := profile.Close(); err != nil {
			env.T().Fatal(err)
		}
	})
	env.Values[profileKey{}] = profile
	env.Vars = append(env.Vars, profile.Env...)
	env.Setenv("PATH", filepath.Dir(profile.Binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
	return nil
}

func profileOf(ts *testscript.TestScript) *testbed.Profile {
	return ts.Value(profileKey{}).(*testbed.Profile)
}

// osmia runs the command and demands an exit status. Any but 0 must come with a last line that says why.
func osmia(want int) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		got := 0
		err := ts.Exec("osmia", args...)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			got, err = exit.ExitCode(), nil
		}
		ts.Check(err)
		if got != want {
			ts.Fatalf("the exit status is %d, want %d", got, want)
		}
		lines := strings.Split(strings.TrimSuffix(ts.ReadFile("stderr"), "\n"), "\n")
		if want != 0 && !strings.HasPrefix(lines[len(lines)-1], "osmia: ") {
			ts.Fatalf("standard error does not end with the reason")
		}
	}
}

// field PATH WANT checks a value in the JSON on standard output.
func field(ts *testscript.TestScript, negated bool, args []string) {
	if got := lookUp(ts, args[0]); (got == args[1]) == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

// keep NAME PATH puts such a value in a variable.
func keep(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], lookUp(ts, args[1])) }

// lookUp follows a path such as 0.tool.name. A # is the length of an array.
func lookUp(ts *testscript.TestScript, path string) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(ts.ReadFile("stdout")))
	decoder.UseNumber()
	ts.Check(decoder.Decode(&value))
	if decoder.More() {
		ts.Fatalf("standard output holds more than one JSON value")
	}
	for step := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		array, isArray := value.([]any)
		index, err := strconv.Atoi(step)
		member, found := object[step]
		switch {
		case found:
			value = member
		case isArray && step == "#":
			value = len(array)
		case err == nil && index < len(array):
			value = array[index]
		default:
			ts.Fatalf("%s has no %s", path, step)
		}
	}
	return fmt.Sprint(value)
}

// crash kills the daemon.
func crash(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(profileOf(ts).KillDaemon(context.Background()))
}

// received prints the prompts that reached demo agents, each cut to 100 characters.
func received(ts *testscript.TestScript, _ bool, _ []string) {
	prompts, err := profileOf(ts).Received()
	ts.Check(err)
	_, _ = fmt.Fprintf(ts.Stdout(), "%.100q\n", prompts)
}

// occupy NAME listens on a free port until the script ends, and puts its number in a variable.
func occupy(ts *testscript.TestScript, _ bool, args []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Defer(func() { _ = listener.Close() })
	ts.Setenv(args[0], strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
}
