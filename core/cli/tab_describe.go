package cli

import (
	"fmt"
	"strconv"
	"strings"

	"osmia/core/wire"
)

// tabRows describes a conversation, as names and values.
func tabRows(number int, c wire.Conversation) [][]cell {
	rows := [][]cell{{{"Tab " + strconv.Itoa(number), dim}, {strings.TrimSpace(c.Title + " (" + c.ID + ")"), bold}}}
	add := func(name string, value cell) {
		if value.text != "" {
			rows = append(rows, []cell{{"  " + name, dim}, value})
		}
	}
	add("Agent", cell{text: describeAgent(c)})
	add("State", toned(c.State))
	add("Waits for", cell{describeWait(c.Wait), yellow})
	add("Terminal", cell{text: c.Terminal})
	add("Context", cell{text: describeContext(c.Context)})
	add("Goal", cell{text: c.Goal})
	if c.Briefed {
		add("Brief", cell{text: "goes with the next prompt"})
	}
	marks := map[wire.TodoState]string{wire.TodoPending: "[ ] ", wire.TodoActive: "[>] ", wire.TodoDone: "[x] "}
	for _, todo := range c.Todos {
		add("To-do", cell{text: marks[todo.State] + todo.Text})
	}
	return rows
}

func describeAgent(c wire.Conversation) string {
	text := c.Harness
	if c.Model != "" {
		text += " (" + c.Model + ")"
	}
	if c.Effort != "" {
		text += ", effort " + c.Effort
	}
	if c.Plan {
		text += ", plan mode"
	}
	if c.Fast {
		text += ", fast mode"
	}
	if text += ", permissions " + string(c.Permissions); c.Parked {
		text += ", parked"
	}
	return text
}

// describeWait says what holds a queue, and how to end that.
func describeWait(wait *wire.Wait) string {
	switch {
	case wait == nil:
		return ""
	case wait.For == wire.ForTerminal:
		return "you to leave the harness's own terminal, as `osmia tab chat` does"
	case wait.For == wire.ForRestart:
		return "its program to be started again, as `osmia tab retry` does"
	case wait.For == wire.ForSetup:
		return "its worktree's setup; `osmia thread show` says how that stands, and `osmia worktree skip` goes on without it"
	case wait.For == wire.ForSlot:
		return "a free slot among the agents running at once; `osmia budget set --agents N` changes the cap"
	case wait.For == wire.ForBudget && wait.Until != nil:
		return "its budget to be raised, as `osmia inbox` offers, or to start afresh on " + moment(*wait.Until) + ". " + strings.TrimSuffix(wait.Reason, ".")
	case wait.For == wire.ForBudget:
		return "its budget to be raised, as `osmia inbox` offers. " + strings.TrimSuffix(wait.Reason, ".")
	case wait.Until != nil:
		return "its usage limit to reset, and tries again on " + moment(*wait.Until) + "; `osmia tab retry` tries now"
	default:
		return "its usage limit to reset; `osmia tab retry` tries now"
	}
}

func describeContext(c *wire.Context) string {
	switch {
	case c == nil:
		return ""
	case c.Size == 0:
		return fmt.Sprintf("%d tokens", c.Used)
	default:
		return fmt.Sprintf("%d%% (%d of %d tokens)", 100*c.Used/c.Size, c.Used, c.Size)
	}
}
