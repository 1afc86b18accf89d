package testbed

import (
	"os"
	"path/filepath"
)

// Subscribe signs Claude Code in with a made-up subscription instead of a key, for only then does it tell
// when a usage limit resets. It must come before the daemon starts.
func (b *Bed) Subscribe() {
	b.t.Helper()
	path := filepath.Join(b.User, ".profile")
	profile, err := os.ReadFile(path)
	b.must(err)
	// A subscriber's Claude Code may ask after its account. The model's server, as its proxy, refuses that.
	more := "unset ANTHROPIC_API_KEY\nexport CLAUDE_CODE_OAUTH_TOKEN=" + madeUpKey + " HTTPS_PROXY=" + b.Model.URL + " NO_PROXY=127.0.0.1\n"
	b.must(os.WriteFile(path, append(profile, more...), 0o600))
}
