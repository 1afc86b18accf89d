package api

import "osmia/core/wire"

func (s *server) bindBudgets() {
	bind(s, wire.ListBudgets, noInput(s.Engine.Budgets))
	bind(s, wire.GetBudget, s.Engine.Budget)
	bind(s, wire.SetBudget, s.Engine.SetBudget)
	bind(s, wire.SetPolicy, s.Engine.SetPolicy)
}
