package api

import (
	"osmia/core/rewind"
	"osmia/core/wire"
)

func (s *server) bindRewind() {
	rewinds := rewind.Rewinds{Engine: s.Engine}
	bind(s, wire.PreviewRewind, rewinds.Preview)
	bind(s, wire.RunRewind, rewinds.Run)
	bind(s, wire.ReadRewindPatch, rewinds.Patch)
}
