package record

import (
	"iter"
	"slices"
	"strings"
)

// Doubt is a reason why some figures may be wrong. It needs evidence in the input.
type Doubt struct {
	Kind    DoubtKind
	Figures Figures // those that may be wrong
	// Text says on one line what happened and, if possible, how to mend it. It is passed on
	// in reports and copies, so it never holds a path or a value from the input. It may hold
	// "{singular|plural}" once, which is shown after the count of the doubt:
	//
	//	{call has|calls have} no usage, so totals are too low
	Text string
}

// DoubtKind is the sort of thing that a doubt is about.
type DoubtKind uint8

// The kinds of doubt, in the order that they are listed.
const (
	Skipped      DoubtKind = iota + 1 // records could not be read
	Incomplete                        // part of the input is absent, or was left out
	MissingUsage                      // a call has no counts, or only a total
	Unread                            // a key that seems to hold a fact is unknown, or a fact has no rate
	Assumed                           // the input is ambiguous, and one reading was taken
)

// Recordings and redacted copies store these words, so none may ever change.
var doubtKindWords = [...]string{"", "skipped", "incomplete", "missing_usage", "unread", "assumed"}

func (k DoubtKind) String() string { return doubtKindWords[k] }

// Figures is a set of the figures that a doubt can bear on.
type Figures uint16

// The figures.
const (
	OnInput      Figures = 1 << iota // input tokens
	OnOutput                         // output tokens
	OnTotal                          // input and output together
	OnTokenParts                     // cached and reasoning tokens
	OnCost                           // dollars
	OnDuration                       // how long things took
	OnDate                           // when they happened
	OnCount                          // how many traces, spans and calls there are
	OnOutcome                        // errors and finish reasons
	OnScores                         // what scores come to

	// OnUsage is all that follows from a call's counts.
	OnUsage = OnInput | OnOutput | OnTotal | OnTokenParts | OnCost
	// OnEverything is what a lost record bears on.
	OnEverything Figures = 1<<len(figureWords) - 1
)

// figureWords spell the figures, in the order of their bits. None may ever change.
var figureWords = [...]string{"input", "output", "total", "parts", "cost", "duration", "date", "count", "outcome", "scores"}

// Has reports whether f has any of figures.
func (f Figures) Has(figures Figures) bool { return f&figures != 0 }

// String returns the doubt as one line that ParseDoubts reads back:
//
//	assumed duration,date "latency" has no unit; read as seconds
func (d Doubt) String() string {
	var figures []string
	for bit, word := range figureWords {
		if d.Figures.Has(1 << bit) {
			figures = append(figures, word)
		}
	}
	return d.Kind.String() + " " + strings.Join(figures, ",") + " " + strings.ReplaceAll(d.Text, "\n", " ")
}

// ParseDoubts yields the doubts in lines that Doubt.String made. It takes a kind that it does
// not know for Incomplete, and such a figure for all figures.
func ParseDoubts(lines string) iter.Seq[Doubt] {
	return func(yield func(Doubt) bool) {
		for line := range strings.SplitSeq(lines, "\n") {
			if line != "" && !yield(parseDoubt(line)) {
				return
			}
		}
	}
}

func parseDoubt(line string) Doubt {
	kind, rest, _ := strings.Cut(line, " ")
	figures, text, _ := strings.Cut(rest, " ")
	doubt := Doubt{Kind: Incomplete, Text: text}
	if i := slices.Index(doubtKindWords[:], kind); i > 0 {
		doubt.Kind = DoubtKind(i)
	}
	for word := range strings.SplitSeq(figures, ",") {
		if bit := slices.Index(figureWords[:], word); bit >= 0 {
			doubt.Figures |= 1 << bit
		} else {
			doubt.Figures = OnEverything
		}
	}
	return doubt
}

// AddDoubt puts a doubt on the span with these labels, unless it has it already.
func (l *Labels) AddDoubt(symbols *Symbols, doubt Doubt) {
	lines := symbols.Text(l.Doubts)
	if line := doubt.String() + "\n"; !strings.Contains(lines, line) {
		l.Doubts = symbols.Intern(lines + line)
	}
}
