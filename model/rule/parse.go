package rule

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tracewalk/tracewalk/model/query"
)

// Parse reads a rule: a subject, a comparison and a limit, and then optionally "over" a
// window and "where" a filter. Times in the filter are as for query.ParseFilter. An
// error is a *query.SyntaxError.
func Parse(text string, now time.Time) (*Rule, error) {
	r := &Rule{text: strings.TrimSpace(text)}
	s := query.NewScanner(r.text)
	if err := r.parseSubject(s); err != nil {
		return nil, err
	}
	if err := r.parseLimit(s); err != nil {
		return nil, err
	}
	for s.More() {
		if err := r.parseOption(s, now); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// scanName takes a word of the rule language, in lower case, and the white space around it.
func scanName(s *query.Scanner) query.Token {
	s.SkipSpace()
	name := s.While(func(r rune) bool { return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	name.Text = strings.ToLower(name.Text)
	s.SkipSpace()
	return name
}

// parseSubject takes a rate, or an aggregate of a metric.
func (r *Rule) parseSubject(s *query.Scanner) error {
	name := scanName(s)
	if named := rateNamed(name.Text); named != nil {
		r.rate = named
		r.aggregate = byMean
		r.subject = name.Text
		return nil
	}
	var ok bool
	r.aggregate, r.percent, ok = parseAggregate(name.Text)
	if !ok {
		return notASubject(name)
	}
	if !s.Skip("(") {
		return s.Here().Mistake("say what to measure, as in %s(duration)", name.Text)
	}
	s.SkipSpace()
	key, err := s.Word(")<>=")
	if err != nil {
		return err
	}
	r.metric, err = query.ParseMetric(key)
	if err != nil {
		return err
	}
	s.SkipSpace()
	if !s.Skip(")") {
		return s.Here().Mistake("a ) is missing")
	}
	r.subject = name.Text + "(" + r.metric.Name + ")"
	return nil
}

func parseAggregate(name string) (kind aggregate, percent float64, ok bool) {
	switch name {
	case "sum":
		return bySum, 0, true
	case "avg", "mean":
		return byMean, 0, true
	case "min":
		return byRank, 0, true
	case "median":
		return byRank, 50, true
	case "max":
		return byRank, 100, true
	}
	digits, isPercentile := strings.CutPrefix(name, "p")
	percent, _ = strconv.ParseFloat(digits, 64)
	return byRank, percent, isPercentile && percent > 0 && percent <= 100
}

// notASubject returns the error for a rule that starts with neither a rate nor an aggregate.
func notASubject(name query.Token) error {
	if metric := query.MetricNamed(query.CanonicalKey(name.Text)); metric != nil {
		err := name.Mistake("say how to combine the %s of many traces", metric.Name)
		err.Suggestion = fmt.Sprintf("max(%[1]s), p95(%[1]s) or sum(%[1]s)", metric.Name)
		return err
	}
	if _, isScore := query.ScoreNamed(name.Text); isScore {
		err := name.Mistake("say how to combine the scores of many traces")
		err.Suggestion = fmt.Sprintf("avg(%[1]s) or min(%[1]s)", name.Text)
		return err
	}
	if name.Text == "" || strings.ContainsAny(name.Text[:1], ".0123456789") {
		return name.Mistake("a rule starts with what to measure and ends with its limit, as in p95(duration) < 2s")
	}
	subjects := []string{"p50", "p95", "p99", "max", "min", "avg", "sum"}
	for _, rate := range rates {
		subjects = append(subjects, rate.name)
	}
	return name.Unknown("how a rule starts", subjects)
}

// parseLimit takes the comparison and the number after it.
func (r *Rule) parseLimit(s *query.Scanner) error {
	s.SkipSpace()
	sign := s.Comparison()
	if sign.Text == "" {
		return sign.Mistake("a comparison is missing: <, <=, > or >=, and then the limit")
	}
	if !s.More() {
		return s.Here().Mistake("the limit is missing")
	}
	value, err := s.Word("")
	if err != nil {
		return err
	}
	if r.metric != nil {
		r.limit, err = r.metric.ParseLimit(value)
	} else {
		r.limit, err = r.Unit().Parse(value)
	}
	if err != nil {
		return err
	}
	r.operator = query.Operator(sign.Text)
	isEquality := r.operator == "=" || r.operator == "=="
	switch {
	case isEquality && r.limit == 0 && r.Unit() != query.Number:
		r.operator = "<=" // nothing that is built in is negative
	case !r.operator.IsOrdering():
		return sign.Mistake("a rule sets a limit, so it takes <, <=, > or >=")
	case !r.isCeiling() && r.lessIsBetter():
		opposite := "<="
		if r.operator == ">=" {
			opposite = "<"
		}
		r.hint = sign.Mistake("a rule says what must hold, so this one is broken when %s is low", r.subject)
		r.hint.Suggestion = r.subject + " " + opposite + " " + value.Text
	}
	return nil
}

// lessIsBetter reports whether a lower limit on the subject is probably a slip. One on
// a low percentile, as in min(output_tokens) > 0, is taken to be meant.
func (r *Rule) lessIsBetter() bool {
	if r.rate != nil {
		return !r.rate.moreIsBetter
	}
	isLowPercentile := r.aggregate == byRank && r.percent < 50
	return r.metric.LessIsBetter && !isLowPercentile
}

// parseOption takes one of the parts that may follow the limit.
func (r *Rule) parseOption(s *query.Scanner, now time.Time) error {
	keyword := scanName(s)
	switch keyword.Text {
	case "where":
		return r.parseWhere(s, now)
	case "over":
		if r.window != 0 {
			return keyword.Mistake("a rule has one window")
		}
		return r.parseWindow(s)
	}
	s.Pos = keyword.From
	word := s.While(func(r rune) bool { return !unicode.IsSpace(r) })
	return word.Unknown("what may follow the limit", []string{"over", "where"})
}

func (r *Rule) parseWindow(s *query.Scanner) error {
	const century = 100 * 365 * query.Day
	value, err := s.Word("")
	if err != nil {
		return err
	}
	seconds, err := query.Seconds.Parse(value)
	if err != nil {
		return err
	}
	if seconds < time.Nanosecond.Seconds() || seconds > century.Seconds() {
		return value.Mistake("a window is longer than zero and shorter than a century")
	}
	r.window = time.Duration(math.Round(seconds * float64(time.Second)))
	return nil
}

// parseWhere takes the rest of the rule as a filter, except for a window at its end.
func (r *Rule) parseWhere(s *query.Scanner, now time.Time) error {
	inner := *s
	inner.End = s.Pos + filterLength(s.Rest())
	filter, err := query.ScanFilter(&inner, now)
	if err != nil {
		return err
	}
	if filter == nil {
		return s.Here().Mistake("a filter is missing after where")
	}
	r.where = filter
	s.Pos = inner.End
	return nil
}

// filterLength returns how much of text comes before a final "over" and its length of time.
func filterLength(text string) int {
	words := strings.Fields(text)
	if len(words) < 2 {
		return len(text)
	}
	keyword := words[len(words)-2]
	length := words[len(words)-1]
	_, _, isNumber := query.CutNumber(length)
	endsQuote := strings.ContainsAny(length, `"'”`)
	if strings.EqualFold(keyword, "over") && isNumber && !endsQuote {
		return strings.LastIndex(text, keyword)
	}
	return len(text)
}
