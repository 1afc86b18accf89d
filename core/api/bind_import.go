package api

func (s *server) bindImport() {}
