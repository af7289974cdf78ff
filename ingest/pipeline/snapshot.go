package pipeline

import "github.com/tracewalk/tracewalk/model"

// Snapshot returns the store with all that was handed over before, which the latest Update may lack.
func (s *Sink) Snapshot() *model.Snapshot {
	taken := make(chan *model.Snapshot, 1)
	s.tellWriter(func(w *writer) {
		w.useStore(func() { w.update.Snapshot = w.store.Snapshot() })
		taken <- w.update.Snapshot
	})
	return <-taken
}
