package conversation

import (
	"context"
	"log/slog"
	"strings"

	"osmia/core/budget"
	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// titleLength is how much of a first prompt stands in for a title.
	titleLength = 60
	maxTitle    = 200
)

const titleRequest = "Write a title of at most six words for the task quoted below, in its language. Answer with the title alone, and do not carry out the task.\n\n"

// nameThread has a small model title a thread whose first prompt is too long to be one. It tries once.
func (r *runner) nameThread(prompt string) {
	if r.row.Thread.Named {
		return
	}
	r.row.Thread.Named = true
	current, _ := r.Settings()
	work, wanted := r.process.Meter.Work, current.AutoTitles && r.kind.Can.Jobs
	work.Source = wire.SourceTitle
	r.also(func(ctx context.Context, tx *store.Tx) error {
		row, err := tx.GetConversation(ctx, r.id)
		if err != nil || row.Thread.Named {
			return err
		}
		asked, err := tx.GetPrompt(ctx, prompt)
		if err != nil {
			return err
		}
		if wanted && strings.HasSuffix(row.Thread.Title, "…") {
			tx.After(func() { r.working.Go(func() { r.title(work, row, asked.Prompt.Text) }) })
		}
		return tx.SetTitle(ctx, store.SetTitleParams{ID: row.Thread.ID, Title: row.Thread.Title, Named: true})
	})
}

func (e *Engine) title(work budget.Work, before store.GetConversationRow, prompt string) {
	ctx := e.jobs
	reply, err := e.Consult(ctx, work, titleRequest+quoted("The task", prompt))
	title := strings.Trim(harness.Headline(reply, titleLength), "\"'“”*#`. ")
	if err == nil && title != "" {
		err = e.Store.Write(ctx, func(tx *store.Tx) error {
			// The owner may have renamed either meanwhile.
			now, err := tx.GetConversation(ctx, before.Conversation.ID)
			if err == nil && now.Conversation.Title == before.Thread.Title {
				err = tx.SetTabTitle(ctx, title, now.Conversation.ID)
			}
			if err != nil || now.Thread.Title != before.Thread.Title {
				return err
			}
			return tx.SetTitle(ctx, store.SetTitleParams{ID: now.Thread.ID, Title: title, Named: true})
		})
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("making a title", "thread", before.Thread.ID, "error", err)
	}
}
