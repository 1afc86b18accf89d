package delegate

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// The oracle keeps the whole relation "waits for, however indirectly".
func TestAWaitIsRefusedExactlyWhenItWouldCloseACircle(t *testing.T) {
	const agents = 6
	rapid.Check(t, func(t *rapid.T) {
		var d Delegates
		var reaches [agents][agents]bool
		for i := range agents {
			reaches[i][i] = true
		}
		for _, pair := range rapid.SliceOf(rapid.IntRange(0, agents*agents-1)).Draw(t, "waits") {
			from, to := pair/agents, pair%agents
			err := d.begin(&wait{strconv.Itoa(from), strconv.Itoa(to)})
			if (err != nil) != reaches[to][from] {
				t.Fatalf("%d waiting for %d: %v", from, to, err)
			}
			for i := 0; i < agents && err == nil; i++ {
				for j := range agents {
					reaches[i][j] = reaches[i][j] || reaches[i][from] && reaches[to][j]
				}
			}
		}
	})
}
