package conversation

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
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
	sent   uint64
	offer  wire.Offer
	open   string
	reply  string
	meter  meter
}

var errJobDone = errors.New("the job is done")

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
	return cmp.Or(j.reply, j.open), err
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
	dir := append(folders, e.jobDir())[0]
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

func (e *Engine) runJob(ctx context.Context, kind harness.Harness, j *job, launch harness.Launch) (err error) {
	ctx, cancel := context.WithTimeout(ctx, jobLimit)
	defer cancel()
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
	j.driver = kind.NewDriver()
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
			err = j.apply(j.driver.Answer(event.ID, harness.Decision{Verdict: harness.Deny, Reason: "There are no tools here."}))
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
			if err = errJobDone; event.Outcome != wire.TurnCompleted {
				err = errors.New(cmp.Or(event.Reason, "it was stopped"))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *job) ask() error {
	if j.prompt == "" {
		return errJobDone
	}
	input := harness.Input{ID: store.NewID(), Text: j.prompt, Options: harness.Options{Mode: wire.ModeAsk}}
	if at := slices.IndexFunc(j.offer.Models, func(m wire.Model) bool { return m.Small }); at >= 0 {
		input.Model = j.offer.Models[at].ID
	}
	j.meter.Work.Model = input.Model
	return j.apply(j.driver.Prompt(input))
}
