package rule

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tracewalk/tracewalk/model/query"
)

// Parse reads a rule. Times in its filter are as for ParseFilter. An error is a *SyntaxError.
func Parse(text string, now time.Time) (*Rule, error) {
	text = strings.TrimSpace(text)
	r, s := &Rule{text: text}, query.NewScanner(text)
	if err := r.parseSubject(s); err != nil {
		return nil, err
	}
	if err := r.parseLimit(s); err != nil {
		return nil, err
	}
	for s.More() {
		var err error
		switch keyword := scanName(s); {
		case keyword.Text == "over" && r.window == 0:
			err = r.parseWindow(s)
		case keyword.Text == "where":
			err = r.parseWhere(s, now)
		case keyword.Text == "over":
			err = keyword.Mistake("a rule has one window")
		default:
			s.Pos = keyword.From
			word := s.While(func(r rune) bool { return !unicode.IsSpace(r) })
			err = word.Unknown("what may follow the limit", []string{"over", "where"})
		}
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

// name takes a word of the rule language, in lower case.
func scanName(s *query.Scanner) query.Token {
	s.More()
	name := s.While(func(r rune) bool { return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	name.Text = strings.ToLower(name.Text)
	s.More()
	return name
}

var aggregateNames = []string{"p50", "p95", "p99", "max", "min", "avg", "sum"}

func (r *Rule) parseSubject(s *query.Scanner) error {
	name := scanName(s)
	if i := slices.IndexFunc(rates, func(rate *rate) bool { return rate.name == name.Text }); i >= 0 {
		r.subject, r.form, r.rate = name.Text, averaging, rates[i]
		return nil
	}
	if !r.setAggregate(name.Text) {
		return notASubject(name)
	}
	if open := s.Accept("("); open.Text == "" {
		return open.Mistake("say what to measure, as in %s(duration)", name.Text)
	}
	inner := scanName(s)
	if r.metric = query.MetricNamed(query.CanonicalKey(inner.Text)); r.metric == nil {
		return inner.Unknown("something a rule can measure", query.MetricNames())
	}
	if closing := s.Accept(")"); closing.Text == "" {
		return closing.Mistake("a ) is missing")
	}
	r.subject = name.Text + "(" + r.metric.Name + ")"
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

func notASubject(name query.Token) error {
	if m := query.MetricNamed(query.CanonicalKey(name.Text)); m != nil {
		err := name.Mistake("say how to combine the %s of many traces", m.Name)
		err.Suggestion = fmt.Sprintf("max(%[1]s), p95(%[1]s) or sum(%[1]s)", m.Name)
		return err
	}
	if name.Text == "" || name.Text[0] <= '9' {
		return name.Mistake("a rule starts with what to measure and ends with its limit, as in p95(duration) < 2s")
	}
	subjects := slices.Clone(aggregateNames)
	for _, rate := range rates {
		subjects = append(subjects, rate.name)
	}
	return name.Unknown("how a rule starts", subjects)
}

func (r *Rule) parseLimit(s *query.Scanner) error {
	s.More()
	operator := s.Accept(query.Comparisons...)
	if operator.Text == "" {
		return operator.Mistake("a comparison is missing: <, <=, > or >=, and then the limit")
	}
	if !s.More() {
		return s.Since(s.Pos).Mistake("the limit is missing")
	}
	value, err := s.Word("")
	if err != nil {
		return err
	}
	if r.limit, err = r.Unit().Parse(value); err != nil {
		return err
	}
	switch r.operator = operator.Text; {
	case r.limit == 0 && (r.operator == "=" || r.operator == "=="):
		r.operator = "<=" // nothing that is measured is negative
	case !query.IsOrdering(r.operator):
		return operator.Mistake("a rule sets a limit, so it takes <, <=, > or >=")
	case !r.isCeiling() && r.lessIsBetter():
		r.hint = operator.Mistake("a rule says what must hold, so this one is broken when %s is low", r.subject)
		r.hint.Suggestion = r.subject + " " + map[string]string{">": "<=", ">=": "<"}[r.operator] + " " + value.Text
	}
	return nil
}

// lessIsBetter reports whether a lower limit on the subject is likely a slip.
func (r *Rule) lessIsBetter() bool {
	if r.rate != nil {
		return !r.rate.moreIsBetter
	}
	least := r.form == ranked && r.percent < 50
	return !least && r.metric.LessIsBetter
}

func (r *Rule) parseWindow(s *query.Scanner) error {
	value, err := s.Word("")
	if err != nil {
		return err
	}
	seconds, err := query.Seconds.Parse(value)
	const century = 100 * 365 * day
	if err == nil && (seconds < 1e-9 || seconds > century.Seconds()) {
		return value.Mistake("a window is longer than zero and shorter than a century")
	}
	r.window = time.Duration(math.Round(seconds * float64(time.Second)))
	return err
}

// parseWhere takes the rest of the rule, except for a window at its end.
func (r *Rule) parseWhere(s *query.Scanner, now time.Time) (err error) {
	filter := *s
	if words := strings.Fields(s.Rest()); len(words) >= 2 && strings.EqualFold(words[len(words)-2], "over") {
		if _, _, ok := query.CutNumber(words[len(words)-1]); ok && !strings.ContainsAny(words[len(words)-1], `"'”`) {
			filter.End = s.Pos + strings.LastIndex(s.Rest(), words[len(words)-2])
		}
	}
	if r.where, err = query.ScanFilter(&filter, now); err == nil && r.where == nil {
		return s.Since(s.Pos).Mistake("a filter is missing after where")
	}
	s.Pos = filter.End
	return err
}
