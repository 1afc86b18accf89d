package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"osmia/core/wire"
)

const (
	// maxWait and grace together stay under the 60 seconds that MCP clients commonly give a tool.
	maxWait = 50 * time.Second
	grace   = 5 * time.Second

	again = " Wait again, or end your turn and use " + wire.CallbackTool + " to look later."
)

type waitFor struct {
	Thread   string `json:"thread,omitempty"`
	Tab      string `json:"tab,omitempty"`
	Proposal string `json:"proposal,omitempty"`
	Seconds  uint16 `json:"seconds,omitempty"`
}

func wait(ctx context.Context, c call, in waitFor) (text string, err error) {
	if (in.Thread == "") == (in.Proposal == "") {
		return "", wire.Errorf(wire.Invalid, "a wait is for a thread or for a proposal; give one of them")
	}
	until := time.Now().Add(min(cmp.Or(time.Duration(in.Seconds)*time.Second, maxWait), maxWait))
	ctx, cancel := context.WithDeadline(ctx, until.Add(grace))
	defer cancel()
	if in.Proposal != "" {
		var proposal wire.Proposal
		proposal, err = do(ctx, c, wire.AwaitProposal, wire.ProposalWait{ByID: wire.ByID{ID: in.Proposal}, Until: until})
		text = proposal.Explain()
	} else {
		var rest wire.ThreadRest
		rest, err = do(ctx, c, wire.AwaitThread, wire.ThreadWait{Target: wire.Target{Thread: in.Thread, Tab: in.Tab}, Until: until})
		text = describeRest(rest)
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "Osmia did not answer in time, but the work goes on." + again, nil
	}
	return text, err
}

func describeRest(rest wire.ThreadRest) string {
	switch {
	case rest.State == wire.NeedsYou:
		return "Not finished: it waits for an answer from the owner." + again
	case rest.Wait != nil && rest.State != wire.Working && rest.Outcome == "":
		return fmt.Sprintf("Not finished: it is held up (%s).%s%s", rest.Wait.For, flag(rest.Wait.Reason != "", " "+rest.Wait.Reason), again)
	case rest.State == wire.Working || rest.State == wire.Waiting:
		return "Not finished: it is still working." + again
	case rest.Outcome == "":
		return "It is idle, and has had no turn."
	}
	text := "Its turn ended as " + string(rest.Outcome) + flag(rest.Reason != "", ": "+inset(clip(rest.Reason, maxItem)))
	if rest.Reply == "" {
		return text + "\nIt gave no reply."
	}
	return text + "\nIts reply:\n  " + inset(rest.Reply)
}
