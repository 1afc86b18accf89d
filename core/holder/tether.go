package holder

import "sync"

// tethered is a child that ends when its client goes, however that happens.
type tethered struct {
	held
	dir     string
	reaping sync.Mutex
}

func (t *tethered) serve(conn *framed) {
	t.held.serve(conn)
	t.reaping.Lock()
	defer t.reaping.Unlock()
	_ = Reap(t.dir)
}

// run outlasts a reaping, since what the child started can take longer to end than the child.
func (t *tethered) run() {
	t.held.run()
	t.reaping.Lock()
}
