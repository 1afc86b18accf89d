package api

func (s *server) bindChanges() {}
