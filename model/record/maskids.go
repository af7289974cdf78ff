package record

import (
	"encoding/binary"

	"github.com/tracewalk/tracewalk/model/field"
)

// A record with no id is known by a hash of what it says. In a redacted copy, which has all the
// rest, that hash would let a reader test guesses at what was left out: two for a yes or no.
// So a copy gets a keyed hash in its place, unless the copy has all that went into it.

// HidesID reports whether a record's ID is a hash of something that is not passed on.
func (m *Mask) HidesID(symbols *Symbols, r *Record) bool {
	if m.Keeps(field.SpanID) {
		return false
	}
	if !r.Flags.Has(Anonymous) {
		return r.Flags.Has(HashedID)
	}
	hides := func(meaning field.Meaning, label Symbol) bool {
		return label != 0 && m.Symbol(symbols, meaning, label) != symbols.Text(label)
	}
	hidesNames := hides(field.Agent, r.Agent) || hides(field.Tool, r.Tool) || hides(field.Model, r.Model) || hides(field.TraceID, r.Trace)
	if r.Flags.Has(HashesText) || hidesNames {
		return true
	}
	if !r.Flags.Has(LedgerRow) {
		// The id of a line with counts leaves out a title.
		_, isTitle := symbols.TitleStart(r.Name)
		return hides(field.Name, r.Name) && (!isTitle || r.Usage.Tokens() == 0)
	}
	// The id of a row covers each of its labels.
	return r.Address != 0 && !m.Keeps(field.Address) || hides(field.User, r.User) || hides(field.Project, r.Project) ||
		hides(field.Name, r.Name) || hides(field.Run, r.Run) || hides(field.Session, r.Session) ||
		hides(field.Service, r.Service) || hides(field.Provider, r.Provider) || hides(field.RequestModel, r.RequestModel)
}

// HidesTrace reports whether the flags of a span show that the id of its trace is such a hash.
func (m *Mask) HidesTrace(flags Flags) bool {
	return flags.Has(HashedTrace) && !m.Keeps(field.TraceID)
}

// Call returns what is passed on of a record's Call.
func (m *Mask) Call(r *Record) Key {
	isMadeUp := !r.Flags.Has(Anonymous) || r.Call.ID() == r.ID
	if r.Call == 0 || !r.Flags.Has(HashesText|HashedID) || !isMadeUp || m.Keeps(field.SpanID) {
		return r.Call
	}
	return Key(r.Call.ID().Keyed())
}

// Keyed returns an id that stands for this one throughout this run of the program, and says nothing of it.
func (id ID) Keyed() ID {
	return ID(field.KeyedHash(binary.BigEndian.AppendUint64(nil, uint64(id))) | 1)
}
