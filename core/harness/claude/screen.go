package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

// screen is what the driver knows of the TUI.
type screen struct {
	Show    harness.Show
	Session string
	// Command is the slash command just entered, until it is clear whether it begins a turn.
	Command string
	// Shell is the key of a command that the owner runs with "!".
	Shell string
	// Switch is the key of the latest call to enter or leave plan mode, and Mode what it leads to.
	Switch, Mode string
	// Answered is set while the turn could be over as it stands.
	Answered bool
	// Waiting is set while a dialog is open, and Needed if that has been reported.
	Waiting, Needed bool
	// Usage is the turn's, but for Latest, whose message is written once for each block.
	Usage    wire.Usage
	Latest   usage
	LatestID string
}

func hookSocket(launch harness.Launch) string { return filepath.Join(launch.Scratch, "hook.sock") }

func show(launch harness.Launch) harness.Show {
	// Status 2 is the only one that blocks a call, so even a missing binary has to end in it.
	run := quote(launch.Osmia) + " bridge " + name + " hook " + quote(hookSocket(launch))
	hook := func(command string, more object) []object {
		more["type"], more["command"], more["timeout"] = "command", command, hookSeconds
		return []object{{"hooks": []object{more}}}
	}
	settings := object{"disableAllHooks": false, "fastMode": launch.Fast, "hooks": object{
		beforeCall: hook(run+" || exit 2", object{"onFailure": "block"}),
		beforeAsk:  hook(run, object{}), beforePrompt: hook(run, object{}), sessionStart: hook(run, object{}),
	}}
	if confines(launch.Mode) {
		settings["sandbox"] = sandbox(launch.Mode)
	}
	args := append(sessionCommand(launch), "--settings="+encode(settings), "--permission-mode="+permissionMode(launch.Plan))
	if launch.Effort != "" {
		args = append(args, "--effort="+launch.Effort)
	}
	return harness.Show{Command: args, Env: environment(launch)}
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func (d *driver) Leave() events {
	if d.Screen == nil {
		return nil
	}
	return tell(object{"subtype": "leave"})
}

func (d *driver) fromBridge(m *message) (out events) {
	s := d.Screen
	if s == nil {
		return nil
	}
	switch m.Subtype {
	case reportReady:
		if s.Session = m.Session; s.Session != "" {
			out = events{harness.Session{ID: s.Session}}
		}
		s.Show.Command = append(s.Show.Command, resume(s.Session, "")...)
		return append(out, harness.Ready{}, s.Show)
	case reportLost:
		return events{harness.SessionLost{}}
	case reportStatus:
		s.Waiting = m.Status == "waiting"
	case reportIdle:
		out = d.settle()
	case reportEntry:
		if m.Entry != nil {
			before := len(d.Detached)
			if out = d.entry(m.Entry, m.Parent); len(d.Detached) != before {
				out = append(out, harness.Background{Tasks: len(d.Detached)})
			}
		}
	}
	// A dialog between turns is one that the owner opened.
	if needed := s.Waiting && (d.Working || len(d.Detached) > 0); needed != s.Needed {
		s.Needed = needed
		out = append(out, harness.Attention{Needed: needed})
	}
	return out
}

// settle ends a turn whose end the transcript does not mark, as after Esc before the first word.
func (d *driver) settle() events {
	if d.Screen.Answered {
		return d.finish(harness.Ended{Outcome: wire.TurnCompleted})
	}
	return d.finish(harness.Ended{Outcome: wire.TurnStopped})
}

func (d *driver) finish(end harness.Ended) events {
	if !d.Working {
		return nil
	}
	s := d.Screen
	s.count(said{})
	end.Usage, s.Usage, s.Answered = new(s.Usage), wire.Usage{}, false
	if d.Context.Used == 0 {
		return d.end(end)
	}
	return append(events{harness.Filled{Context: d.Context}}, d.end(end)...)
}

// count adds each message's tokens once.
func (s *screen) count(message said) {
	if message.ID != s.LatestID {
		s.Usage.Input += s.Latest.sent()
		s.Usage.Cached += s.Latest.CacheRead
		s.Usage.Output += s.Latest.Output
	}
	s.Latest, s.LatestID = message.Usage, message.ID
}

// begin starts a turn, for a prompt of the owner's if there is one.
func (d *driver) begin(prompt string) events {
	s := d.Screen
	prompt, s.Command = cmp.Or(prompt, s.Command), ""
	d.Working, s.Answered = true, false
	if prompt == "" {
		return events{harness.Began{}}
	}
	return events{harness.Typed{Text: prompt}}
}
