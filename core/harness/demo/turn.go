package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/coder/acp-go-sdk"

	"osmia/core/harness/demo/script"
)

// turn is the work on one prompt.
type turn struct {
	agent    *agent
	session  *session
	deltas   int64 // reported as output tokens
	sawImage bool
}

func (t *turn) answer(ctx context.Context, prompt string) error {
	parse, improvise := script.Parse, t.improvise
	if t.session.reviewing() {
		parse, improvise = t.session.reviewSteps, t.reviewScene
	}
	steps, err := parse(prompt)
	if err != nil {
		return err
	}
	if len(steps) == 0 {
		return improvise(ctx, prompt)
	}
	for _, step := range steps {
		if step.Verb == script.Deaf {
			t.agent.ear.deaf.Store(true)
			return nil
		}
		// As with a real agent, the turn goes on after a tool fails or is denied.
		if err := t.perform(ctx, step); err != nil && !errors.Is(err, errTool) {
			return err
		}
	}
	return nil
}

// play performs steps in order, up to the first that fails.
func (t *turn) play(ctx context.Context, steps ...script.Step) error {
	for _, step := range steps {
		if err := t.perform(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

func (t *turn) perform(ctx context.Context, step script.Step) error {
	switch step.Verb {
	case script.Say, script.Count:
		return t.stream(ctx, step, acp.UpdateAgentMessageText)
	case script.Think:
		return t.stream(ctx, step, acp.UpdateAgentThoughtText)
	case script.Run:
		return t.use(ctx, t.shellTool(step.Text))
	case script.Read:
		return t.use(ctx, t.readTool(step.Path))
	case script.Write:
		return t.use(ctx, t.writeTool(step.Path, step.Text))
	case script.Callback:
		return t.use(ctx, t.callbackTool(step.When, step.Text))
	case script.Big:
		return t.use(ctx, bigTool(step.N))
	case script.Plan:
		return t.stream(ctx, say(step.Text), acp.UpdateAgentMessageText)
	case script.Ask:
		return t.question(ctx, step.Parts[0], step.Parts[1:])
	case script.Todo:
		return t.update(ctx, todos(step.Parts, 1))
	case script.Fill:
		t.session.held = contextSize * int64(step.N) / 100
		return nil
	case script.Tool:
		return t.use(ctx, t.mcpTool(step.Path, step.Text))
	case script.Agent, script.Limit:
		if step.Verb == script.Limit && t.session.reviewing() {
			return usageLimit(step.N)
		}
		return fmt.Errorf("the demo agent cannot follow !%s; only the scripted model can", step.Verb)
	case script.Hang:
		<-ctx.Done()
		return ctx.Err()
	case script.Garbage:
		_, err := io.WriteString(t.agent.stdout, "This line is not JSON.\n")
		return err
	case script.Exit:
		_, _ = fmt.Fprintln(os.Stderr, step.Text)
		os.Exit(step.N)
		return nil
	default:
		return errors.New(step.Text)
	}
}

func (t *turn) stream(ctx context.Context, step script.Step, chunk func(string) acp.SessionUpdate) error {
	return step.Stream(ctx, func(delta string) error {
		t.deltas++
		return t.update(ctx, chunk(delta))
	})
}

func (t *turn) update(ctx context.Context, update acp.SessionUpdate) error {
	return t.agent.conn.SessionUpdate(ctx, acp.SessionNotification{SessionId: t.session.id, Update: update})
}
