package query

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// ScorePrefix begins the key of a score, as in score.correct.
const ScorePrefix = "score."

// ScoreNamed returns the model.Score.Key that a key such as "score.Correct" names.
func ScoreNamed(key string) (name string, isScore bool) {
	name, isScore = strings.CutPrefix(record.FoldName(key), ScorePrefix)
	return name, isScore && name != ""
}

// IsRatedBy reports whether a score of the trace covers any selected span.
func (m Matches) IsRatedBy(score model.Score) bool {
	from, to := score.Covers()
	first, found := m.Next(from - 1)
	return found && first < to
}

// Scores yields the scores that cover any selected span, each once.
func (m Matches) Scores() iter.Seq[model.Score] {
	return func(yield func(model.Score) bool) {
		for score := range m.trace.Scores() {
			if m.IsRatedBy(score) && !yield(score) {
				return
			}
		}
	}
}

// ScoresNamed is Scores for those with one Key, as it was recorded.
func (m Matches) ScoresNamed(name string) iter.Seq[model.Score] {
	return func(yield func(model.Score) bool) {
		for score := range m.Scores() {
			if score.Unmasked().Key() == name && !yield(score) {
				return
			}
		}
	}
}

// scoreKeys lists the keys of the scores in a snapshot, such as "score.correct", in order.
func scoreKeys(snapshot *model.Snapshot) []string {
	names := map[string]bool{}
	for trace := range snapshot.Traces() {
		for score := range trace.Scores() {
			names[score.Key()] = true
		}
	}
	keys := slices.Sorted(maps.Keys(names))
	for i := range keys {
		keys[i] = ScorePrefix + keys[i]
	}
	return keys
}

// NoSuchScore returns the warning for a key that names no score of a snapshot, or else nil.
func NoSuchScore(key Token, snapshot *model.Snapshot) *SyntaxError {
	const listed = 8
	name, _ := ScoreNamed(key.Text)
	for trace := range snapshot.Masked(nil).Traces() {
		for score := range trace.Scores() {
			if score.Key() == name {
				return nil
			}
		}
	}
	keys := scoreKeys(snapshot)
	if len(keys) == 0 {
		return key.Mistake("no trace in the input has a score; for an attribute, write %s%s", attributePrefix, key.Text)
	}
	if len(keys) > listed {
		keys = append(keys[:listed], "more")
	}
	return key.Mistake("no score is named %q; the input has %s", name, strings.Join(keys, ", "))
}

func scoreTerm(c clause, name string) (term, error) {
	tests, err := parseEach(c.values, func(value Token) (func(model.Score) bool, error) {
		return scoreTest(c.operator(), value)
	})
	if err != nil {
		return term{}, err
	}
	t := coveredTerm(name, anyOf(tests))
	t.scoreKey = &c.key
	return t, nil
}

// scoreTest compares a score's value with a number, or else its label with a word.
func scoreTest(operator Operator, value Token) (func(model.Score) bool, error) {
	limit, err := Number.Parse(value)
	switch {
	case err == nil:
		return func(score model.Score) bool {
			number, ok := score.Value()
			return ok && operator.Holds(number, limit)
		}, nil
	case operator.IsOrdering():
		return nil, err
	}
	wanted := record.FoldName(value.Text)
	return func(score model.Score) bool {
		return matcher(isWhole).withWildcards(record.FoldName(ScoreText(score)), wanted)
	}, nil
}

// ScoreText is a score's label, or else its number.
func ScoreText(score model.Score) string {
	r := score.Record()
	if r.Label != "" {
		return r.Label
	}
	return strconv.FormatFloat(r.Number, 'f', -1, 64)
}

// coveredTerm is met by the spans that are covered by a score which has a name and passes a test.
func coveredTerm(name string, test func(model.Score) bool) term {
	newJudge := func() judge {
		var trace model.Trace
		var covered []positions
		return func(span model.Span) verdict {
			if !span.Trace().Same(trace) {
				trace = span.Trace()
				covered = appendCovered(covered[:0], trace, func(score model.Score) bool {
					return score.Key() == name && test(score)
				})
			}
			i := sort.Search(len(covered), func(i int) bool { return covered[i].to > span.Position() })
			return verdictOf(i < len(covered) && covered[i].from <= span.Position())
		}
	}
	return term{newJudge: newJudge, figures: record.OnScores}
}

// positions are those in [from, to).
type positions struct{ from, to int }

// appendCovered appends what the chosen scores of a trace cover, in order and with no overlap.
func appendCovered(covered []positions, trace model.Trace, chosen func(model.Score) bool) []positions {
	for score := range trace.Scores() {
		if !chosen(score) {
			continue
		}
		from, to := score.Covers()
		if last := len(covered) - 1; last >= 0 && from <= covered[last].to {
			covered[last].to = max(covered[last].to, to)
		} else {
			covered = append(covered, positions{from, to})
		}
	}
	return covered
}

// scoreColumn gives each span the text of the nearest score with a name that covers it.
func (s *Selection) scoreColumn(ctx context.Context, name string) *Column {
	column := &Column{codes: make([]uint32, s.size()), values: []Value{{}}}
	codeOf := map[string]uint32{}
	for matches := range s.Matches() {
		for score := range matches.ScoresNamed(name) {
			text := ScoreText(score)
			if codeOf[text] == 0 {
				codeOf[text] = uint32(len(column.values))
				column.values = append(column.values, Value{Text: text, Class: field.Safe})
			}
			column.codes[matches.Number(score.Span().Position())] = codeOf[text]
			if score.OfTrace() {
				for root := range matches.trace.Roots() {
					column.codes[matches.Number(root.Position())] = codeOf[text]
				}
			}
		}
	}
	inherit(ctx, s.numbering, s.shown, column.codes)
	return column
}
