// Package snapshot keeps the state of a thread's folders from before each turn, in git
// directories of Osmia's own. It adds nothing to the owner's repository.
package snapshot

import (
	"osmia/core/git"
	"osmia/core/platform"
	"osmia/core/store"
)

// Snapshots keeps the snapshots of one data folder.
type Snapshots struct {
	Store *store.Store
	Home  platform.Home
	Git   git.Git
}
