package schedule

import "osmia/core/wire"

// Starters lists ready-made schedules, for the owner to adjust.
func Starters() []wire.Starter {
	return []wire.Starter{{
		ID: "dependencies", Name: "Dependency check", When: "every monday at 9", Worktree: true,
		About: "Finds outdated and vulnerable dependencies, and tries the safe updates.",
		Prompt: "Check this project's dependencies with its own package manager. List those that have a known vulnerability or a newer version. " +
			"Apply the patch and minor updates, run the tests, and take back any update that breaks them. Do not push. " +
			"End with what you updated, what you left and why. If all is up to date, say so in one line.",
	}, {
		ID: "digest", Name: "Daily digest", When: "every weekday at 9",
		About: "Sums up what changed since the last working day, and what needs a look.",
		Prompt: "Sum up what changed in this project since the start of the last working day: commits on every branch, and work that is not committed. " +
			"Group it by subject, name the authors, and put anything risky or unfinished first. Change no files. " +
			"Keep it under 200 words. If nothing changed, say so in one line.",
	}}
}
