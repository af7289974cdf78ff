package redact

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/internal/memo"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
)

// Fate is what becomes of a value in a copy.
type Fate uint8

// The fates, the most revealing first.
const (
	Kept     Fate = iota
	Masked        // cut to two characters
	Replaced      // by a word that counts the same, such as "error"
	Dropped
)

func (f Fate) String() string { return [...]string{"kept", "masked", "replaced", "dropped"}[f] }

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

// policy applies the user's Privacy for one goroutine.
type policy struct {
	privacy   privacy.Policy
	kept      [field.Meanings]bool
	tally     Tally // nil unless it is wanted
	keys      *memo.Memo[knownKey]
	blank     knownKey // the key ""
	addresses *memo.Memo[string]
	salt      string
}

func newPolicy(privacy privacy.Policy) policy {
	p := policy{privacy: privacy, blank: know("", privacy), salt: rand.Text()}
	p.keys = memoOf(func(key string) knownKey { return know(key, privacy) })
	p.addresses = memoOf(price.PublicAddress)
	for m := range p.kept {
		p.kept[m] = privacy.Content
	}
	for _, key := range privacy.Keep {
		p.kept[field.Lookup(key).Meaning] = true
	}
	p.kept[field.Title] = p.kept[field.Title] || privacy.Keeps("title")
	return p
}

func memoOf[T any](compute func(string) T) *memo.Memo[T] {
	return &memo.Memo[T]{Compute: func(text string) (string, T) {
		text = strings.Clone(text)
		return text, compute(text)
	}}
}

// knownKey is what a policy has worked out about a key.
type knownKey struct {
	field.Field
	privacy privacy.KeyPolicy
	quoted  string // as JSON
}

func know(key string, policy privacy.Policy) knownKey {
	return knownKey{field.Lookup(key), policy.Under(key), string(jsonwrite.AppendQuoted(nil, key))}
}

// lookUp returns what is known of a key, which lasts until the next call.
func (p *policy) lookUp(key string) *knownKey {
	if key == "" {
		return &p.blank
	}
	return p.keys.Get(key)
}

// unwanted marks the attributes that an Encoder would neither write nor note.
func (p *policy) unwanted() (unwanted record.Unwanted) {
	for m := range field.Meanings {
		unwanted[m] = p.tally == nil && (isRestated(m) || m.IsContent() && !p.privacy.Reveals())
	}
	return unwanted
}

func (k *knownKey) judge(a record.Attribute) (string, Fate) {
	switch value, ok := k.privacy.PassedOn(a); {
	case !ok:
		return "", Dropped
	case value != a.Value:
		return value, Masked
	}
	return a.Value, Kept
}

// address returns a server's address, or a substitute that prices its calls the same.
func (p *policy) address(address string) string {
	if p.kept[field.Address] {
		return address
	}
	return *p.addresses.Get(address)
}

var pseudonymSeed = maphash.MakeSeed()

// id returns an id, or a pseudonym if it is somebody's address.
func (p *policy) id(id string) string {
	if p.privacy.Content || !field.HoldsAddress(id) {
		return id
	}
	return fmt.Sprintf("id-%x", maphash.String(pseudonymSeed, id))
}

func (p *policy) note(key string, fate Fate) {
	if p.tally == nil {
		return
	}
	if field.HoldsAddress(key) && !p.privacy.Content {
		key = "(a key that is an address)"
	}
	p.tally[Outcome{withoutIndexes(key), fate}]++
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

// noteRestated notes an attribute whose value is written under a key of ours.
func (p *policy) noteRestated(k *knownKey, a record.Attribute) {
	if p.tally == nil {
		return
	}
	_, fate := k.judge(a)
	switch m := k.Meaning; {
	case m == field.Title, m == field.Project:
		return // noted with the record
	case p.kept[m]:
		fate = Kept
	case m == field.Address && p.address(a.Value) != "",
		(m.IsScope() || m == field.Tool || m == field.Service) && fate == Dropped && p.id(a.Value) != a.Value:
		fate = Replaced
	}
	p.note(a.Key, fate)
}
