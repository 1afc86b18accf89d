package holder

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"osmia/core/platform"
)

// The test binary stands in for osmia, as a holder and as an idle daemon.
func TestMain(m *testing.M) {
	switch os.Args[min(1, len(os.Args)-1)] {
	case "holder":
		os.Exit(Main(os.Args[2:]))
	case "daemon":
		time.Sleep(time.Hour)
	}
	os.Exit(m.Run())
}

// script is a shell script under a holder. Its working folder is work.
type script struct {
	t         *testing.T
	dir, work string
}

func run(t *testing.T, source string, terminal *Size) script {
	t.Helper()
	s := script{t: t, dir: filepath.Join(t.TempDir(), "holder"), work: t.TempDir()}
	spec := Spec{Command: []string{"/bin/bash", "-c", source}, Dir: s.work, Terminal: terminal,
		Env: []string{"PATH=/usr/bin:/bin", "TERM=xterm-256color", "SECRET=made-up-secret", "SELF=" + self(t)}}
	check(t, Start(t.Context(), self(t), s.dir, spec))
	t.Cleanup(func() {
		if terminal != nil {
			check(t, HangUp(s.dir))
		}
		check(t, Reap(s.dir))
	})
	return s
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	check(t, err)
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually is for files and other people's processes, which give no event.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// file waits for the script to write a whole line to a file.
func (s script) file(name string) string {
	s.t.Helper()
	var data []byte
	eventually(s.t, name, func() bool {
		data, _ = os.ReadFile(filepath.Join(s.work, name))
		return strings.HasSuffix(string(data), "\n")
	})
	return strings.TrimSpace(string(data))
}

// process waits for the script to write a pid to a file.
func (s script) process(name string) platform.Process {
	s.t.Helper()
	pid, err := strconv.Atoi(s.file(name))
	check(s.t, err)
	process, _, ok := platform.Inspect(pid)
	if !ok {
		s.t.Fatalf("%s has ended", name)
	}
	s.t.Cleanup(func() { process.Signal(syscall.SIGKILL) })
	return process
}

func (s script) origin() (began origin) {
	s.t.Helper()
	check(s.t, readJSON(s.dir, originFile, &began))
	return began
}

func (s script) killHolder() { kill([]platform.Process{s.origin().Holder}) }

func (s script) attach(from int64) *Link {
	s.t.Helper()
	link, err := Attach(s.t.Context(), s.dir, from)
	check(s.t, err)
	s.t.Cleanup(func() { _ = link.Close() })
	return link
}

// numbers is what `seq` prints, with that line ending.
func numbers(count int, ending string) string {
	var all strings.Builder
	for n := range count {
		all.WriteString(strconv.Itoa(n+1) + ending)
	}
	return all.String()
}
