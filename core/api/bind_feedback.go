package api

import "osmia/core/wire"

func (s *server) bindFeedback() {
	bind(s, wire.PreviewFeedback, s.Feedback.Preview)
	bind(s, wire.AddressFeedback, s.Feedback.Address)
	bind(s, wire.ListAgentPulls, s.Feedback.List)
	bind(s, wire.ReadFeedback, asCaller(s.Feedback.Read))
	bind(s, wire.LinkOwnThread, asCaller(s.Feedback.Link))
	bind(s, wire.AnswerFeedback, asCaller(s.Feedback.Answer))
}
