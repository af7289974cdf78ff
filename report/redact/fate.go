package redact

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Fate is what becomes of a value in a copy.
type Fate uint8

// The fates, the most revealing first.
const (
	Kept     Fate = iota
	Masked        // cut to two characters
	Replaced      // by a pseudonym, or by a word that counts the same, such as "error"
	Added         // under a key of ours, such as the size of a tool's result
	Dropped
)

func (f Fate) String() string {
	return [...]string{"kept", "masked", "replaced", "added", "dropped"}[f]
}

// Outcome is a field and what became of some of its values.
type Outcome struct {
	Field string
	Fate  Fate
}

// Tally counts the values of each Outcome.
type Tally map[Outcome]int

// Sorted lists the outcomes by fate, then by field.
func (t Tally) Sorted() []Outcome {
	return slices.SortedFunc(maps.Keys(t), func(a, b Outcome) int {
		return cmp.Or(cmp.Compare(a.Fate, b.Fate), cmp.Compare(a.Field, b.Field))
	})
}

// count adds a value to the tally, if one is being kept.
func (r *redactor) count(key string, fate Fate) {
	if r.tally == nil {
		return
	}
	if r.mask.Text(key) != key {
		key = "(a key that is an address)"
	}
	r.tally[Outcome{Field: withoutIndexes(key), Fate: fate}]++
}

// countRestated counts an attribute whose value is written under a key of ours.
func (r *redactor) countRestated(key *knownKey, a record.Attribute) {
	m := key.Meaning
	if r.tally == nil || m == field.Title || m == field.Project { // writePrivate counts those two
		return
	}
	_, fate := key.judge(a)
	switch {
	case r.mask.Keeps(m):
		fate = Kept
	case m == field.Address && r.safeAddress(a.Value) != "":
		fate = Replaced
	case isLabel(m) && r.mask.Value(m, a.Value) != a.Value:
		fate = Replaced
	}
	r.count(a.Key, fate)
}

// withoutIndexes makes one field of the members of a list. The result is a copy.
func withoutIndexes(key string) string {
	levels := strings.Split(strings.Clone(key), ".")
	for i, level := range levels {
		if field.IsIndex(level) {
			levels[i] = "N"
		}
	}
	return strings.Join(levels, ".")
}
