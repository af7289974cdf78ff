package reader

import "github.com/tracewalk/tracewalk/model/count"

// Forgetter is a Reducer, or a Shared state, that remembers something of each record. It is
// asked to forget whenever a reading that goes on for ever drops its oldest spans.
type Forgetter interface {
	// Forget calls count.Forget on each table that grows.
	Forget(*count.Window)
}

// ForgetIn asks those of some reducers or states that are Forgetters to forget.
func ForgetIn[K comparable, V any](states map[K]V, window *count.Window) {
	for _, state := range states {
		if forgetter, ok := any(state).(Forgetter); ok {
			forgetter.Forget(window)
		}
	}
}
