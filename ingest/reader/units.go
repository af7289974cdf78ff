package reader

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A key such as "latency" names no unit. The first number under it, other than zero, decides
// the unit for the rest of its file, and each span that depends on that guess has a doubt.
// The guesses travel from block to block in the file's Syntax, as a CSV's header does.

// guess is the unit that was taken for a key.
type guess struct {
	field field.Field
	unit  time.Duration
	doubt record.Doubt
}

// guessedSyntax is a Syntax with the guesses that its file has needed so far.
type guessedSyntax struct {
	Syntax
	guesses     []*guess
	besideParts []besidePart
}

// Bare returns the Syntax that a sniffer or a header gave, for a test of its type.
func Bare(syntax Syntax) Syntax {
	if guessed, ok := syntax.(*guessedSyntax); ok {
		return guessed.Syntax
	}
	return syntax
}

// decodeWithGuesses is Syntax.Decode, with the guesses taken from syntax and added to the result.
func (b *Batch) decodeWithGuesses(syntax Syntax, block []byte) Syntax {
	earlier := guessesOf(syntax)
	b.guesses = earlier.guesses
	b.besideParts = earlier.besideParts
	next := Bare(syntax).Decode(b, block)
	switch {
	case len(b.guesses) == 0 && len(b.besideParts) == 0:
		return next
	case len(b.guesses) == len(earlier.guesses) && next == Bare(syntax):
		return syntax
	}
	return &guessedSyntax{Syntax: next, guesses: b.guesses, besideParts: b.besideParts}
}

// guessesOf returns a Syntax with the guesses that it has, if any.
func guessesOf(syntax Syntax) guessedSyntax {
	if guessed, ok := syntax.(*guessedSyntax); ok {
		return *guessed
	}
	return guessedSyntax{Syntax: syntax}
}

// guessFor returns the guess that has been made for a field, or nil.
func (b *Batch) guessFor(f field.Field) *guess {
	for _, g := range b.guesses {
		if g.field == f {
			return g
		}
	}
	return nil
}

var unitWords = map[time.Duration]string{time.Second: "seconds", time.Millisecond: "milliseconds", time.Nanosecond: "nanoseconds"}

// addGuess settles the unit of a field, which was found under key.
func (b *Batch) addGuess(f field.Field, key *Key, unit time.Duration, figures record.Figures) *guess {
	name := key.Text[strings.LastIndexByte(key.Text, '.')+1:]
	otherUnit := "_ms"
	if unit == time.Millisecond {
		otherUnit = "_s"
	}
	text := fmt.Sprintf("%q has no unit; read as %s; %s says otherwise", name, unitWords[unit], fieldFlag(key.Text, stemOf(key)+otherUnit))
	g := &guess{field: f, unit: unit, doubt: record.Doubt{Kind: record.Assumed, Figures: figures, Text: text}}
	b.guesses = append(slices.Clip(b.guesses), g) // other goroutines read the earlier ones
	return g
}

// stemOf returns a known key with the meaning of key, to which "_s" or "_ms" can be added.
func stemOf(key *Key) string {
	switch key.Meaning {
	case field.Start:
		return "start"
	case field.End:
		return "end"
	case field.Timestamp:
		return "ts"
	case field.Measured:
		return key.Measure.Row().Name
	}
	return "duration"
}

// Duration reads a length of time under a key. The doubt is nil unless its unit is a guess.
func (b *Batch) Duration(key *Key, text string) (duration time.Duration, doubt *record.Doubt, ok bool) {
	if key.Unit == 0 {
		if number, isNumber := scalar.Number(text); isNumber && number > 0 {
			g := b.guessFor(key.Field)
			if g == nil {
				g = b.addGuess(key.Field, key, likelyDurationUnit(number, text), record.OnDuration)
			}
			duration, ok = scalar.Duration(text, g.unit)
			return duration, &g.doubt, ok
		}
	}
	duration, ok = scalar.Duration(text, key.Unit)
	return duration, nil, ok
}

// likelyDurationUnit goes by how programs log a time: Python as seconds with a fraction,
// JavaScript as milliseconds, and Go as a whole number of nanoseconds.
func likelyDurationUnit(number float64, text string) time.Duration {
	const (
		mostSeconds      = 100
		mostMilliseconds = 1e7 // nearly three hours
	)
	switch {
	case number < mostSeconds && strings.Contains(text, "."):
		return time.Second
	case number < mostMilliseconds:
		return time.Millisecond
	}
	return time.Nanosecond
}

// A bare number is a time since 1970 if, in some unit, it lies between 2001 and 2103. Any other
// counts from the start of a run, or from when a machine was started.
const (
	earliestEpoch = 1_000_000_000 * int64(time.Second)
	latestEpoch   = 4_200_000_000 * int64(time.Second)
)

func isEpoch(at int64) bool { return at >= earliestEpoch && at < latestEpoch }

// readTime reads a moment under a key. The doubt is nil unless its unit is a guess.
func (s *Builder) readTime(key *Key, text string, zone *time.Location) (int64, *record.Doubt, error) {
	at, err := s.batch.times.Time(text, key.Unit, zone)
	isDate := err == nil && isEpoch(at)
	mayNeedGuess := !isDate || len(s.batch.guesses) > 0
	if key.Unit == 0 && s.isFlat && mayNeedGuess {
		if g := s.batch.guessForTime(key, text, isDate); g != nil {
			at, err = scalar.Time(text, g.unit, zone)
			return at, &g.doubt, err
		}
	}
	if key.Unit != 0 && !isDate && key.Meaning == field.Timestamp {
		// Programs log seconds under a key such as "timestamp_ms".
		if bySize, _ := scalar.Time(text, 0, zone); isEpoch(bySize) {
			return bySize, nil, nil
		}
	}
	return at, nil, err
}

// guessForTime returns the guess for a moment, or nil if it needs none. Once a key has held a
// count that is no date, its later counts are in the same unit even if they could be dates.
func (b *Batch) guessForTime(key *Key, text string, isDate bool) *guess {
	f := key.Field
	if f.Meaning != field.Timestamp {
		f = field.Field{Meaning: field.Start} // a start and an end are in one unit
	}
	g := b.guessFor(f)
	if g == nil && isDate {
		return nil
	}
	number, isNumber := scalar.Number(text)
	if !isNumber || number <= 0 {
		return nil
	}
	if g != nil {
		return g
	}
	unit := time.Second
	if number*float64(time.Second) >= float64(latestEpoch) {
		unit = time.Nanosecond
	}
	return b.addGuess(f, key, unit, record.OnDuration|record.OnDate)
}

// doubtIfAny raises the doubt of a guess, if there was one.
func (s *Builder) doubtIfAny(doubt *record.Doubt) {
	if doubt != nil {
		s.Doubt(*doubt)
	}
}
