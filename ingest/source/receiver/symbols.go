package receiver

import (
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// maxSymbolBytes is how large the intake's own table of symbols grows before it starts afresh.
const maxSymbolBytes = 4 << 20

// renewSymbols lets go of the texts of earlier requests, but for those that a reducer still has.
func (in *intake) renewSymbols() {
	in.window.Advance(func(record.Symbol) bool { return false })
	held := record.NewHeld(in.symbols)
	for _, requests := range in.streams {
		reader.ForgetIn(requests.reducers, &in.window)
		reader.ForgetIn(requests.states, &in.window)
		held.AddAll(requests.reducers)
		held.AddAll(requests.states)
	}
	in.useSymbols(held.Symbols())
}

func (in *intake) useSymbols(symbols *record.Symbols) {
	in.symbols = symbols
	in.reducerSymbols.Switch(symbols)
	in.batch = nil
}
