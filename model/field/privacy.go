package field

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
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
	secretWords = set(`email emails mail ip phone mobile ssn card iban password passwd secret apikey authorization
		cookie credential credentials bearer dob birth birthday zip postcode postal lat latitude lon lng longitude
		passport pin salary`)
	personWords = set(`user users enduser customer account person patient member employee student client owner author`)
	idWords     = set(`id ids uuid hash`)
	// A number under one of these is a measure, whatever else the key says.
	measureWords = set(`count tokens token chars length len size bytes ms s seconds duration latency score rate`)
)

// Classify returns the class of a value. Only what is known to be safe is Safe.
func Classify(key, value string, t Type) Class {
	switch m := Lookup(key).Meaning; {
	case m == User && t != JSON:
		return UserID
	case m.IsContent(), m == User:
		return Content
	case m == None, m == Error, m == ErrorMessage, m == Message, m == Title, m == Project, m == Address:
		return classifyUnlisted(key, value, t, m)
	case t == Number || t == Bool:
		return Safe
	case holdsAddress(value):
		return Content
	case m.IsCount() || m >= Cost || m == Success || m == Tripped || m >= Start && m <= Duration:
		return safeIf(isMeasure(value))
	case m == Finish || m == Status || m == Level || m == LooseKind || m == Kind || m == ErrorType || m == ExceptionType:
		return safeIf(IsWord(strings.Trim(value, `[]"`)) || t == JSON && isIDList(value))
	}
	return safeIf(t == Text)
}

func safeIf(safe bool) Class {
	if safe {
		return Safe
	}
	return Other
}

func classifyUnlisted(key, value string, t Type, m Meaning) Class {
	parts := words(key)
	has := func(in map[string]bool) bool {
		return slices.ContainsFunc(parts, func(word string) bool { return in[word] })
	}
	last := ""
	if len(parts) > 0 {
		last = parts[len(parts)-1]
	}
	switch {
	case t == Bool, t == Number && measureWords[last] && last != "token":
		return Safe
	case has(secretWords), last == "token", last == "key" && len(parts) > 1:
		return Content
	case has(personWords) && t != JSON && (idWords[last] || t == Number || last == "name"):
		return UserID
	case t == Number:
		return Safe
	case m != None:
		// Messages show, so one that quotes an address does too. A bare address is hidden.
		if isAddress(value) {
			return Content
		}
		return Other
	case holdsAddress(value):
		return Content
	case idWords[last] && !has(personWords):
		return safeIf(isIDList(value))
	case has(contentWords) && last != "role" && last != "type":
		return Content
	}
	return Other
}

// IsWord reports whether text is a short name, such as an error's type, rather than prose.
func IsWord(text string) bool {
	return len(text) <= 100 && !strings.ContainsFunc(text, func(r rune) bool {
		letter := r|0x20 >= 'a' && r|0x20 <= 'z'
		return !letter && (r < '0' || r > '9') && !strings.ContainsRune("_-.:/$*#", r)
	})
}

func isIDList(text string) bool {
	for id := range strings.SplitSeq(strings.Trim(text, "[]"), ",") {
		if !IsWord(strings.Trim(id, `" `)) {
			return false
		}
	}
	return true
}

func isMeasure(text string) bool {
	return strings.Trim(text, "0123456789 .,:/+-$TZeEmsuµnh") == "" ||
		strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

func isAddress(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && !address.IsLoopback()
}

var emailPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\w.+-]@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}`)
})

func holdsAddress(text string) bool {
	if strings.IndexByte(text, '@') >= 0 && emailPattern().MatchString(text) {
		return true
	}
	return len(text) <= 45 && (strings.Count(text, ".") == 3 || strings.Count(text, ":") >= 2) && isAddress(text)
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
