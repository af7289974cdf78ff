package record

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tracewalk/tracewalk/model/field"
)

// Score is a named number or label that somebody gave to a trace or a span. Scores are few
// beside spans, so they keep their own texts.
type Score struct {
	Name      string
	Number    float64
	HasNumber bool
	Label     string // "true" or "false" for a boolean
	Comment   string // it is content
	Time      int64  // Unix nanoseconds; 0 is unknown

	Subject Subject
	// ID tells the score from others of its name and subject, such as another reviewer's. A
	// later score with the same ID takes its place. With none, a score is known by its value.
	ID Key
	// IsAverage marks a platform's average of scores, which gives way to those scores.
	IsAverage bool
}

// Subject is what a score rates. Each part may be absent.
type Subject struct {
	Trace   Symbol // the id of a trace or a run
	Span    ID
	Call    Key // as in Record.Call
	Session Symbol
	// WholeTrace says that the score rates the trace of Span, and not that span.
	WholeTrace bool
}

// IsUnnamed reports whether the subject has no id at all.
func (s Subject) IsUnnamed() bool {
	return s.Trace == 0 && s.Span == 0 && s.Call == 0 && s.Session == 0
}

// FoldName returns the one spelling of a score's name or label: "Answer relevance" and
// "answer-relevance" are both answer_relevance.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`-:=<>!,()"'`, r) {
			return '_'
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(strings.TrimRight(name, ".!")))
}

// labelMeaning is what a well-known label says.
type labelMeaning struct {
	value float64
	fails bool
}

var labelMeanings = func() map[string]labelMeaning {
	const (
		passing = `pass passed true correct ok success good relevant factual faithful grounded safe non_toxic helpful valid thumbs_up 👍`
		failing = `fail failed failure false incorrect wrong bad irrelevant not_relevant unrelated hallucinated unfaithful
			ungrounded unsafe toxic unhelpful invalid thumbs_down 👎`
	)
	// A "no" may answer "is it right?" or "is it toxic?", so it does not fail.
	meanings := map[string]labelMeaning{"yes": {value: 1}, "no": {value: 0}}
	for label := range strings.FieldsSeq(passing) {
		meanings[label] = labelMeaning{value: 1}
	}
	for label := range strings.FieldsSeq(failing) {
		meanings[label] = labelMeaning{fails: true}
	}
	return meanings
}()

// Fails reports whether the score's label says that its subject is wrong. A number never
// does, since its good direction is unknown.
func (s *Score) Fails() bool { return labelMeanings[FoldName(s.Label)].fails }

// Value returns the score's number, or else 1 for a label that passes and 0 for one that
// fails. It returns false for any other label.
func (s *Score) Value() (float64, bool) {
	if s.HasNumber {
		return s.Number, true
	}
	meaning, isKnown := labelMeanings[FoldName(s.Label)]
	return meaning.value, isKnown
}

// Identity is the same for two readings of one score, given the table of its symbols.
func (s *Score) Identity(symbols *Symbols) Key {
	of := s.Subject
	key := KeyOf(FoldName(s.Name)).With(uint64(symbols.Key(of.Trace)), uint64(of.Span), uint64(of.Call), uint64(symbols.Key(of.Session)))
	if s.ID != 0 {
		return key.With(uint64(s.ID))
	}
	return key.With(math.Float64bits(s.Number), uint64(KeyOf(s.Label)))
}

// Score returns what is passed on of a score: its name, its number and a label of one word.
// Any other label becomes a pseudonym, and the comment is left out.
func (m *Mask) Score(score Score) Score {
	if m == nil {
		return score
	}
	score.Name = m.Text(score.Name)
	score.Comment = ""
	_, isKnown := labelMeanings[FoldName(score.Label)]
	if isKnown || field.IsOneWord(score.Label) {
		score.Label = m.Text(score.Label)
	} else {
		score.Label = field.Pseudonym(score.Label)
	}
	return score
}

// Seal returns the text in which a copy keeps what an evaluation event has no place for.
func (s *Score) Seal() string {
	seal := appendSealValue(nil, "id", strconv.FormatUint(uint64(s.ID), 16))
	if s.Subject.Call != 0 {
		seal = appendSealValue(seal, "call", strconv.FormatUint(uint64(s.Subject.Call), 16))
	}
	if s.Subject.WholeTrace {
		seal = append(seal, " trace"...)
	}
	if s.IsAverage {
		seal = append(seal, " average"...)
	}
	return strings.TrimSpace(string(seal))
}

// Unseal takes the facts of a Seal. It ignores words that it does not know.
func (s *Score) Unseal(seal string) {
	for word := range strings.FieldsSeq(seal) {
		name, value, _ := strings.Cut(word, "=")
		key, _ := strconv.ParseUint(value, 16, 64)
		switch name {
		case "id":
			s.ID = Key(key)
		case "call":
			s.Subject.Call = Key(key)
		case "trace":
			s.Subject.WholeTrace = true
		case "average":
			s.IsAverage = true
		}
	}
}
