package field

import (
	"strings"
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
	case isFreeText(m):
		// A message shows on screen, even if it quotes an address. A bare address is hidden.
		if isIP(value) || m == Name && HoldsAddress(value) {
			return Content
		}
		return Other
	case m == RecordID && !HoldsAddress(value):
		return Other // a bare "id" may be that of anything
	case t == Number || t == Bool:
		return Safe
	case HoldsAddress(value):
		return Content
	}
	return safeIf(hasExpectedShape(k.meaning, value, t))
}

// isFreeText reports whether a program may write anything under this meaning. Name is
// among them because a span's own name is no attribute: as one, it may name anything.
func isFreeText(m Meaning) bool {
	switch m {
	case Error, ErrorMessage, Message, Title, Project, Address, Name:
		return true
	}
	return false
}

// hasExpectedShape reports whether a text or JSON value looks like what its key means.
func hasExpectedShape(m Meaning, value string, t Type) bool {
	switch m {
	case Success, Tripped:
		return isMeasure(value)
	case Finish, Status, Level, LooseKind, Kind, ErrorType, ExceptionType:
		return isIDList(value)
	}
	switch {
	case m.IsCount() || m.IsAmount() || m.IsMoment():
		return isMeasure(value)
	case m.IsEnvelope() || m == CallID:
		return IsWord(value)
	}
	return t == Text
}

func safeIf(safe bool) Class {
	if safe {
		return Safe
	}
	return Other
}

// longestPlainNumber is the most digits that an unexplained whole number may have.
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
		return safeIf(!k.isData && !k.person && k.holds == knownFigure)
	case t == Number:
		// A long number that is no measure could be a telephone or an account.
		isLong := len(value) > longestPlainNumber && !strings.ContainsAny(value, ".eE")
		isFigure := k.holds == knownFigure && (k.measure || !isLong)
		return safeIf(!k.isData && (isFigure || k.holds == knownID))
	case HoldsAddress(value):
		return Content
	case k.id:
		return safeIf(!k.isData && k.holds == knownID && isIDList(value))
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
