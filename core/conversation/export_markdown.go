package conversation

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"osmia/core/wire"
)

// markdownItem writes an item as paragraphs. A subagent's are quoted.
func markdownItem(item wire.Item) string {
	text := strings.TrimRight(markdownBody(item), "\n")
	if item.Parent != "" {
		text = blockquote(text)
	}
	return "\n" + text + "\n"
}

func markdownBody(item wire.Item) string {
	switch item.Kind {
	case wire.KindPrompt:
		paragraphs := []string{"## Prompt from the " + string(cmp.Or(item.Origin, wire.FromOwner)), blockquote(item.Text)}
		for _, file := range item.Attachments {
			paragraphs = append(paragraphs, "Attached: "+codeSpan(file.Name))
		}
		return strings.Join(paragraphs, "\n\n")
	case wire.KindReply:
		return item.Text
	case wire.KindThinking:
		return "*Thinking*\n\n" + blockquote(item.Text)
	case wire.KindTool:
		return markdownTool(item.Text, *cmp.Or(item.Tool, &wire.Tool{}))
	case wire.KindApproval:
		return fmt.Sprintf("*Approval (%s):* %s", item.Answer, codeSpan(item.Text))
	case wire.KindProposal:
		return fmt.Sprintf("*Proposal (%s):* %s", item.Answer, codeSpan(item.Text))
	case wire.KindPlan:
		return fmt.Sprintf("*Plan (%s)*\n\n%s", item.Answer, blockquote(item.Text))
	case wire.KindQuestion:
		var paragraphs []string
		for _, question := range item.Questions {
			paragraphs = append(paragraphs, "*Question:* "+question.Text, blockquote(cmp.Or(strings.Join(question.Reply, ", "), "Not answered.")))
		}
		return strings.Join(paragraphs, "\n\n")
	case wire.KindTurn:
		text := fmt.Sprintf("*Turn %s at %s", item.Outcome, item.Time.Format(time.RFC3339))
		if u := item.Usage; u != nil {
			text += fmt.Sprintf(", %d tokens in and %d out", u.Input, u.Output)
		}
		return strings.TrimSpace(text + ".* " + item.Text)
	default:
		return "*" + strings.ToUpper(string(item.Kind[:1])) + string(item.Kind[1:]) + ":* " + item.Text
	}
}

func markdownTool(summary string, tool wire.Tool) string {
	text, language := "*Tool:* "+codeSpan(summary), ""
	if tool.Failed {
		text += " (failed)"
	}
	if tool.Kind == wire.ToolEdit {
		language = "diff"
	}
	if tool.Input != summary {
		text += codeBlock(language, tool.Input)
	}
	return text + codeBlock("", tool.Output)
}

func blockquote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n> ")
}

// fenceFor is a run of backticks that text cannot close.
func fenceFor(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func codeSpan(text string) string {
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codeBlock(language, text string) string {
	if text = strings.TrimRight(text, "\n"); text == "" {
		return ""
	}
	fence := fenceFor(text, 3)
	return "\n\n" + fence + language + "\n" + text + "\n" + fence
}
