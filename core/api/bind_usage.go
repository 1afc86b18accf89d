package api

import (
	"cmp"
	"time"

	"osmia/core/budget"
	"osmia/core/wire"
)

func (s *server) bindUsage() {
	reports := budget.Reports{Store: s.Store, Now: time.Now, HarnessLabel: func(name string) string {
		// One that has left the settings keeps its name.
		h, _ := s.Engine.Harnesses().Find(name)
		return cmp.Or(h.Label, name)
	}}
	bind(s, wire.ReportUsage, reports.Report)
	bind(s, wire.ExportUsage, reports.Export)
}
