package query

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// ParseRule reads a rule. Times in its filter are as for ParseFilter. An error is a *SyntaxError.
func ParseRule(text string, now time.Time) (*Rule, error) {
	text = strings.TrimSpace(text)
	r, s := &Rule{text: text}, &scanner{input: text, end: len(text)}
	if err := r.parseSubject(s); err != nil {
		return nil, err
	}
	if err := r.parseLimit(s); err != nil {
		return nil, err
	}
	for s.more() {
		var err error
		switch keyword := s.name(); {
		case keyword.text == "over" && r.window == 0:
			err = r.parseWindow(s)
		case keyword.text == "where":
			err = r.parseWhere(s, now)
		case keyword.text == "over":
			err = keyword.mistake("a rule has one window")
		default:
			s.at = keyword.from
			word := s.while(func(r rune) bool { return !unicode.IsSpace(r) })
			err = word.unknown("what may follow the limit", []string{"over", "where"})
		}
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

// name takes a word of the rule language, in lower case.
func (s *scanner) name() token {
	s.more()
	name := s.while(func(r rune) bool { return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	name.text = strings.ToLower(name.text)
	s.more()
	return name
}

var aggregateNames = []string{"p50", "p95", "p99", "max", "min", "avg", "sum"}

func (r *Rule) parseSubject(s *scanner) error {
	name := s.name()
	if i := slices.IndexFunc(rates, func(rate *rate) bool { return rate.name == name.text }); i >= 0 {
		r.subject, r.form, r.rate = name.text, averaging, rates[i]
		return nil
	}
	if !r.setAggregate(name.text) {
		return notASubject(name)
	}
	if open := s.accept("("); open.text == "" {
		return open.mistake("say what to measure, as in %s(duration)", name.text)
	}
	inner := s.name()
	if r.metric = metricNamed(canonical(inner.text)); r.metric == nil {
		return inner.unknown("something a rule can measure", metricNames())
	}
	if closing := s.accept(")"); closing.text == "" {
		return closing.mistake("a ) is missing")
	}
	r.subject = name.text + "(" + r.metric.name + ")"
	return nil
}

func (r *Rule) setAggregate(name string) bool {
	switch name {
	case "sum":
		r.form = summing
	case "avg", "mean":
		r.form = averaging
	case "min":
	case "median":
		r.percent = 50
	case "max":
		r.percent = 100
	default:
		digits, ok := strings.CutPrefix(name, "p")
		r.percent, _ = strconv.ParseFloat(digits, 64)
		return ok && r.percent > 0 && r.percent <= 100
	}
	return true
}

func notASubject(name token) error {
	if m := metricNamed(canonical(name.text)); m != nil {
		err := name.mistake("say how to combine the %s of many traces", m.name)
		err.Suggestion = fmt.Sprintf("max(%[1]s), p95(%[1]s) or sum(%[1]s)", m.name)
		return err
	}
	if name.text == "" || name.text[0] <= '9' {
		return name.mistake("a rule starts with what to measure and ends with its limit, as in p95(duration) < 2s")
	}
	subjects := slices.Clone(aggregateNames)
	for _, rate := range rates {
		subjects = append(subjects, rate.name)
	}
	return name.unknown("how a rule starts", subjects)
}

func (r *Rule) parseLimit(s *scanner) error {
	s.more()
	operator := s.accept(comparisons...)
	if operator.text == "" {
		return operator.mistake("a comparison is missing: <, <=, > or >=, and then the limit")
	}
	if !s.more() {
		return s.since(s.at).mistake("the limit is missing")
	}
	value, err := s.word("")
	if err != nil {
		return err
	}
	if r.limit, err = r.Unit().parse(value); err != nil {
		return err
	}
	switch r.operator = operator.text; {
	case r.limit == 0 && (r.operator == "=" || r.operator == "=="):
		r.operator = "<=" // nothing that is measured is negative
	case !isOrdering(r.operator):
		return operator.mistake("a rule sets a limit, so it takes <, <=, > or >=")
	case !r.isCeiling() && r.lessIsBetter():
		r.hint = operator.mistake("a rule says what must hold, so this one is broken when %s is low", r.subject)
		r.hint.Suggestion = r.subject + " " + map[string]string{">": "<=", ">=": "<"}[r.operator] + " " + value.text
	}
	return nil
}

// lessIsBetter reports whether a lower limit on the subject is likely a slip.
func (r *Rule) lessIsBetter() bool {
	if r.rate != nil {
		return !r.rate.moreIsBetter
	}
	least := r.form == ranked && r.percent < 50
	return !least && !slices.Contains([]string{"calls", "spans", "cache_read_tokens", "tokens_per_s"}, r.metric.name)
}

func (r *Rule) parseWindow(s *scanner) error {
	value, err := s.word("")
	if err != nil {
		return err
	}
	seconds, err := Seconds.parse(value)
	const century = 100 * 365 * day
	if err == nil && (seconds < 1e-9 || seconds > century.Seconds()) {
		return value.mistake("a window is longer than zero and shorter than a century")
	}
	r.window = time.Duration(math.Round(seconds * float64(time.Second)))
	return err
}

// parseWhere takes the rest of the rule, except for a window at its end.
func (r *Rule) parseWhere(s *scanner, now time.Time) (err error) {
	filter := *s
	if words := strings.Fields(s.rest()); len(words) >= 2 && strings.EqualFold(words[len(words)-2], "over") {
		if _, _, ok := cutNumber(words[len(words)-1]); ok && !strings.ContainsAny(words[len(words)-1], `"'”`) {
			filter.end = s.at + strings.LastIndex(s.rest(), words[len(words)-2])
		}
	}
	if r.where, err = parseFilter(&filter, now); err == nil && r.where == nil {
		return s.since(s.at).mistake("a filter is missing after where")
	}
	s.at = filter.end
	return err
}
