// Package screen makes a harness of any terminal program. The program runs in a terminal
// of Osmia's, and a bridge beside it pastes the prompts and reads the state from its screen.
package screen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"osmia/core/harness"
	"osmia/core/wire"
)

// BridgeName is what follows `osmia bridge`, whatever the owner named the harness.
const BridgeName = "screen"

const usualQuiet = 2 * time.Second

type events = []harness.Event

// Harness describes the program that command runs. Its turn is over once its screen
// has been still for quiet, which has a default.
func Harness(name, label string, command []string, quiet time.Duration) harness.Harness {
	return harness.Harness{
		HarnessKind: wire.HarnessKind{Name: name, Label: label, Sight: wire.SeesNone, OnScreen: true},
		Program:     command[0],
		Command: func(launch harness.Launch) (argv, env []string) {
			return []string{launch.Osmia, "bridge", BridgeName, launch.Screen, cmp.Or(quiet, usualQuiet).String()}, nil
		},
		NewDriver: func() harness.Driver { return &driver{label: label, args: command[1:]} },
	}
}

// order is a line for the bridge.
type order struct {
	Prompt    string `json:",omitempty"`
	Interrupt bool   `json:",omitempty"`
}

// sighting is a line from the bridge.
type sighting struct {
	Saw  sight
	Text string `json:",omitempty"`
	// Status is how the program exited.
	Status int `json:",omitempty"`
	// Limit is the length that a prompt was over.
	Limit int `json:",omitempty"`
}

type sight string

const (
	sawReady    sight = "ready"
	sawEcho     sight = "echo"
	sawNoPaste  sight = "no-paste"
	sawTooLong  sight = "too-long"
	sawMore     sight = "more"
	sawQuestion sight = "question"
	sawAnswer   sight = "answer"
	sawRest     sight = "rest"
	// sawAside is text that no prompt of Osmia's caused.
	sawAside  sight = "aside"
	sawExit   sight = "exit"
	sawClosed sight = "closed"
)

const replyKey = "screen"

type driver struct {
	label string
	args  []string

	Ready, Working, Echoed, Stopping bool
}

func (d *driver) Start(launch harness.Launch) events {
	return events{harness.Show{Command: append([]string{launch.Program}, d.args...)}}
}

func (d *driver) Prompt(in harness.Input) events {
	d.Working, d.Echoed, d.Stopping = true, false, false
	return events{harness.WriteJSON(order{Prompt: in.Text})}
}

func (d *driver) Interrupt() events {
	d.Stopping = true
	return events{harness.WriteJSON(order{Interrupt: true})}
}

// Answer has nothing to answer: the program asks in its terminal.
func (d *driver) Answer(string, harness.Decision) events { return nil }

// Leave only gives the bridge time, since it sees the end for itself.
func (d *driver) Leave() events { return nil }

func (d *driver) Read(line []byte) events {
	var s sighting
	if json.Unmarshal(line, &s) != nil {
		return nil
	}
	reply := harness.TextEnded{Key: replyKey, Kind: wire.KindReply, Text: s.Text}
	switch s.Saw {
	case sawReady:
		d.Ready = true
		return events{harness.Ready{}}
	case sawEcho:
		d.Echoed = true
		return events{harness.Received{}}
	case sawNoPaste:
		return events{harness.Notice{Text: d.label + " would take a line break as Enter, so the prompt went as one line."}}
	case sawTooLong:
		return d.end(harness.TextEnded{}, harness.Ended{Outcome: wire.TurnFailed, Reason: fmt.Sprintf(
			"%s has no line editor, so it would get only the first %d bytes of this prompt; shorten it, or put the text in a file.", d.label, s.Limit)})
	case sawMore:
		return events{harness.Delta{Key: replyKey, Kind: wire.KindReply, Text: s.Text}}
	case sawQuestion, sawAnswer:
		return events{harness.Attention{Needed: s.Saw == sawQuestion}}
	case sawAside:
		if d.Working {
			return events{reply}
		}
		return events{harness.Began{}, reply, harness.Ended{Outcome: wire.TurnCompleted}}
	case sawRest:
		return d.end(reply, harness.Ended{Outcome: wire.TurnCompleted})
	case sawClosed:
		end := harness.Ended{Outcome: wire.TurnStopped, Reason: "The terminal was closed."}
		return append(d.end(reply, end), harness.Unusable{Reason: end.Reason})
	case sawExit:
		return d.exited(reply, s.Status)
	default:
		return nil
	}
}

func (d *driver) end(reply harness.TextEnded, end harness.Ended) events {
	if d.Stopping {
		end.Outcome = wire.TurnStopped
	}
	reply.Partial = end.Outcome == wire.TurnStopped
	d.Working, d.Stopping = false, false
	return events{reply, end}
}

// exited ends in Unusable, so that the runner sends no prompt between the turn's end and the bridge's.
func (d *driver) exited(reply harness.TextEnded, status int) events {
	reason := fmt.Sprintf("%s exited with status %d.", d.label, status)
	if !d.Ready {
		if last := []rune(reply.Text); len(last) > 0 {
			reason += " It said: " + string(last[max(0, len(last)-1000):])
		}
		return events{harness.Unusable{Reason: reason}}
	}
	end := harness.Ended{Outcome: wire.TurnCompleted}
	if status != 0 || d.Working && !d.Echoed {
		end = harness.Ended{Outcome: wire.TurnFailed, Reason: reason}
	}
	return append(d.end(reply, end), harness.Notice{Text: reason + " Prompts wait until you start it again."}, harness.Unusable{Reason: reason})
}
