package api

func (s *server) bindSearch() {}
