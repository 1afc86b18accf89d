package testbed

// OpenCodeOverACP is the settings for the harness acp-opencode: the real OpenCode as an ACP agent,
// set to ask before it edits or runs anything, and to go on after a denial.
const OpenCodeOverACP = `[harness.acp-opencode]
acp = ["env", 'OPENCODE_CONFIG_CONTENT={"permission":{"bash":"ask","edit":"ask"},"experimental":{"continue_loop_on_deny":true}}', "opencode", "acp"]
`
