package demo

import (
	"context"

	"github.com/coder/acp-go-sdk"
)

// unsupported refuses the methods of acp.Agent that the agent does not advertise.
type unsupported struct{}

func refuse[Response any](method string) (none Response, err error) {
	return none, acp.NewMethodNotFound(method)
}

func (unsupported) Authenticate(context.Context, acp.AuthenticateRequest) (acp.AuthenticateResponse, error) {
	return refuse[acp.AuthenticateResponse](acp.AgentMethodAuthenticate)
}

func (unsupported) Logout(context.Context, acp.LogoutRequest) (acp.LogoutResponse, error) {
	return refuse[acp.LogoutResponse](acp.AgentMethodLogout)
}

func (unsupported) CloseSession(context.Context, acp.CloseSessionRequest) (acp.CloseSessionResponse, error) {
	return refuse[acp.CloseSessionResponse](acp.AgentMethodSessionClose)
}

func (unsupported) DeleteSession(context.Context, acp.DeleteSessionRequest) (acp.DeleteSessionResponse, error) {
	return refuse[acp.DeleteSessionResponse](acp.AgentMethodSessionDelete)
}

func (unsupported) ListSessions(context.Context, acp.ListSessionsRequest) (acp.ListSessionsResponse, error) {
	return refuse[acp.ListSessionsResponse](acp.AgentMethodSessionList)
}

func (unsupported) SetSessionMode(context.Context, acp.SetSessionModeRequest) (acp.SetSessionModeResponse, error) {
	return refuse[acp.SetSessionModeResponse](acp.AgentMethodSessionSetMode)
}
