package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) answerCommand() *cobra.Command {
	return &cobra.Command{
		Use: "answer ID TEXT...", Short: "Answer an agent's question",
		Long: "Answer an agent's question with a choice's label or number, or in your own words. Give one TEXT for each\n" +
			"question. Where a question takes several choices, put commas between them.",
		Example:           "  osmia answer k3f9 2\n  osmia answer k3f9 Postgres 1,3\n  osmia answer k3f9 \"Neither; keep the files\"",
		ValidArgsFunction: a.inboxItems(wire.InboxQuestion), RunE: run(a.answerQuestions),
	}
}

func (a *app) answerQuestions(ctx context.Context, args []string) error {
	items, err := persist(ctx, a, wire.ListInbox, wire.None{})
	if err != nil {
		return err
	}
	// The daemon says what is wrong with an id that finds no question.
	var questions []wire.Question
	if at := slices.IndexFunc(items, func(item wire.InboxItem) bool { return strings.HasPrefix(item.ID, args[0]) }); at >= 0 {
		questions = items[at].Questions
	}
	replies := make([][]string, len(args)-1)
	for i, arg := range args[1:] {
		text, err := readText(ctx, arg)
		if err != nil {
			return err
		}
		if replies[i] = []string{strings.TrimSpace(text)}; i < len(questions) {
			_, known := labelOf(questions[i].Choices, replies[i][0])
			if _, err := strconv.Atoi(replies[i][0]); err == nil && !known && len(questions[i].Choices) > 0 {
				return usagef("there is no choice %s; give a number from 1 to %d, or answer in words", replies[i][0], len(questions[i].Choices))
			}
			replies[i] = chosen(questions[i], replies[i][0])
		}
	}
	return a.answer(ctx, args[0], wire.InboxAnswer{Answer: wire.AnswerReply, Replies: replies})
}

// chosen gives the labels that text names, or else text itself.
func chosen(question wire.Question, text string) (labels []string) {
	if label, found := labelOf(question.Choices, text); found {
		return []string{label}
	}
	for piece := range strings.SplitSeq(text, ",") {
		label, found := labelOf(question.Choices, strings.TrimSpace(piece))
		if !found || !question.Multiple {
			return []string{text}
		}
		labels = append(labels, label)
	}
	return labels
}

// labelOf prefers a label to a number, as labels can be numbers.
func labelOf(choices []wire.Choice, text string) (string, bool) {
	at := slices.IndexFunc(choices, func(c wire.Choice) bool { return strings.EqualFold(c.Label, text) })
	if number, err := strconv.Atoi(text); at < 0 && err == nil {
		at = number - 1
	}
	if at < 0 || at >= len(choices) {
		return "", false
	}
	return choices[at].Label, true
}

func describeQuestion(question wire.Question) string {
	lines := []string{question.Text}
	if question.Multiple {
		lines[0] += " (any number of these)"
	}
	for i, c := range question.Choices {
		line := fmt.Sprintf("  %d. %s", i+1, c.Label)
		if c.Description != "" && c.Description != c.Label {
			line = fmt.Sprintf("%s: %s", line, c.Description)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
