package query

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
)

// compile makes the term for a clause, by the kind of its key.
func compile(c clause, now time.Time) (term, error) {
	if c.isWord() {
		return wordTerm(c.values[0])
	}
	if name, isScore := ScoreNamed(c.key.Text); isScore {
		return scoreTerm(c, name)
	}
	key := CanonicalKey(c.key.Text)
	if key == "input" || key == "output" {
		// With a number these mean the size; otherwise they mean the content itself.
		if _, err := Count.Parse(c.values[0]); err == nil {
			key += "_tokens"
		}
	}
	label := LabelNamed(key)
	metric := MetricNamed(key)
	switch {
	case label != nil && c.asksForPresence(): // a measure may be both a label and a metric
		return labelTerm(c, label, now.Location())
	case metric != nil:
		return metricTerm(c, metric)
	case label != nil:
		return labelTerm(c, label, now.Location())
	case key == "is":
		return stateTerm(c)
	case key == "at":
		return atTerm(c, now)
	case key == "since" || key == "until":
		return boundTerm(key, c.values[0], now)
	}
	return attributeTerm(c)
}

// builtInKeys lists every key that is not an attribute.
func builtInKeys() []string {
	return slices.Concat(LabelNames(), metricNames(), []string{"is", "at", "since", "until"})
}

// keyAliases are the spellings that records commonly give to the built-in keys.
var keyAliases = map[string]string{
	"trace_id": "trace", "span_id": "span", "id": "span", "run_id": "run", "session_id": "session", "user_id": "user",
	"agent_name": "agent", "model_name": "model", "tool_name": "tool", "error_type": "error", "date": "day",
	"finish_reason": "finish", "done_reason": "finish", "stop_reason": "finish", "latency": "duration",
	"in": "input_tokens", "prompt_tokens": "input_tokens", "out": "output_tokens", "completion_tokens": "output_tokens",
	"total_tokens": "tokens", "cached_tokens": "cache_read_tokens", "model_calls": "calls",
}

// CanonicalKey returns a key in lower case, or the built-in key that it is an alias of or has
// been mapped to.
func CanonicalKey(key string) string {
	if known := field.MappedTo(key); known != "" {
		if builtIn := cmp.Or(keyAliases[known], known); slices.Contains(builtInKeys(), builtIn) {
			return builtIn
		}
	}
	key = strings.ToLower(key)
	return cmp.Or(keyAliases[key], key)
}

// parseEach parses every value of a clause, and stops at the first error.
func parseEach[T any](values []Token, parse func(Token) (T, error)) ([]T, error) {
	results := make([]T, len(values))
	for i, value := range values {
		result, err := parse(value)
		if err != nil {
			return nil, err
		}
		results[i] = result
	}
	return results, nil
}

// anyOf returns a test that passes if one of tests does.
func anyOf[T any](tests []func(T) bool) func(T) bool {
	return func(subject T) bool {
		return slices.ContainsFunc(tests, func(test func(T) bool) bool { return test(subject) })
	}
}

func labelTerm(c clause, label *Label, zone *time.Location) (term, error) {
	first := c.values[0]
	if c.operator().IsOrdering() {
		return term{}, c.sign.Mistake("%s is text, so it takes : or =, as in %s:%s", label.name, label.name, first.Text)
	}
	wanted, err := parseEach(c.values, label.parseValue)
	if err != nil {
		return term{}, err
	}
	fits := isWhole
	if c.operator() == ":" {
		fits = label.fits.withWildcards
	}
	t := label.term(zone, func(text string) bool {
		return slices.ContainsFunc(wanted, func(value string) bool { return fits(text, value) })
	})
	needsWholeValue := label.choices == nil && !label.matchesParts
	if c.operator() == ":" && needsWholeValue && !strings.Contains(first.Text, "*") {
		t.ifNoMatch = first.Mistake("%s: takes a whole value; for a part of one, write %s:*%s*", label.name, label.name, first.Text)
	}
	return t, nil
}

func metricTerm(c clause, metric *Metric) (term, error) {
	limits, err := parseEach(c.values, metric.Unit.Parse)
	if err != nil {
		return term{}, err
	}
	operator := c.operator()
	t := storedTerm(func(span model.Span) bool {
		value, ok := metric.OfSpan(span)
		return ok && slices.ContainsFunc(limits, func(limit float64) bool { return operator.Holds(value, limit) })
	})
	t.figures = metric.Figures
	return t, nil
}
