//go:build linux

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"osmia/core/platform"
	"osmia/core/testbed"
)

// busConfig names no services, so the bus never starts one of the machine's.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>unix:dir=%s</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`

// desktop is a bed with an X server and a D-Bus session of its own.
type desktop struct {
	*testbed.Bed
	t      *testing.T
	bus    *dbus.Conn
	popups *popups
}

func newDesktop(t *testing.T) *desktop {
	t.Helper()
	if os.Getenv(testbed.EnvBinary) == "" {
		t.Skip("this needs the built window and tray; run scripts/test.sh")
	}
	dir := t.TempDir()
	config := filepath.Join(dir, "bus.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, busConfig, os.TempDir()), 0o600); err != nil {
		t.Fatal(err)
	}
	display := serveDesktop(t, "Xvfb", "-displayfd", "1", "-screen", "0", "1280x860x24", "-nolisten", "tcp", "-noreset")
	address := serveDesktop(t, "dbus-daemon", "--config-file", config, "--nofork", "--print-address")

	d := &desktop{Bed: testbed.New(t), t: t}
	d.must(d.Setenv("DISPLAY=:"+display, "DBUS_SESSION_BUS_ADDRESS="+address, "AT_SPI_BUS_ADDRESS="+address,
		"XDG_RUNTIME_DIR="+dir, "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local"))
	var err error
	d.bus, err = dbus.Connect(address)
	d.must(err)
	d.popups = servePopups(d)

	registry := d.command("/usr/libexec/at-spi2-registryd")
	d.must(registry.Start())
	t.Cleanup(func() {
		if t.Failed() {
			d.report()
		}
		if err := d.command(d.program(platform.Window), "--quit").Run(); err != nil {
			t.Errorf("ending the window and the tray: %v", err)
		}
		_ = registry.Process.Kill()
		_ = registry.Wait()
		_ = d.bus.Close()
	})
	d.Await("the accessibility registry", func() bool { return slices.Contains(d.busNames(), registryName) })
	return d
}

// serveDesktop runs a server for the length of the test. It returns the line that the server prints once it is ready.
func serveDesktop(t *testing.T, name string, args ...string) string {
	t.Helper()
	server := exec.Command(name, args...)
	server.Env = []string{"PATH=/usr/bin:/bin"}
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatalf("%v; scripts/test.sh installs %s", err, name)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("%s did not start: %v", name, err)
	}
	return strings.TrimSpace(line)
}

func (d *desktop) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desktop) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Env = d.Env
	return command
}

func (d *desktop) program(program platform.Program) string {
	return filepath.Join(filepath.Dir(os.Getenv(testbed.EnvBinary)), string(program))
}

// pids lists the profile's processes that run a program.
func (d *desktop) pids(program platform.Program) []int {
	var pids []int
	for _, process := range d.Processes() {
		if len(process.Args) > 0 && filepath.Base(process.Args[0]) == string(program) {
			pids = append(pids, process.PID)
		}
	}
	return pids
}

func (d *desktop) awaitExit(programs ...platform.Program) {
	d.t.Helper()
	for _, program := range programs {
		d.Await(string(program)+" to end", func() bool { return len(d.pids(program)) == 0 })
	}
}

func (d *desktop) busNames() []string {
	var names []string
	d.must(d.bus.BusObject().Call("org.freedesktop.DBus.ListNames", 0).Store(&names))
	return names
}

func (d *desktop) xdotool(args ...string) {
	d.t.Helper()
	if output, err := d.command("xdotool", args...).CombinedOutput(); err != nil {
		d.t.Fatalf("xdotool %q: %v: %s", args, err, output)
	}
}

func (d *desktop) press(keys ...string) {
	d.t.Helper()
	d.xdotool(append([]string{"key"}, keys...)...)
}

func (d *desktop) typeText(text string) {
	d.t.Helper()
	d.xdotool("type", "--", text)
}

// windows lists the visible windows with this title.
func (d *desktop) windows(title string) []string {
	// xdotool fails when it finds none.
	output, _ := d.command("xdotool", "search", "--onlyvisible", "--name", "^"+title+"$").Output()
	return strings.Fields(string(output))
}

// focus does a window manager's job: it waits for a window and gives it the keyboard.
func (d *desktop) focus(title string) {
	d.t.Helper()
	d.Await("a window named "+strconv.Quote(title), func() bool {
		found := d.windows(title)
		return len(found) == 1 && d.command("xdotool", "windowfocus", "--sync", found[0]).Run() == nil
	})
}

func (d *desktop) report() {
	for _, program := range []platform.Program{platform.Window, platform.Tray} {
		log, _ := os.ReadFile(d.Home.State(string(program) + ".log"))
		d.t.Logf("the log of %s:\n%s", program, log)
	}
	var screen strings.Builder
	for element := range d.elements() {
		if text := element.name + " " + element.text; text != " " {
			fmt.Fprintf(&screen, "role %d: %q\n", element.role, text)
		}
	}
	d.t.Logf("the screen:\n%s\nthe tray: %v", &screen, d.trayMenu())
}
