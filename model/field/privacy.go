package field

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// Class says who may see a value.
type Class uint8

// The privacy classes.
const (
	// Other shows on screen, but is not passed on.
	Other Class = iota
	// Safe may be passed on.
	Safe
	// UserID shows and is passed on masked.
	UserID
	// Content is hidden until the user asks for it.
	Content
)

func (c Class) String() string { return [...]string{"other", "safe", "user id", "content"}[c] }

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
	// A number under one of these is a measure, whatever else the key says.
	measureWords = set(`count tokens chars length len size bytes ms s us ns nano seconds duration latency score rate
		index at time timestamp created`)
)

// Classify returns the class of a value. Only what is known to be safe is Safe.
func Classify(key, value string, t Type) Class { return TraitsOf(key).Classify(value, t) }

// Classify returns the class of a value under the key.
func (k *Traits) Classify(value string, t Type) Class {
	if t == Number && !isNumber(value) {
		t = Text // OTLP lets a sender call any text a number
	}
	switch m := k.meaning; {
	case m == User && t != JSON:
		return UserID
	case m.IsContent(), m == User:
		return Content
	case m == None:
		if k.measure && t == Text && isNumber(value) {
			t = Number // some tools write every number as text
		}
		return k.classifyUnlisted(value, t)
	case m == Error && (t == Bool || t == Number && len(value) <= longestPlainNumber):
		return Safe
	case m == Error, m == ErrorMessage, m == Message, m == Title, m == Project, m == Address, m == Name:
		// Messages show, so one that quotes an address does too. A bare address is hidden.
		// A span's own name is no attribute, so a Name here is that of anything.
		if isIP(value) || m == Name && HoldsAddress(value) {
			return Content
		}
		return Other
	case t == Number || t == Bool:
		return Safe
	case HoldsAddress(value):
		return Content
	case m.IsCount() || m.IsAmount() || m.IsMoment() || m == Success || m == Tripped:
		return safeIf(isMeasure(value))
	case m == Finish || m == Status || m == Level || m == LooseKind || m == Kind || m == ErrorType || m == ExceptionType:
		return safeIf(isIDList(value))
	case m.IsEnvelope() || m == CallID:
		return safeIf(IsWord(value))
	}
	return safeIf(t == Text)
}

func safeIf(safe bool) Class {
	if safe {
		return Safe
	}
	return Other
}

// Traits are what a key says about its values.
type Traits struct {
	meaning Meaning
	// The rest is set for keys that the table does not list.
	isData      bool // the key is itself something that a user wrote
	measure, id bool
	secret      bool
	content     bool // it has a word for content
	setting     bool
	inContent   bool // it lies inside messages, arguments or results
	person      bool // it is about somebody
	namesPerson bool
}

// maxRemembered bounds the keys whose traits are kept, since keys can be data.
const maxRemembered = 1 << 13

var (
	remembered      sync.Map
	rememberedCount atomic.Int64
)

// TraitsOf returns the traits of a key, for a caller that has many values to classify.
func TraitsOf(key string) *Traits {
	known, _ := remembered.Load(key)
	k, ok := known.(*Traits)
	if !ok {
		if k = (&Traits{meaning: Lookup(key).Meaning}); k.meaning == None {
			k.read(key)
		}
		if len(key) <= maxWord && rememberedCount.Add(1) <= maxRemembered {
			remembered.Store(strings.Clone(key), k)
		}
	}
	return k
}

func (k *Traits) read(key string) {
	has := func(key string, in map[string]bool) bool {
		return slices.ContainsFunc(words(key), func(word string) bool { return in[word] })
	}
	parts, last := words(key), ""
	if len(parts) > 0 {
		last = parts[len(parts)-1]
	}
	k.isData, k.measure, k.id = !IsIdentifier(key), measureWords[last], idWords[last]
	timesToken := strings.HasSuffix(key, "first_token")
	k.secret = has(key, secretWords) || last == "token" && !timesToken || last == "key" && len(parts) > 1 || HoldsAddress(key)
	k.content, k.setting = has(key, contentWords), settingWords[last]

	levels := strings.Split(key[:min(len(key), 2*maxWord)], ".")
	for depth := 1; depth < len(levels); depth++ {
		switch outer := Lookup(strings.Join(levels[:depth], ".")).Meaning; outer {
		case Input, Output, Documents:
			// Counts and a document's id stand beside the text.
			k.inContent = k.inContent || !k.measure && last != "role" && last != "type" && (outer != Documents || !k.id)
		default:
			k.inContent = k.inContent || outer.IsContent()
		}
	}
	// Deeper down, as in users.somebody.id, a level may be somebody's name.
	near := strings.Join(levels[max(len(levels)-2, 0):], ".")
	k.namesPerson = has(near, personWords) && (k.id || last == "name" || last == "number") && !k.isData
	k.person = has(strings.Join(levels[:len(levels)-1], "."), personWords) || has(key, personWords) && !k.measure
}

// longestPlainNumber is the most digits that an unexplained whole number may have. A
// longer one could be a telephone or an account.
const longestPlainNumber = 8

func (k *Traits) classifyUnlisted(value string, t Type) Class {
	switch {
	case k.secret && (t != Bool || k.isData), k.inContent:
		return Content
	case k.namesPerson && t != JSON && t != Bool:
		return UserID
	case k.person && (k.id || t == Number):
		return Content
	case t == Bool:
		return safeIf(!k.isData && !k.person)
	case t == Number:
		isLong := len(value) > longestPlainNumber && !strings.ContainsAny(value, ".eE")
		return safeIf(!k.isData && (k.measure || k.id || !isLong))
	case HoldsAddress(value):
		return Content
	case k.id:
		return safeIf(!k.isData && isIDList(value))
	case k.content && (!k.setting || !IsWord(value)):
		return Content
	}
	return Other
}

// Mask returns a user id as its first two characters and three stars.
func Mask(id string) string {
	if id == "" {
		return ""
	}
	id = strings.TrimSuffix(id, "***")
	_, first := utf8.DecodeRuneInString(id)
	_, second := utf8.DecodeRuneInString(id[first:])
	return id[:first+second] + "***"
}
