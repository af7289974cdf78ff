package reader

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/memo"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Key is the key of an attribute, with its row of the field table.
type Key struct {
	field.Field
	Text string

	resembles    field.Meaning // the count or cost that a key with no meaning seems to hold
	owner        field.Owner   // whose that seems to be
	namesDollars bool          // it is the key of a cost, and says "usd"
	// isPlain says that the value of an attribute with this key needs nothing but to be assigned.
	isPlain      bool
	formats      FormatSet // those that list it in their Keys
	isRemembered bool      // its batch has it in keyCache.all
	next         *Key      // the key that was looked up after this one, the last time
}

// NewKey returns a key that means f. It keeps no reference to text.
func NewKey(text string, f field.Field) Key {
	key := Key{Field: f, Text: strings.Clone(text)}
	if f == (field.Field{}) {
		key.resembles = field.Resembled(text)
	}
	if key.resembles != field.None {
		key.owner = field.OwnerOf(text)
	}
	key.namesDollars = f.Meaning.IsCost() && strings.Contains(strings.ToLower(text), "usd")
	key.isPlain = f.Meaning.IsStored() && f.Handling == field.NoHandling
	return key
}

// IsPlain reports whether a load may give the values under the key straight to Builder.Assign, in
// a flat record that has no seal so far.
func (k *Key) IsPlain() bool { return k.isPlain }

// IsRead reports whether the value under the key bears on a record or its doubts.
func (k *Key) IsRead() bool {
	return k.Meaning.IsStored() || k.Handling != field.NoHandling || k.resembles != field.None
}

// maxKeys bounds the keys that a batch remembers, since keys can be data.
const maxKeys = 1 << 15

// keyCache holds the keys that a batch has seen.
type keyCache struct {
	previous *Key // the latest that was looked up
	recent   memo.Memo[*Key]
	all      map[string]*Key // a long conversation, flattened, has more keys than a Memo holds
	empty    Key

	formatsByKey map[string]FormatSet
}

// ResetKeys forgets the keys seen so far. From then on, ListMembers reports the formats that
// formatsByKey gives for each key. It may be nil.
func (b *Batch) ResetKeys(formatsByKey map[string]FormatSet) {
	c := &b.keys
	*c = keyCache{formatsByKey: formatsByKey}
	c.previous = &c.empty
	c.empty.next = &c.empty
	c.all = map[string]*Key{}
	c.recent.Compute = func(text string) (string, *Key) {
		key := c.all[text]
		if key == nil {
			key = b.newKey(text)
		}
		return key.Text, key
	}
}

func (b *Batch) newKey(text string) *Key {
	if (record.Attribute{Key: text}).Direction() == record.Inward {
		b.sawInput = true
	}
	c := &b.keys
	key := new(NewKey(text, field.Lookup(text)))
	key.formats = c.formatsByKey[text]
	key.next = &c.empty
	if len(c.all) < maxKeys && len(text) <= maxLabel {
		c.all[key.Text] = key
		key.isRemembered = true
	}
	return key
}

// Key looks a key up. The result stays valid, and keeps no reference to text.
func (b *Batch) Key(text string) *Key {
	// Records repeat their keys in the same order, so the next key is usually known.
	key := b.keys.previous.next
	if key.Text != text {
		key = b.keys.find(text)
	}
	b.keys.previous = key
	return key
}

// find returns a key that was not the expected one, and expects it the next time.
func (c *keyCache) find(text string) *Key {
	if text == "" {
		return &c.empty
	}
	key := *c.recent.Get(text)
	if key.isRemembered {
		c.previous.next = key
	}
	return key
}

// Wants reports whether the value of an attribute with this key would be used, so that a
// decoder can save the work of reading the others.
func (b *Batch) Wants(key *Key) bool {
	return key.IsRead() || b.shows(key.Meaning)
}

// Member is a member of a JSON object.
type Member struct {
	Key   *Key
	Value *fastjson.Value
}

// ListMembers returns the members of an object, and the formats that list any of their keys. The
// slice is valid until the next call.
func (b *Batch) ListMembers(object *fastjson.Object) (members []Member, formats FormatSet) {
	members = b.members[:0]
	object.Visit(func(text []byte, v *fastjson.Value) {
		key := b.Key(bytestring.View(text))
		formats |= key.formats
		members = append(members, Member{key, v})
	})
	b.members = members
	return members, formats
}

// ListedMembers returns the latest members from ListMembers. When a Format is given a record, those
// are the record's members. A Format that lists others must therefore be the last one tried.
func (b *Batch) ListedMembers() []Member { return b.members }
