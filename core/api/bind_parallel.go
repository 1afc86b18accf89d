package api

func (s *server) bindParallel() {}
