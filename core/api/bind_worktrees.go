package api

func (s *server) bindWorktrees() {}
