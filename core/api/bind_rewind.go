package api

func (s *server) bindRewind() {}
