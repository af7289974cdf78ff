package reader

import "github.com/tracewalk/tracewalk/model/record"

// Reducer turns the drafts of one format in one file into records, in file order. It
// keeps the state that a decoder cannot, such as running totals or tools that await a result.
type Reducer interface {
	// Reduce calls emit for each span that the draft adds or changes; the store merges the
	// parts of a span. A file may be followed for ever, so nothing can wait for its end.
	// A span's details are those of each Origin that it is emitted with. The draft is
	// valid only during the call, and emit does not keep its argument.
	Reduce(d *Draft, emit func(*record.Record))
}

// Withholder is a Reducer that holds back records which any program might have printed,
// until the file proves to be of its format.
type Withholder interface {
	// Release emits those records, because a file that the user named has nothing else.
	Release(emit func(*record.Record))
}

// Reviewer is a Reducer with a doubt that only a whole file can show.
type Reviewer interface {
	// Review returns the doubt that stands if the file ends here, or the zero Doubt.
	Review() record.Doubt
}

// File is what a Reducer knows about its file.
type File struct {
	Path    string
	Symbols *record.Symbols
	// States is the same map for every file of a load. Use it through Shared.
	States map[any]any
	// Doubt raises a doubt about the file as a whole. One about a span goes on its record.
	Doubt func(record.Doubt)
	// StoredCalls returns the calls that any file has given a trace so far, in the order that they came.
	StoredCalls func(trace record.Symbol) []*record.Record
	// TitleSession adds to what the session with an id is called.
	TitleSession func(session string, title record.SessionTitle)
}

// Shared returns the one T that the reducers of all files have in common, for what may be
// copied from file to file. It needs no lock, as all reducers run on one goroutine.
func Shared[T any](file File) *T { return stateIn[T](file.States) }

// stateIn returns the T in states, and adds a zero one if there is none.
func stateIn[T any](states map[any]any) *T {
	key := (*T)(nil)
	state, ok := states[key].(*T)
	if !ok {
		state = new(T)
		states[key] = state
	}
	return state
}
