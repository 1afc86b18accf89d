package budget_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"osmia/core/budget"
	"osmia/core/store"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func check(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// charge is one entry in the plain list that the tallies are checked against.
type charge struct {
	work  budget.Work
	day   string
	spent wire.Spent
}

// world runs turns against a real ledger, as runners would.
type world struct {
	tx      *store.Tx
	now     time.Time
	limits  map[wire.Account]wire.Limits
	charges []charge
	running []budget.Work
}

var (
	accounts = []wire.Account{today, unattended, {Scope: wire.ScopeThread, ID: "a"}, {Scope: wire.ScopeThread, ID: "b"}, {Scope: wire.ScopeSchedule, ID: "s"}}
	errUndo  = errors.New("undo")
)

func (w *world) book() budget.Book { return budget.Book{Queries: w.tx.Queries, Now: w.now} }

func covers(account wire.Account, work budget.Work) bool {
	return account == today || account == unattended && work.Unattended ||
		account.ID != "" && (account.ID == work.Thread || account.ID == work.Lineage.Schedule || slices.Contains(work.Lineage.Threads, account.ID))
}

// full adds up the list, and reports whether any limit on the work is used up.
func (w *world) full(work budget.Work) bool {
	for account, limits := range w.limits {
		for _, m := range wire.Measures {
			var sum float64
			for _, c := range w.charges {
				if covers(account, c.work) && (account.Scope == wire.ScopeThread || c.day == budget.Day(w.now)) {
					sum += m.Of(c.spent)
				}
			}
			if limit := m.In(limits); limit != nil && covers(account, work) && sum >= *limit {
				return true
			}
		}
	}
	return false
}

func must(t *rapid.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func (w *world) start(t *rapid.T) {
	threads := rapid.SampledFrom([]string{"a", "b", "c"})
	work := budget.Work{ID: strconv.Itoa(len(w.charges)), Thread: threads.Draw(t, "thread"), Unattended: rapid.Bool().Draw(t, "unattended")}
	if work.Unattended {
		work.Lineage = wire.Lineage{Threads: rapid.SliceOfN(threads, 0, 2).Draw(t, "chain"), Schedule: rapid.SampledFrom([]string{"", "s"}).Draw(t, "schedule")}
	}
	blocking, err := w.book().Blocking(t.Context(), work, true)
	must(t, err)
	if (blocking != nil) != w.full(work) {
		t.Fatalf("%+v is blocked by %+v, and the list says %v", work, blocking, w.full(work))
	}
	if blocking == nil {
		must(t, w.book().Begin(t.Context(), work))
		w.running, w.charges = append(w.running, work), append(w.charges, charge{work, budget.Day(w.now), wire.Spent{Turns: 1}})
	}
}

// spend has a running turn report tokens, and perhaps end with its price. Amounts are exact in binary.
func (w *world) spend(t *rapid.T) {
	if len(w.running) == 0 {
		t.Skip()
	}
	at, n := rapid.IntRange(0, len(w.running)-1).Draw(t, "turn"), rapid.Int64Range(1, 3).Draw(t, "millions")
	work, more := w.running[at], wire.Usage{Input: n * 1e6}
	spent := wire.Spent{Tokens: more.Input, Estimated: float64(n)}
	// A turn that was paused begins again.
	must(t, w.book().Begin(t.Context(), work))
	priced := rapid.Bool().Draw(t, "priced")
	if priced {
		more.USD, spent.USD, spent.Estimated = float64(n)/2, float64(n)/2, 0
	}
	must(t, w.book().Charge(t.Context(), work, more, priced))
	if w.charges = append(w.charges, charge{work, budget.Day(w.now), spent}); !priced {
		return
	}
	_, err := w.book().Reprice(t.Context(), work)
	must(t, err)
	for i, c := range w.charges {
		if c.work.ID == work.ID {
			w.charges[i].spent.Estimated = 0
		}
	}
	cost, err := budget.CostOf(t.Context(), w.tx.Queries, work.ID)
	if w.running = slices.Delete(w.running, at, at+1); err != nil || cost.Turns != 1 || cost.USD != more.USD || cost.Unpriced != 0 {
		t.Fatalf("the turn cost %+v: %v", cost, err)
	}
}

func (w *world) set(t *rapid.T) {
	account, m := rapid.SampledFrom(accounts).Draw(t, "account"), rapid.SampledFrom(wire.Measures).Draw(t, "measure")
	amount := float64(rapid.IntRange(0, 12).Draw(t, "limit"))
	if m == wire.InTokens {
		amount *= 1e6
	}
	change, limits := wire.BudgetChange{Account: account}, w.limits[account]
	m.Set(&change.Limits, &amount)
	m.Set(&limits, &amount)
	w.limits[account] = limits
	must(t, budget.Set(t.Context(), w.tx, w.now, change))
}

// A turn begins exactly when every limit on it has room, so only turns already running can overrun one.
func TestATurnBeginsOnlyUnderEveryLimit(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "osmia.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	check(t, func(t *rapid.T) {
		// The write runs on the store's goroutine, and rapid needs its failures on this one.
		lent, done := make(chan *store.Tx), make(chan struct{})
		defer close(done)
		go func() {
			_ = db.Write(context.Background(), func(tx *store.Tx) error { lent <- tx; <-done; return errUndo })
		}()
		w := &world{tx: <-lent, now: time.Now(), limits: map[wire.Account]wire.Limits{unattended: {USD: new(25.0)}}}
		must(t, w.book().SetPolicy(t.Context(), wire.PolicyChange{Rate: new(1.0)}))
		t.Repeat(map[string]func(*rapid.T){
			"start": w.start, "start another": w.start, "spend": w.spend, "set": w.set,
			"wait": func(*rapid.T) { w.now = w.now.Add(9 * time.Hour) },
		})
	})
}

// The same through real runners, with the daemon killed at seeded moments.
func TestOnlyRunningTurnsOverrunALimit(t *testing.T) {
	const limit, atOnce, dearest = 100, 2, 2 + 20
	r, random := newRig(t), rand.New(rand.NewPCG(1, 1))
	threads := []*testbed.Thread{r.demo(), r.demo(), r.demo()}
	r.capAt(atOnce)
	r.limit(today, wire.Limits{Tokens: new(int64(limit))})
	for i := range 30 {
		if threads[i%3].Send(fmt.Sprint("!count ", 10+random.IntN(11))); random.IntN(8) == 0 {
			r.bed.Kill()
		}
	}
	var logged int64
	for _, thread := range threads {
		waiting(thread, wire.ForBudget)
		for _, item := range thread.Log(wire.KindTurn) {
			logged += item.Usage.Input + item.Usage.Output
		}
	}
	spent := r.spent(today)
	r.equal("tokens", spent.Tokens, logged)
	r.equal("turns", spent.Turns, int64(len(r.bed.Recorded())))
	if spent.Tokens < limit || spent.Tokens >= limit+atOnce*dearest {
		t.Fatalf("%d tokens were spent", spent.Tokens)
	}
}

func TestSlotsAreNeitherExceededNorLeftEmpty(t *testing.T) {
	check(t, func(t *rapid.T) {
		agents, seated, waits := rapid.IntRange(1, 3).Draw(t, "cap"), map[string]bool{}, map[string]bool{}
		slots := budget.NewSlots(agents, nil, func(id string) { seated[id] = true; delete(waits, id) })
		ids := rapid.SampledFrom([]string{"a1", "a2", "a3", "b1", "b2", "c1"})
		t.Repeat(map[string]func(*rapid.T){
			"take": func(t *rapid.T) {
				if id := ids.Draw(t, "id"); slots.Take(budget.Claim{Conversation: id, Family: id[:1]}) {
					seated[id] = true
				} else {
					waits[id] = true
				}
			},
			"leave": func(t *rapid.T) {
				id := ids.Draw(t, "id")
				delete(seated, id)
				delete(waits, id)
				slots.Leave(id)
			},
			"": func(t *rapid.T) {
				if len(seated) > agents || len(seated) < agents && len(waits) > 0 || slots.State().Running != len(seated) {
					t.Fatalf("%v run and %v wait", slices.Sorted(maps.Keys(seated)), slices.Sorted(maps.Keys(waits)))
				}
			},
		})
	})
}

func TestFamiliesTakeTurns(t *testing.T) {
	order := []string{"first"}
	slots := budget.NewSlots(1, order, func(id string) { order = append(order, id) })
	for _, id := range []string{"a1", "a2", "a3", "b1", "b2", "c1"} {
		slots.Take(budget.Claim{Conversation: id, Family: id[:1]})
	}
	for i := range 6 {
		slots.Leave(order[i])
	}
	rig{T: t}.equal("the order", fmt.Sprint(order[1:]), "[a1 b1 c1 a2 b2 a3]")
}

func TestWithNoCapOnlyUnattendedWorkWaits(t *testing.T) {
	slots := budget.NewSlots(0, nil, func(string) {})
	for i := range budget.DefaultCap + 2 {
		rig{T: t}.equal("seated", slots.Take(budget.Claim{Conversation: strconv.Itoa(i), Unattended: i <= budget.DefaultCap}), i != budget.DefaultCap)
	}
}

func TestEachNewDayComesAtMidnight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 72*time.Hour+time.Minute)
		defer cancel()
		var times []string
		budget.EachNewDay(ctx, func() { times = append(times, time.Now().Format(time.TimeOnly)) })
		rig{T: t}.equal("the times", fmt.Sprint(times), "[00:00:00 00:00:00 00:00:00]")
	})
}

func TestCallbacksHaveTheirOwnLongerLimit(t *testing.T) {
	var chain wire.Lineage
	for i := range budget.MaxCallbacks + 1 {
		var err error
		chain, err = budget.Descend(chain, "a", true)
		rig{T: t}.equal("refused", wire.Is(err, wire.Forbidden), i == budget.MaxCallbacks)
	}
	rig{T: t}.equal("depth and threads", fmt.Sprint(chain.Depth, chain.Threads), "0 [a]")
}
