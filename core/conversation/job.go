package conversation

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"osmia/core/budget"
	"osmia/core/harness"
	"osmia/core/holder"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	jobLimit = 2 * time.Minute
	// jobToken marks a job's processes as an agent's, and opens nothing.
	jobToken = "job"
)

// job drives a harness with no conversation. It is not durable: a crash ends it,
// and nothing runs it again.
type job struct {
	driver harness.Driver
	link   *holder.Link
	// prompt is empty if only the offer is wanted.
	prompt string
	// limit is jobLimit if zero.
	limit time.Duration
	// stepped, if set, follows each tool call, and may end the job.
	stepped func() error

	launch harness.Launch
	sent   uint64
	// calls counts the tool calls, and overtime those made past a budget.
	calls, overtime int
	offer           wire.Offer
	open            string
	reply           string
	meter           meter
}

// JobResult is what a job has said and spent.
type JobResult struct {
	Answer, Model string
	Usage         wire.Usage
	// Calls counts its tool calls.
	Calls int
}

func (j *job) result() JobResult {
	return JobResult{Answer: cmp.Or(j.reply, j.open), Model: j.meter.Work.Model, Usage: j.meter.Used, Calls: j.calls}
}

// How a job ends early.
var (
	ErrJobStopped  = errors.New("it was stopped")
	ErrJobTimedOut = errors.New("it did not answer in time")
	errJobDone     = errors.New("the job is done")
)

// UsageLimitError is a job's failure at its harness's usage limit. Reset is when to try again.
type UsageLimitError struct {
	Reason string
	Reset  time.Time
}

func (e *UsageLimitError) Error() string { return e.Reason }

// OverBudgetError is a job's refusal, or its end, at one of the owner's budgets.
type OverBudgetError struct{ error }

func (e *OverBudgetError) Unwrap() error { return e.error }

// Consult asks the small model of the work's harness one question, with no tools and no session.
// It is refused if a budget has no room. It takes no slot, since a turn may be waiting for it.
func (e *Engine) Consult(ctx context.Context, work budget.Work, prompt string) (string, error) {
	kind, err := e.Harnesses().Usable(work.Harness)
	if err != nil {
		return "", err
	}
	if !kind.Can.Jobs {
		return "", lacks(kind, "way to answer outside a session")
	}
	work.ID, work.Model = store.NewID(), ""
	j := &job{prompt: prompt, meter: meter{Work: work}}
	err = e.meterJob(ctx, &j.meter, func() error { return e.runJob(ctx, kind, j, harness.Launch{Job: true}) })
	return j.result().Answer, err
}

// Offer lists a harness's models and commands, as it last gave them in that place.
func (e *Engine) Offer(ctx context.Context, query wire.OfferQuery) (wire.Offer, error) {
	kind, err := e.Harnesses().Usable(query.Harness)
	if err != nil || kind.OnScreen {
		return withOwnCommands(kind, wire.Offer{}), err
	}
	folders, err := e.Workspaces.FoldersOf(ctx, query.Place)
	if err != nil {
		return wire.Offer{}, err
	}
	dir := e.probeDir(ctx, folders)
	data, err := e.Store.GetOffer(ctx, kind.Name, dir)
	if store.Missing(err) {
		var probed any
		// It goes on for the others who wait if this caller leaves.
		probed, err, _ = e.probes.Do(kind.Name+" "+dir, func() (any, error) { return e.probe(e.jobs, kind, dir) })
		data, _ = probed.([]byte)
	}
	return withOwnCommands(kind, store.Decode[wire.Offer](data)), err
}

func (e *Engine) probe(ctx context.Context, kind harness.Harness, dir string) ([]byte, error) {
	j := &job{}
	if err := e.runJob(ctx, kind, j, harness.Launch{Folders: []string{dir}}); err != nil {
		return nil, wire.Errorf(wire.Conflict, "%s did not list its models (%v); see `osmia doctor`", kind.Label, err)
	}
	offer := store.SaveOfferParams{Harness: kind.Name, Dir: dir, Offer: store.Encode(j.offer)}
	return offer.Offer, e.Store.Write(ctx, func(tx *store.Tx) error { return tx.SaveOffer(ctx, offer) })
}

// jobDir is an empty folder, so that a job sees nobody's project.
func (e *Engine) jobDir() string { return e.Home.Work("jobs") }

// whileJobsRun also ends when everything is stopped.
func (e *Engine) whileJobsRun(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	release := context.AfterFunc(e.jobs, cancel)
	return ctx, func() { release(); cancel() }
}

func (e *Engine) runJob(ctx context.Context, kind harness.Harness, j *job, launch harness.Launch) (err error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(j.limit, jobLimit))
	defer cancel()
	defer func() {
		if errors.Is(err, context.DeadlineExceeded) {
			err = ErrJobTimedOut
		}
	}()
	if err := os.MkdirAll(e.jobDir(), 0o700); err != nil {
		return err
	}
	if launch.Mode = wire.ModeAsk; launch.Folders == nil {
		launch.Folders = []string{e.jobDir()}
	}
	id := jobToken + "-" + store.NewID()
	defer e.discardHolder(ctx, id)
	if launch, err = e.start(ctx, kind, id, jobToken, launch); err != nil {
		return err
	}
	if j.link, err = holder.Attach(ctx, e.holderDir(id), 0); err != nil {
		return err
	}
	lines := readJournal(j.link, maxLine).lines
	context.AfterFunc(ctx, func() { _ = j.link.Close() })
	j.driver, j.launch = kind.NewDriver(), launch
	err = j.apply(j.driver.Start(launch))
	for next := range lines {
		if err == nil {
			err = j.apply(j.driver.Read(next.data))
		}
		if err != nil {
			cancel()
		}
	}
	if errors.Is(err, errJobDone) {
		return nil
	}
	return cmp.Or(err, ctx.Err(), errors.New(explainExit(kind, j.link.Exit()).Reason))
}

func (j *job) apply(events []harness.Event) (err error) {
	for _, event := range events {
		switch event := event.(type) {
		case harness.Write:
			j.sent++
			err = unlessGone(j.link.Send(j.sent, event.Line))
		case harness.Offered:
			j.offer = event.Offer
		case harness.Ready:
			err = j.ask()
		case harness.Request:
			err = j.apply(j.driver.Answer(event.ID, j.decide(event.Call)))
		case harness.ToolBegan:
			// What came before a call was not the answer.
			j.open = ""
		case harness.ToolEnded:
			if j.calls++; j.stepped != nil {
				err = j.stepped()
			}
		case harness.Delta:
			if event.Kind == wire.KindReply {
				j.open += event.Text
			}
		case harness.TextEnded:
			if event.Kind == wire.KindReply && event.Text != "" {
				j.reply = event.Text
			}
		case harness.Unusable:
			err = errors.New(event.Reason)
		case harness.Spent:
			j.meter.add(event.More)
		case harness.Ended:
			j.meter.total(event.Usage)
			err = endOfJob(event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func endOfJob(end harness.Ended) error {
	switch {
	case end.Outcome == wire.TurnCompleted:
		return errJobDone
	case end.Limited:
		return &UsageLimitError{Reason: cmp.Or(end.Reason, "it reached its usage limit"), Reset: resumeAt(end.Reset, time.Now())}
	case end.Reason == "":
		return ErrJobStopped
	default:
		return errors.New(end.Reason)
	}
}

// decide allows nothing but a reviewer's own tools.
func (j *job) decide(call harness.Call) harness.Decision {
	if j.launch.Reads != "" && call.Kind == wire.ToolMCP && call.Harmless {
		return harness.Decision{Verdict: harness.Allow}
	}
	return harness.Decision{Verdict: harness.Deny, Reason: "That tool is not available here."}
}

func (j *job) ask() error {
	if j.prompt == "" {
		return errJobDone
	}
	input := harness.Input{ID: store.NewID(), Text: j.prompt, Options: j.launch.Options}
	// It must not be taken for one of the harness's commands.
	if strings.HasPrefix(strings.TrimSpace(input.Text), "/") {
		input.Text = "The task:\n" + input.Text
	}
	usual := func(m wire.Model) bool { return m.Small }
	if j.launch.Reads != "" {
		usual = func(m wire.Model) bool { return m.Default }
	}
	if at := slices.IndexFunc(j.offer.Models, usual); at >= 0 && input.Model == "" {
		input.Model = j.offer.Models[at].ID
	}
	j.meter.Work.Model = input.Model
	return j.apply(j.driver.Prompt(input))
}
