package contract

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func schedulesACallback(r *rig) {
	r.Mark()
	r.mode(wire.ModeAsk)
	r.Ask("!callback in 0.1 seconds | !say called back")
	id := r.items(wire.KindSchedule)[0].Schedule
	r.Until("the callback", func(e wire.Event) bool {
		return e.ID == id && e.Schedule != nil && e.Schedule.State == wire.ScheduleDone
	})
	replies := r.items(wire.KindReply)
	r.equal("reply", replies[len(replies)-1].Text, "called back")
}

// delegates shows that the gate tells Osmia's tools apart, whatever the harness calls them.
func delegates(r *rig) {
	use := "!tool mcp__osmia__"
	if r.kind.Name == "opencode" {
		use = "!tool osmia_"
	}
	create := use + `create_thread {"prompt":"!say helped","title":"Helper","harness":"demo"}`
	r.mode(wire.ModeAsk)
	asked := r.Send(use+`list_threads {"query":"thread"}`, create)
	r.mentions(r.Answer(wire.AnswerDeny).Summary, "create thread")
	r.Finish(asked)
	r.mentions(r.items(wire.KindTool)[0].Tool.Output, r.ID, "yours")

	r.mode(wire.ModeEdits)
	r.Mark()
	r.Ask(create, use+`wait {"thread":"Helper"}`, use+`propose_schedule {"action":"create","when":"every day at 9","prompt":"Triage"}`)
	r.mentions(r.items(wire.KindTool)[1].Tool.Output, "completed", "helped")
	testbed.Call(r.bed, wire.AnswerInbox, wire.InboxAnswer{ByID: wire.ByID{ID: r.Open(wire.InboxProposal).ID}, Answer: wire.AnswerDeny})
	testbed.Call(r.bed, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: "Helper"}})
}

func steers(r *rig) {
	r.mode(wire.ModeFull)
	first := r.Send("!run touch begun; until [ -e steered ]; do sleep 0.02; done")
	r.bed.Await("the command", func() bool { return exists(r.path("begun")) })
	second := testbed.Call(r.bed, wire.SendPrompt, wire.NewPrompt{Target: r.Target, Text: "!say new course", Steer: true})
	r.Until("the write", func(e wire.Event) bool {
		return e.Topic == wire.TopicQueue && !slices.ContainsFunc(e.Queue, func(p wire.Prompt) bool { return p.Stage == wire.Queued })
	})
	r.equal("releasing the command", os.WriteFile(r.path("steered"), nil, 0o600), nil)
	r.equal("reply", r.Finish(second).Reply, "new course")
	r.equal("outcome", r.Finish(first).Outcome, wire.TurnCompleted)
	r.equal("times sent", strings.Count(r.history(), "new course"), 1)
	// A harness that had already moved on runs it as the next turn.
	r.equal("prompts", r.shape(wire.KindPrompt), "prompt prompt")
	r.equal("joined", r.items(wire.KindPrompt)[1].Steered, len(r.items(wire.KindTurn)) == 1)
}

func asksQuestions(r *rig) {
	r.mode(wire.ModeFull)
	prompt := r.Send("!ask Which bee? | Mason | Leafcutter", "!say noted")
	asked := r.Open(wire.InboxQuestion)
	r.equal("question", asked.Questions[0].Text, "Which bee?")
	r.equal("choice", asked.Questions[0].Choices[1].Label, "Leafcutter")
	testbed.Call(r.bed, wire.AnswerInbox, wire.InboxAnswer{ByID: wire.ByID{ID: asked.ID}, Answer: wire.AnswerReply, Replies: [][]string{{"A bumblebee"}}})
	r.equal("reply", r.Finish(prompt).Reply, "noted")
	r.equal("the logged answer", r.items(wire.KindQuestion)[0].Questions[0].Reply[0], "A bumblebee")
	if !r.kind.Scripted {
		r.equal("the model got it", r.sawBlock(func(b testbed.Block) bool { return strings.Contains(b.Text, "A bumblebee") }), true)
	}
}

func (r *rig) sawBlock(matches func(testbed.Block) bool) bool {
	return slices.ContainsFunc(r.latest().Messages, func(m testbed.Message) bool {
		return slices.ContainsFunc(m.Content, func(b testbed.Block) bool { return matches(b) || slices.ContainsFunc(b.Content, matches) })
	})
}

func keepsTodos(r *rig) {
	r.Ask("!todo dig | line | seal")
	want := []wire.Todo{{Text: "dig", State: wire.TodoDone}, {Text: "line", State: wire.TodoActive}, {Text: "seal", State: wire.TodoPending}}
	if got := r.tab().Todos; !slices.Equal(got, want) {
		r.Fatalf("%+v", got)
	}
}

func nestsSubagents(r *rig) {
	r.mode(wire.ModeAsk)
	r.bed.Model.On("scout the meadow", "!run touch scouted", "!say clover found")
	prompt := r.Send("!agent scout the meadow", "!say the scout is back")
	r.equal("the subagent's call", r.Answer(wire.AnswerAllow).Summary, "touch scouted")
	r.equal("reply", r.Finish(prompt).Reply, "the scout is back")
	tools := r.items(wire.KindTool)
	child := tools[slices.IndexFunc(tools, func(item wire.Item) bool { return item.Tool.Kind == wire.ToolShell })]
	r.equal("nested", slices.ContainsFunc(tools, func(item wire.Item) bool { return item.ID == child.Parent && item.Tool.Kind == wire.ToolAgent }), true)
}

func plans(r *rig) {
	r.mode(wire.ModeFull)
	r.Send("/plan the nest", "!write "+r.path("early.txt")+" no", "!plan Find a hollow stem")
	plan := r.Open(wire.InboxPlan)
	r.mentions(plan.Input, "Find a hollow stem")
	r.equal("plan mode", r.tab().Plan, true)
	r.equal("edited while planning", exists(r.path("early.txt")), false)
	testbed.Call(r.bed, wire.AnswerInbox, wire.InboxAnswer{ByID: wire.ByID{ID: plan.ID}, Answer: wire.AnswerAllow})
	r.Ask("!write " + r.path("late.txt") + " yes")
	r.equal("plan mode", r.tab().Plan, false)
	r.equal("edited after approval", r.contents("late.txt"), "yes")
	r.equal("the logged answer", r.items(wire.KindPlan)[0].Answer, wire.AnswerAllow)
}

func seesImages(r *rig) {
	var picture bytes.Buffer
	r.equal("encoding", png.Encode(&picture, image.NewGray(image.Rect(0, 0, 32, 32))), nil)
	shot := testbed.Call(r.bed, wire.AddAttachment, wire.Upload{Name: "shot.png", Data: picture.Bytes()})
	notes := testbed.Call(r.bed, wire.AddAttachment, wire.Upload{Name: "notes.txt", Data: []byte("pollen count")})
	r.Finish(testbed.Call(r.bed, wire.SendPrompt, wire.NewPrompt{Target: r.Target, Text: "look", Attachments: []string{shot.ID, notes.ID}}))
	r.equal("the model saw an image", r.sawBlock(func(b testbed.Block) bool { return b.Type == "image" }), true)
	path := r.bed.Home.State("attachments", notes.ID, notes.Name)
	r.mentions(r.history(), path)
	r.Ask("!read " + path)
	r.mentions(r.items(wire.KindTool)[0].Tool.Output, "pollen count")
}

func (r *rig) offer() wire.Offer {
	return testbed.Call(r.bed, wire.GetOffer, wire.OfferQuery{Harness: r.kind.Name, Place: wire.Place{Thread: r.ID}})
}

func changesModel(r *rig) {
	r.Ask("!say on the default")
	models := r.offer().Models
	other := slices.IndexFunc(models, func(m wire.Model) bool { return m.Small && !m.Default })
	if other < 0 {
		other = slices.IndexFunc(models, func(m wire.Model) bool { return !m.Default })
	}
	var before string
	if !r.kind.Scripted {
		before = r.latest().Model
	}
	r.Ask("/model " + models[other].ID)
	r.equal("model", r.tab().Model, models[other].ID)
	r.Ask("hello from another model")
	r.equal("the model changed", r.kind.Scripted || r.latest().Model != before, true)
	r.Ask("/model default")

	efforts := models[slices.IndexFunc(models, func(m wire.Model) bool { return m.Default })].Efforts
	r.mentions(r.Finish(r.Send("/effort heroic")).Reason, "heroic")
	if len(efforts) > 0 {
		r.Ask("/effort " + efforts[0])
		r.Ask("hello with less effort")
		if !r.kind.Scripted {
			r.equal("effort", r.latest().Config.Effort, efforts[0])
			r.equal("model", r.latest().Model, before)
		}
	}
	r.Ask("/effort default")
}

func goesFast(r *rig) {
	r.Ask("!say at the usual speed")
	models := r.offer().Models
	// The default if it can, or else the last that can: Claude Code lists one first that a subscription gets at the usual speed.
	models = slices.DeleteFunc(models, func(m wire.Model) bool { return !m.Fast })
	fast := models[len(models)-1]
	if at := slices.IndexFunc(models, func(m wire.Model) bool { return m.Default }); at >= 0 {
		fast = models[at]
	}
	r.Ask("/model " + fast.ID)
	r.Ask("/fast")
	r.Ask("hurry")
	r.equal("fast on "+fast.ID, r.latest().Speed, "fast")
	r.Ask("/fast")
	r.Ask("no hurry")
	r.equal("fast", r.latest().Speed == "fast", false)
}

func outlastsALimit(r *rig) {
	prompt, queued := r.Send("!limit 3600"), r.Send("!say queued")
	wait := r.Until("the wait", func(e wire.Event) bool { return e.ID == r.ID && e.Thread != nil && e.Thread.State == wire.Waiting }).Thread.Conversations[0].Wait
	if minutes := wait.Until.Sub(prompt.Time).Minutes(); wait.For != wire.ForQuota || minutes < 58 || minutes > 63 {
		r.Fatalf("waits for %s, for %v minutes", wait.For, minutes)
	}
	testbed.Call(r.bed, wire.RetryTab, r.Target)
	r.equal("outcome", r.Finish(prompt).Outcome, wire.TurnCompleted)
	r.equal("next reply", r.Finish(queued).Reply, "queued")
	r.equal("log", r.shape(wire.KindPrompt, wire.KindTurn), "prompt turn prompt turn")
}

func compacts(r *rig) {
	r.Ask("one thing")
	r.Ask("another thing")
	before := len(r.latest().Messages)
	r.Ask("/compact")
	r.mentions(strings.ToLower(r.items(wire.KindNotice)[0].Text), "compact")
	r.Ask("and now")
	r.equal("the context is shorter", len(r.latest().Messages) < before+2, true)
}

func makesATitle(r *rig) {
	r.bed.Model.OnJob("tessellation", "“Cell shapes”")
	made := r.bed.Drive(testbed.Call(r.bed, wire.CreateThread, wire.NewThread{Dir: r.bed.Dir, Harness: r.kind.Name}))
	defer testbed.Call(r.bed, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: made.ID}})
	made.Ask("Please explain at some length why the tessellation of a comb is made of hexagons")
	made.Until("the title", func(e wire.Event) bool { return e.Thread != nil && e.Thread.Title == "Cell shapes" })
}

func switchesToItsTUI(r *rig) {
	r.mode(wire.ModeFull)
	rule := testbed.Call(r.bed, wire.AddRule, wire.NewRule{Effect: wire.Deny, Tool: wire.ToolShell, Pattern: "touch forbidden"})
	defer testbed.Call(r.bed, wire.RemoveRule, wire.ByID{ID: rule.ID})
	r.bed.Model.On("typed there", "!run touch forbidden", "!say answered there")
	r.Ask("!say said in the chat")
	terminal := wire.ByID{ID: testbed.Call(r.bed, wire.ShowView, wire.ViewChange{Target: r.Target, View: wire.ViewTerminal}).Terminal}
	var screen wire.Screen
	defer func() { r.Logf("the screen last showed:\n%s", screen.Text) }()
	shows := func(text string) bool {
		screen, _ = client.Call(r.Context(), r.bed.Client, wire.ReadScreen, terminal)
		return strings.Contains(screen.Text, text)
	}
	r.bed.Await("the same session", func() bool { return shows("said in the chat") })
	r.Mark()
	queued := r.Send("!say back in the chat")
	r.equal("state", r.Now().State, wire.Waiting)
	testbed.Call(r.bed, wire.TypeInTerminal, wire.Keys{ByID: terminal, Text: "\x1b[200~typed there\x1b[201~"})
	r.bed.Await("the typing", func() bool { return shows("typed there") })
	testbed.Call(r.bed, wire.TypeInTerminal, wire.Keys{ByID: terminal, Enter: true})
	r.Until("its turn", func(e wire.Event) bool { return e.Item != nil && e.Item.Kind == wire.KindTurn })
	r.equal("log", r.shape(wire.KindPrompt, wire.KindReply), "prompt reply")
	r.equal("origin", r.items(wire.KindPrompt)[0].Origin, wire.FromTerminal)
	r.equal("reply", r.items(wire.KindReply)[0].Text, "answered there")
	r.equal("the gate was passed by", exists(r.path("forbidden")), r.kind.TerminalSight != wire.SeesAll)

	testbed.Call(r.bed, wire.ShowView, wire.ViewChange{Target: r.Target, View: wire.ViewChat})
	r.equal("reply", r.Finish(queued).Reply, "back in the chat")
	r.mentions(r.history(), "said in the chat", "typed there")
	r.equal("terminals", len(testbed.Call(r.bed, wire.ListTerminals, wire.TerminalFilter{})), 0)
}
