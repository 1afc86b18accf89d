package settings

import (
	"cmp"
	"slices"
	"strings"

	"osmia/core/wire"
)

const pullKeys = "review, reviewer, team, feedback_agent, feedback_permissions, wake_on_comments, wake_on_checks and trust"

// Reviewers are who reviews, the lead first: the team or the single reviewer, as the settings say unless team does.
func (s Settings) Reviewers(team *bool) ([]wire.Setup, error) {
	if !*cmp.Or(team, new(s.Pulls.Review == wire.ByTeam)) {
		one := s.Pulls.Reviewer
		one.Harness = cmp.Or(one.Harness, s.Harness)
		return []wire.Setup{one}, nil
	}
	if len(s.Pulls.Team) == 0 {
		return nil, wire.Errorf(wire.Invalid, "there is no review team yet; choose %d to %d models in Settings, or as team under [pulls] in settings.toml", wire.MinTeam, wire.MaxTeam)
	}
	return slices.Clone(s.Pulls.Team), nil
}

// CheckTeam refuses a team of the wrong size, or one in which a model would vote twice.
func CheckTeam(team []wire.Setup) error {
	if len(team) < wire.MinTeam || len(team) > wire.MaxTeam {
		return wire.Errorf(wire.Invalid, "a team has %d to %d members, and this one has %d", wire.MinTeam, wire.MaxTeam, len(team))
	}
	for i, member := range team {
		if member.Harness == "" {
			return wire.Errorf(wire.Invalid, "member %d of the team has no harness; choose one", i+1)
		}
		if slices.ContainsFunc(team[:i], func(other wire.Setup) bool { return other.Harness == member.Harness && other.Model == member.Model }) {
			member.Effort = ""
			return wire.Errorf(wire.Invalid, "%.100q is in the team twice; give each member a model of its own", spellAgent(member))
		}
	}
	return nil
}

func (r *reading) readPulls(e entry) error {
	p := &r.Pulls
	switch strings.Join(e.path[1:], ".") {
	case "review":
		return take(&p.Review, e, oneOf(wire.ByOne, wire.ByTeam))
	case "reviewer":
		return take(&p.Reviewer, e, r.agent)
	case "team":
		return take(&p.Team, e, r.team)
	case "feedback_agent":
		permissions := p.Feedback.Permissions
		err := take(&p.Feedback, e, r.agent)
		p.Feedback.Permissions = permissions
		return err
	case "feedback_permissions":
		if e.value == "" {
			return nil
		}
		return take(&p.Feedback.Permissions, e, mode)
	case "wake_on_comments":
		return take(&p.WakeOnComments, e, boolean)
	case "wake_on_checks":
		return take(&p.WakeOnChecks, e, boolean)
	case "trust":
		return take(&p.Trust, e, oneOf(wire.TrustMe, wire.TrustMembers, wire.TrustEveryone))
	}
	return unknownKey(e, "[pulls] has "+pullKeys)
}

// agent reads HARNESS[:MODEL] [EFFORT]. A model's name may have colons of its own.
func (r *reading) agent(value any) (agent wire.Setup, err error) {
	text, ok := value.(string)
	words := strings.Fields(text)
	if !ok || len(words) > 2 {
		return agent, isNot(value, `a harness, with a model and an effort if you like, such as "claude" or "claude:opus high"`)
	}
	words = append(words, "", "")
	agent.Harness, agent.Model, _ = strings.Cut(words[0], ":")
	agent.Effort = words[1]
	if agent != (wire.Setup{}) {
		_, err = r.harnessName(agent.Harness)
	}
	return agent, err
}

func spellAgent(agent wire.Setup) string {
	return strings.TrimSpace(strings.TrimSuffix(agent.Harness+":"+agent.Model, ":") + " " + agent.Effort)
}

func (r *reading) team(value any) ([]wire.Setup, error) {
	words, ok := value.([]string)
	if !ok {
		return nil, isNot(value, `a list such as ["claude:opus", "codex"], the lead first`)
	}
	team := make([]wire.Setup, len(words))
	for i, word := range words {
		var err error
		if team[i], err = r.agent(word); err != nil {
			return nil, err
		}
	}
	if len(team) == 0 {
		return team, nil
	}
	return team, CheckTeam(team)
}

func pullChanges(edit wire.PullSettingsEdit) []change {
	all := slices.Concat(
		given("pulls.review", (*string)(edit.Review)), given("pulls.trust", (*string)(edit.Trust)),
		given("pulls.wake_on_comments", edit.WakeOnComments), given("pulls.wake_on_checks", edit.WakeOnChecks),
	)
	if edit.Reviewer != nil {
		all = append(all, given("pulls.reviewer", new(spellAgent(*edit.Reviewer)))...)
	}
	if edit.Team != nil {
		words := make([]string, len(edit.Team))
		for i, member := range edit.Team {
			words[i] = spellAgent(member)
		}
		all = append(all, given("pulls.team", &words)...)
	}
	if agent := edit.Feedback; agent != nil {
		all = slices.Concat(all, given("pulls.feedback_agent", new(spellAgent(*agent))), given("pulls.feedback_permissions", (*string)(&agent.Permissions)))
	}
	return all
}
