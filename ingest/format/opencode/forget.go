package opencode

import (
	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// Forget implements reader.Forgetter.
func (rd *reducer) Forget(window *count.Window) {
	count.ForgetUnless(window, &rd.threads, func(_ record.Symbol, thread *turns.Thread) bool {
		return thread == rd.thread || window.HasTrace(thread.Turn())
	})
}

// storageState is the storageReducer as the state that all files share. Only that forgets, or
// else it would do so once for each file.
type storageState struct{ reducer storageReducer }

// Forget implements reader.Forgetter.
func (s *storageState) Forget(window *count.Window) {
	count.Forget(window, &s.reducer.turnOf)
	count.Forget(window, &s.reducer.firsts)
	count.Forget(window, &s.reducer.tentative)
}
