package field

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Words in a key that the table does not list.
var (
	contentWords = set(`prompt prompts completion completions message messages content contents text input inputs
		output outputs response query question answer reply document documents doc docs chunk chunks args arguments
		argument params result results instructions instruction body payload thought thoughts thinking reasoning
		transcript snippet summary observation statement history stdout stderr command`)
	secretWords = set(`email emails mail ip phone mobile telephone tel fax msisdn ssn card iban cvv otp password passwd secret
		apikey authorization cookie credential credentials bearer dob birth birthday birthdate zip zipcode postcode postal
		street lat latitude lon lng longitude passport pin salary`)
	personWords = set(`user users enduser customer customers account person patient member employee student client owner author
		sender recipient subscriber visitor device installation`)
	idWords = set(`id ids uuid hash`)
	// A single word under one of these describes content rather than being it.
	settingWords = set(`role type tier effort timestamp source safe format mode status version model choice`)
	// A number under one of these may describe content or a person, rather than be part of it.
	measureWords = set(`count tokens chars length len size bytes ms s us ns nano seconds duration latency score rate
		index at time timestamp created`)
)

// Traits are what a key says about its values.
type Traits struct {
	meaning Meaning

	// The rest is set only for keys that the table does not list.
	holds       keyContent
	isData      bool // the key is itself something that a user wrote
	measure     bool // its last word names a measure, such as "ms"
	id          bool // its last word names an id
	setting     bool // its last word names a setting, such as "mode"
	secret      bool // it names a secret or a personal detail
	content     bool // it has a word for content
	inContent   bool // it lies inside messages, arguments or results
	person      bool // it is about somebody
	namesPerson bool // it is somebody's id, name or number
}

// maxRemembered bounds the keys whose traits are kept, since keys can be data.
const maxRemembered = 1 << 13

var (
	remembered      sync.Map // of *Traits, by key
	rememberedCount atomic.Int64
)

// TraitsOf returns the traits of a key, for a caller that has many values to classify.
func TraitsOf(key string) *Traits {
	if known, ok := remembered.Load(key); ok {
		return known.(*Traits)
	}
	k := &Traits{meaning: Lookup(key).Meaning}
	if k.meaning == None && !strings.HasPrefix(key, OwnPrefix) {
		k.readUnlisted(key)
	}
	if len(key) <= maxWord && rememberedCount.Add(1) <= maxRemembered {
		remembered.Store(strings.Clone(key), k)
	}
	return k
}

// readUnlisted judges a key that the table does not list by its words.
func (k *Traits) readUnlisted(key string) {
	words := wordsOf(key)
	lastWord := ""
	if len(words) > 0 {
		lastWord = words[len(words)-1]
	}
	k.isData = !IsIdentifier(key)
	k.holds = contentOfKey(key)
	k.measure = measureWords[lastWord]
	k.id = idWords[lastWord]
	k.setting = settingWords[lastWord]
	k.content = hasWord(key, contentWords)

	isAccessToken := lastWord == "token" && !strings.HasSuffix(key, "first_token")
	isAccessKey := lastWord == "key" && len(words) > 1
	k.secret = hasWord(key, secretWords) || isAccessToken || isAccessKey || HoldsAddress(key)

	levels := strings.Split(key[:min(len(key), 2*maxWord)], ".")
	for depth := 1; depth < len(levels); depth++ {
		outer := Lookup(strings.Join(levels[:depth], ".")).Meaning
		if outer.IsContent() && !k.standsBesideText(outer, lastWord) {
			k.inContent = true
		}
	}

	// Only the last two levels count. Further up, as in users.somebody.id, a level may
	// be somebody's name.
	lastLevels := strings.Join(levels[max(len(levels)-2, 0):], ".")
	identifies := k.id || lastWord == "name" || lastWord == "number"
	k.namesPerson = hasWord(lastLevels, personWords) && identifies && !k.isData

	outerLevels := strings.Join(levels[:len(levels)-1], ".")
	k.person = hasWord(outerLevels, personWords) || hasWord(key, personWords) && !k.measure
}

// standsBesideText reports whether a key inside content only describes that content, as
// a count, a message's role or a document's id does.
func (k *Traits) standsBesideText(outer Meaning, lastWord string) bool {
	describes := k.measure || lastWord == "role" || lastWord == "type"
	switch outer {
	case Input, Output:
		return describes
	case Documents:
		return describes || k.id
	}
	return false
}

func hasWord(key string, among map[string]bool) bool {
	return slices.ContainsFunc(wordsOf(key), func(word string) bool { return among[word] })
}
