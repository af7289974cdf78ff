package redact

import (
	"crypto/rand"
	"strings"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/internal/memo"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
)

// redactor applies the user's policy on one goroutine, and remembers what it works out.
type redactor struct {
	policy    privacy.Policy
	mask      *record.Mask
	tally     Tally // nil unless it is wanted
	keys      *memo.Memo[knownKey]
	emptyKey  knownKey // which a Memo does not hold
	addresses *memo.Memo[string]
	salt      string // keeps the ids that one redactor makes up apart from another's
}

func newRedactor(policy privacy.Policy) redactor {
	return redactor{
		policy:    policy,
		mask:      policy.Mask(),
		keys:      memoOf(func(key string) knownKey { return newKnownKey(key, policy) }),
		emptyKey:  newKnownKey("", policy),
		addresses: memoOf(price.PublicAddress),
		salt:      rand.Text(),
	}
}

func memoOf[T any](compute func(string) T) *memo.Memo[T] {
	return &memo.Memo[T]{Compute: func(text string) (string, T) {
		text = strings.Clone(text)
		return text, compute(text)
	}}
}

// knownKey is what a redactor has worked out about a key.
type knownKey struct {
	field.Field
	policy  privacy.KeyPolicy
	escaped string // for JSON, without the quotes
}

func newKnownKey(key string, policy privacy.Policy) knownKey {
	quoted := jsonwrite.AppendQuoted(nil, key)
	return knownKey{Field: field.Lookup(key), policy: policy.Under(key), escaped: string(quoted[1 : len(quoted)-1])}
}

// judge returns what may be passed on of a value under the key.
func (k *knownKey) judge(a record.Attribute) (string, Fate) {
	switch value, ok := k.policy.PassedOn(a); {
	case !ok:
		return "", Dropped
	case value != a.Value && value == field.Mask(a.Value):
		return value, Masked
	case value != a.Value:
		return value, Replaced
	}
	return a.Value, Kept
}

// lookUp returns what is known of a key, which lasts until the next call.
func (r *redactor) lookUp(key string) *knownKey {
	if key == "" {
		return &r.emptyKey
	}
	return r.keys.Get(key)
}

// unwanted marks the attributes that need not be read: an Encoder would neither write nor count
// them. Content is among them, unless some of it is kept or must be measured.
func (r *redactor) unwanted(measuresContent bool) (unwanted record.Unwanted) {
	if r.tally != nil {
		return unwanted
	}
	needsContent := measuresContent || r.policy.Reveals()
	for m := range field.Meanings {
		unwanted[m] = isRestated(m) || m.IsContent() && !needsContent
	}
	return unwanted
}

// safeAddress returns a server's address, or a substitute that prices its calls the same.
func (r *redactor) safeAddress(address string) string {
	if r.mask.Keeps(field.Address) {
		return address
	}
	return *r.addresses.Get(address)
}
