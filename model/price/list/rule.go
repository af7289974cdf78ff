package list

import (
	"regexp"
	"strings"
	"sync"
)

// A rule accepts names. It is a tab-separated list of alternatives, each of
// which is conditions joined by And. A condition is an operator and its text.
type rule string

// The syntax of a rule.
const (
	And        = " & "
	Equals     = '='
	StartsWith = '^'
	EndsWith   = '$'
	Contains   = '*'
	Matches    = '~' // a regular expression
	MatchesNot = '!'
)

func (r rule) accepts(name string) bool {
	for alternative := range strings.SplitSeq(string(r), "\t") {
		if alternative != "" && allHold(alternative, name) {
			return true
		}
	}
	return false
}

func allHold(conditions, name string) bool {
	for condition := range strings.SplitSeq(conditions, And) {
		if !holds(condition[0], condition[1:], name) {
			return false
		}
	}
	return true
}

func holds(operator byte, text, name string) bool {
	switch operator {
	case Equals:
		return name == text
	case StartsWith:
		return strings.HasPrefix(name, text)
	case EndsWith:
		return strings.HasSuffix(name, text)
	case Contains:
		return strings.Contains(name, text)
	default:
		return compiled(text).MatchString(name) == (operator == Matches)
	}
}

var patterns sync.Map // pattern text to *regexp.Regexp

func compiled(pattern string) *regexp.Regexp {
	re, ok := patterns.Load(pattern)
	if !ok {
		re, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return re.(*regexp.Regexp)
}
