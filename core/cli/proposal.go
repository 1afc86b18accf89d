package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

// proposalFor is an operation on one thing, as a proposal. It is empty if that cannot be proposed.
func proposalFor(op wire.Spec, ref string) wire.NewProposal {
	return map[wire.Spec]wire.NewProposal{
		wire.PauseSchedule.Spec: {Pause: ref}, wire.ResumeSchedule.Spec: {Resume: ref},
		wire.CancelSchedule.Spec: {Delete: ref}, wire.ArchiveThread.Spec: {Archive: ref},
	}[op]
}

// orPropose turns the refusal of an agent's change into a proposal for the owner. Any other error is returned as it is.
func (a *app) orPropose(ctx context.Context, refusal error, change wire.NewProposal) error {
	if !wire.Is(refusal, wire.Forbidden) || change == (wire.NewProposal{}) {
		return refusal
	}
	change.Key = keyOr(change.Key)
	proposal, err := persist(ctx, a, wire.AddProposal, change)
	switch {
	case err != nil:
		return err
	case proposal.ID == "":
		return a.show(proposal, "Archived.")
	}
	return a.show(proposal, "%s\nFor the answer, run: osmia proposal %s --wait", oneLine(plain(proposal.Explain())), proposal.ID)
}

// whyStale is empty if the proposal can still be confirmed, or if that is not known. Confirming it checks again.
func (a *app) whyStale(ctx context.Context, id string) string {
	if proposal, _ := persist(ctx, a, wire.GetProposal, wire.ByID{ID: id}); proposal.State == wire.ProposalStale {
		return proposal.Reason
	}
	return ""
}

func (a *app) proposalCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "proposal ID", Short: "Show what became of an agent's proposal",
		Example: "  osmia proposal k3f9\n  osmia proposal k3f9 --wait", ValidArgsFunction: a.inboxItems(wire.InboxProposal),
	}
	wait := command.Flags().Bool("wait", false, "wait for the owner's answer, for up to a minute")
	command.RunE = run(func(ctx context.Context, args []string) error {
		ref := wire.ByID{ID: args[0]}
		proposal, err := persist(ctx, a, wire.GetProposal, ref)
		if err == nil && *wait {
			proposal, err = persist(ctx, a, wire.AwaitProposal, wire.ProposalWait{ByID: ref, Until: time.Now().Add(time.Minute)})
		}
		if err != nil {
			return err
		}
		return a.show(proposal, "%s", plain(proposal.Explain()))
	})
	return command
}
