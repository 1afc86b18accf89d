package conversation

import (
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

// checkSeal refuses a launch that asks a harness to leave out what it cannot.
func checkSeal(kind harness.Harness, launch harness.Launch) error {
	switch {
	case !kind.Seals && (launch.Withhold || launch.Untrusted):
		return wire.Errorf(wire.Invalid, "%s cannot run without its plugins and the folder's hooks; choose Claude Code, Codex or OpenCode", kind.Label)
	case launch.Untrusted && launch.Screen != "":
		return wire.Errorf(wire.Conflict, "%s's own terminal would load this branch's configuration; stay in the chat, or trust the branch first", kind.Label)
	}
	return nil
}

// sealedEnv is the login shell's environment as a launch gets it.
func sealedEnv(env []string, launch harness.Launch) []string {
	if launch.Reads != "" {
		return reviewerEnv(env)
	}
	return env
}

// reviewerEnv has nothing that signs in to GitHub.
func reviewerEnv(env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "GH_") || strings.Contains(name, "GITHUB_") || name == "SSH_AUTH_SOCK"
	})
}
