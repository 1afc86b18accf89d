package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"osmia/core/wire"
)

type newThread struct {
	Prompt   string `json:"prompt"`
	Title    string `json:"title,omitempty"`
	Project  string `json:"project,omitempty" doc:"Default: yours"`
	Worktree bool   `json:"worktree,omitempty" doc:"Work on a new git branch, apart from you"`
	Harness  string `json:"harness,omitempty" doc:"claude, codex or opencode. Default: yours"`
	Model    string `json:"model,omitempty"`
}

func createThread(ctx context.Context, c call, in newThread) (string, error) {
	if strings.TrimSpace(in.Prompt) == "" {
		return "", wire.Errorf(wire.Invalid, "the prompt is empty; say what the new agent should do")
	}
	me, err := do(ctx, c, wire.GetCaller, wire.None{})
	if err != nil {
		return "", err
	}
	thread, err := do(ctx, c, wire.CreateThread, wire.NewThread{
		Project: cmp.Or(in.Project, me.Project), Worktree: in.Worktree, About: name(in.Prompt), Title: in.Title,
		Harness: cmp.Or(in.Harness, me.Harness), Model: in.Model, Key: c.key,
	})
	if err != nil {
		return "", err
	}
	if _, err := do(ctx, c, wire.SendPrompt, wire.NewPrompt{Target: wire.Target{Thread: thread.ID}, Text: in.Prompt, Key: c.key}); err != nil {
		return "", fmt.Errorf("thread %s was made, but has no prompt (use %s): %w", thread.ID, wire.MessageThreadTool, err)
	}
	return fmt.Sprintf("Started thread %s in %s%s, in %s mode. Use wait to get its reply.",
		thread.ID, thread.Dir, flag(thread.Branch != "", " on branch "+thread.Branch), thread.Conversations[0].Permissions), nil
}

type message struct {
	Thread string `json:"thread"`
	Tab    string `json:"tab,omitempty"`
	Text   string `json:"text"`
}

func messageThread(ctx context.Context, c call, in message) (string, error) {
	prompt, err := do(ctx, c, wire.SendPrompt, wire.NewPrompt{Target: wire.Target{Thread: in.Thread, Tab: in.Tab}, Text: in.Text, Key: c.key})
	return "Queued in thread " + prompt.Thread + ". Use wait to get its reply.", err
}

type arrangement struct {
	Thread  string `json:"thread"`
	Action  string `json:"action" enum:"pin,unpin,archive,move"`
	Section string `json:"section,omitempty" doc:"With move. Made if new; empty for none"`
}

func organizeThread(ctx context.Context, c call, in arrangement) (string, error) {
	// Looking first means that a mistyped thread makes no section.
	thread, err := do(ctx, c, wire.GetThread, wire.ThreadRef{Thread: in.Thread})
	if err != nil {
		return "", err
	}
	ref := wire.ThreadRef{Thread: thread.ID}
	switch in.Action {
	case "pin":
		_, err = do(ctx, c, wire.PinThread, ref)
		return "Pinned.", err
	case "unpin":
		_, err = do(ctx, c, wire.UnpinThread, ref)
		return "Unpinned.", err
	case "archive":
		proposal, err := do(ctx, c, wire.AddProposal, wire.NewProposal{Archive: thread.ID, Key: c.key})
		if proposal.ID == "" {
			return "Archived.", err
		}
		return proposal.Explain(), err
	}
	section := wire.Section{Name: "its project"}
	if in.Section != "" {
		if section, err = do(ctx, c, wire.AddSection, wire.NewSection{Name: in.Section}); err != nil {
			return "", err
		}
	}
	_, err = do(ctx, c, wire.MoveThread, wire.ThreadMove{ThreadRef: ref, Section: section.ID})
	return "Moved under " + section.Name + ".", err
}

type notice struct {
	Text string `json:"text"`
}

func notifyOwner(ctx context.Context, c call, in notice) (string, error) {
	_, err := do(ctx, c, wire.NotifyOwner, wire.NewNotice{Text: in.Text, Key: c.key})
	return "It is in the owner's inbox.", err
}
