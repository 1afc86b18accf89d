package api

import (
	"osmia/core/search"
	"osmia/core/wire"
)

func (s *server) bindSearch() { bind(s, wire.SearchLogs, search.Index{Store: s.Store}.Search) }
