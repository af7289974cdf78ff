package responses

import "github.com/tracewalk/tracewalk/model/count"

// Forget implements reader.Forgetter.
func (rd *reducer) Forget(window *count.Window) { rd.idLess.Forget(window) }

// Forget implements reader.Forgetter.
func (s *sharedState) Forget(window *count.Window) {
	s.ids.Forget(window)
	count.Forget(window, &s.traces)
}
