package api

import (
	"context"

	"osmia/core/wire"
)

func (s *server) bindImport() {
	bind(s, wire.ListImports, noInput(s.Importer.List))
	bind(s, wire.StartImport, s.Importer.Start)
	bind(s, wire.WatchImport, noInput(s.Importer.Progress))
	bind(s, wire.CancelImports, noOutput(func(ctx context.Context, _ wire.None) error { return s.Importer.Cancel(ctx) }))
}
