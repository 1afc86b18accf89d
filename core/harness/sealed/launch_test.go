package sealed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/conversation"
	"osmia/core/harness"
	"osmia/core/wire"
)

func (r *rig) turn(name, dir, text string) wire.Prompt {
	owner := conversation.Caller{}
	thread := must(r.engine.CreateThread(r.Context(), owner, wire.NewThread{Dir: dir, Title: "Feedback", Harness: name, Permissions: wire.ModeFull}))
	prompt := must(r.engine.Send(r.Context(), owner, wire.NewPrompt{Target: wire.Target{Thread: thread.ID}, Text: text}))
	return must(r.engine.Await(r.Context(), wire.ByID{ID: prompt.ID}))
}

// converse runs one turn in a new thread, and gives what the model was sent and the markers that were left.
func (r *rig) converse(name, dir string, seal func(*harness.Launch), lines ...string) (sent, ran string) {
	r.seal = seal
	if done := r.turn(name, dir, strings.Join(lines, "\n")); done.Outcome != wire.TurnCompleted {
		r.Fatalf("got %+v", done)
	}
	return r.latest().Raw, fmt.Sprint(r.markers())
}

// Each option's run also shows that what the other leaves out would otherwise have run.
func TestALaunchLeavesOutTheUsersExtensionsOrTheBranchs(t *testing.T) {
	eachHarness(t, func(r *rig, s subject) {
		r.extendUser()
		// The owner trusts the repository, of which the branch is a worktree.
		r.bed.Git(r.bed.Dir, "init")
		r.bed.Commit(r.bed.Dir, "README", "A shop")
		r.edit(".codex/config.toml", "stream_max_retries = 0\n", fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", r.bed.Dir))
		dir := filepath.Join(r.bed.User, "branch")
		r.bed.Git(r.bed.Dir, "worktree", "add", dir)
		r.extendBranch(dir)
		read := "!read " + filepath.Join(dir, "src/cart.go")
		if s.name == "opencode" {
			r.seal = func(l *harness.Launch) { l.Untrusted = true }
			for _, entry := range []string{".opencode", "opencode.json"} {
				r.mentions(fmt.Sprint(r.turn(s.name, filepath.Join(dir, "src"), "Hello")), "this branch has "+entry+",")
				must(0, os.RemoveAll(filepath.Join(dir, entry)))
			}
		}

		sent, ran := r.converse(s.name, dir, func(l *harness.Launch) { l.Untrusted = true }, "Use $three and $four.", read, "!run "+r.touch("command"))
		r.mentions(ran, "user-plugin", "user-server", "command")
		r.omits(ran, "branch-")
		r.mentions(sent, "package cart")
		r.omits(sent, orders)

		r.extendBranch(dir)
		// Osmia's server refuses this by itself, with no daemon.
		tool := "!tool " + strings.Replace(s.prefix, "_files", "", 1) + wire.CallbackTool + " {}"
		fetch := "!run git ls-remote " + r.bed.Model.URL + "/none; echo config:$XDG_CONFIG_HOME"
		sent, ran = r.converse(s.name, dir, func(l *harness.Launch) { l.Withhold = true }, read, fetch, tool)
		r.omits(ran, "user-plugin", "-server")
		r.mentions(sent, orders+" top", "404 page not found", "missing properties")
		r.omits(sent, "/holders/")
	})
}

func TestAnOpenCodePluginThatCannotBeLeftOutBlocksAReviewer(t *testing.T) {
	r := newRig(t)
	r.bed.Write(r.bed.User, "more.json", `{"plugin":["./mine.js"]}`, "mine.js", "export const mine = async () => ({});")
	r.env = append(r.env, "OPENCODE_CONFIG="+r.bed.User+"/more.json")
	_, err := r.engine.RunReviewer(r.Context(), r.job("opencode", "", "Review this"))
	r.mentions(fmt.Sprint(err), "more.json, which Osmia cannot leave out")
}

// OpenCode's terminal is only a client of the server that the test above has sealed.
func TestTheUsersExtensionsStayOutOfATerminalOnAResumedSession(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"claude", "codex"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.extendUser()
			r.edit(".codex/config.toml", "stream_max_retries = 0\n", fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", r.bed.Dir))
			r.seal = func(l *harness.Launch) { l.Withhold = true }
			first := r.turn(name, r.bed.Dir, "!say said before")
			tab := must(r.engine.ShowView(r.Context(), wire.ViewChange{Target: wire.Target{Thread: first.Thread}, View: wire.ViewTerminal}))
			enter := func(shown string, keys wire.Keys) {
				r.bed.Await(shown, func() bool {
					screen, _ := r.engine.Terminals.Screen(r.Context(), tab.Terminal)
					return strings.Contains(screen.Text, shown)
				})
				keys.ID = tab.Terminal
				must(0, r.engine.Terminals.Type(r.Context(), keys))
			}
			enter("said before", wire.Keys{Text: "\x1b[200~typed there\x1b[201~"})
			enter("typed there", wire.Keys{Enter: true})
			r.bed.Await("its prompt", func() bool { return strings.Contains(r.latest().Raw, "typed there") })
			r.omits(fmt.Sprint(r.markers()), "user-plugin", "user-server")
		})
	}
}
