package reader

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/memo"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Key is the key of an attribute, with what it means.
type Key struct {
	field.Field
	Text string

	number int
	next   *Key // the one that its batch was asked for after it
}

// Number is the key's place among those that its batch remembers, from 1, or else 0.
func (k *Key) Number() int { return k.number }

// isUsed reports whether the key's value plays a part in making a record.
func (k *Key) isUsed() bool { return k.Meaning.IsStored() || k.Rule != field.NoRule }

// maxKeys bounds the keys that a batch remembers, since keys can be data.
const maxKeys = 1 << 15

// keys are those that a batch has seen.
type keys struct {
	last   *Key
	recent memo.Memo[*Key]
	all    map[string]*Key // a long conversation, flattened, has more than a Memo holds
	none   Key
}

func (b *Batch) initKeys() {
	k := &b.keys
	k.last, k.none.next, k.all = &k.none, &k.none, map[string]*Key{}
	k.recent.Compute = func(text string) (string, *Key) {
		key := k.all[text]
		if key == nil {
			b.sawInput = b.sawInput || record.Attribute{Key: text}.Direction() == record.Inward
			key = &Key{Field: field.Lookup(text), Text: strings.Clone(text), next: &k.none}
			if len(k.all) < maxKeys && len(text) <= maxLabel {
				k.all[key.Text], key.number = key, len(k.all)+1
			}
		}
		return key.Text, key
	}
}

// Key looks a key up. Records repeat their keys in the same order, so it first tries
// the one that came next the last time.
func (b *Batch) Key(text string) *Key {
	key := b.keys.last.next
	if key.Text != text {
		key = b.keys.find(text)
	}
	b.keys.last = key
	return key
}

func (k *keys) find(text string) *Key {
	if text == "" {
		return &k.none
	}
	key := *k.recent.Get(text)
	if key.number != 0 {
		k.last.next = key
	}
	return key
}

// Wants reports whether the value of an attribute with this key would be used.
func (b *Batch) Wants(key *Key) bool { return key.isUsed() || b.shows(key.Meaning) }

// Member is a member of a JSON object.
type Member struct {
	Key   *Key
	Value *fastjson.Value
}

// List returns the members of an object, which last until the next call.
func (b *Batch) List(object *fastjson.Object) []Member {
	members := b.members[:0]
	object.Visit(func(key []byte, v *fastjson.Value) { members = append(members, Member{b.Key(View(key)), v}) })
	b.members = members
	return members
}

// Listed returns what List returned last. When a Format is given a record, that is the
// record's members. So a Format that calls List is the last one to be tried.
func (b *Batch) Listed() []Member { return b.members }
