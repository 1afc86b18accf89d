package api

func (s *server) bindSections() {}
