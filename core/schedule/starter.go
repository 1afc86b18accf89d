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
	}, {
		ID: "reviews", Name: "Review what awaits me", When: "every weekday at 8",
		About: "Reviews each pull request that asks for your review. You confirm what is posted.",
		Prompt: "Use Osmia's list_pulls tool to find the pull requests that await my review. For each one that needs a review and is not a draft, " +
			"up to ten, call start_review with changed set to true. Do not review any yourself, and post nothing. " +
			"End with a list of those that you started. If none needs a review, say so in one line.",
	}}
}
