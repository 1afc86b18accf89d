package api

import "osmia/core/wire"

func (s *server) bindReviews() {
	reviews := s.Reviews
	bind(s, wire.StartReview, asCaller(reviews.Start))
	bind(s, wire.ListReviews, reviews.List)
	bind(s, wire.GetReview, byID(reviews.Get))
	bind(s, wire.AwaitReview, asCaller(reviews.Await))
	bind(s, wire.ReadAttempt, reviews.Attempt)
	bind(s, wire.ReadInput, reviews.Input)
	bind(s, wire.RetryReview, reviews.Retry)
	bind(s, wire.ContinueReview, byID(reviews.Continue))
	bind(s, wire.CancelReview, byID(reviews.Cancel))

	bind(s, wire.ListReviewFiles, byID(reviews.Files))
	bind(s, wire.ReadReviewPatches, reviews.Patches)
	bind(s, wire.EditReview, reviews.Edit)
	bind(s, wire.RefreshReview, byID(reviews.Refresh))
	bind(s, wire.SubmitReview, reviews.Submit)
	bind(s, wire.SendReview, reviews.Send)

	bind(s, wire.BriefReview, asCaller(reviews.Brief))
	bind(s, wire.ReadDiffPage, asCaller(reviews.Page))
	bind(s, wire.ProposeReview, asCaller(reviews.Propose))
}
