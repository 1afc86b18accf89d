package demo

import (
	"context"
	"fmt"

	"github.com/coder/acp-go-sdk"
)

// question asks the owner, and thinks about the answer so that the log shows that it arrived.
func (t *turn) question(ctx context.Context, text string, choices []string) error {
	schema := acp.ElicitationSchema{Type: "object", Properties: map[string]acp.ElicitationPropertySchema{
		"answer": {String: &acp.ElicitationPropertySchemaString{Enum: choices}},
	}}
	response, err := t.agent.conn.CreateElicitation(ctx, acp.CreateElicitationRequest{Form: &acp.CreateElicitationForm{
		Message: text, RequestedSchema: schema, Session: &acp.ElicitationSessionScope{SessionId: t.session.id},
	}})
	switch {
	case err != nil:
		return err
	case response.Cancel != nil:
		return context.Canceled
	case response.Accept == nil || response.Accept.Content["answer"].String == nil:
		return t.stream(ctx, think("I got no answer."), acp.UpdateAgentThoughtText)
	default:
		return t.stream(ctx, think(fmt.Sprintf("The answer is %s.", *response.Accept.Content["answer"].String)), acp.UpdateAgentThoughtText)
	}
}

// todos is a list with the first few done, and the next under way.
func todos(texts []string, done int) acp.SessionUpdate {
	entries := make([]acp.PlanEntry, len(texts))
	for i, text := range texts {
		entries[i] = acp.PlanEntry{Content: text, Priority: acp.PlanEntryPriorityMedium, Status: acp.PlanEntryStatusPending}
		if i < done {
			entries[i].Status = acp.PlanEntryStatusCompleted
		} else if i == done {
			entries[i].Status = acp.PlanEntryStatusInProgress
		}
	}
	return acp.UpdatePlan(entries...)
}
