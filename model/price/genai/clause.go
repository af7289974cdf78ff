package genai

import (
	"fmt"
	"regexp/syntax"
	"strings"

	"github.com/tracewalk/tracewalk/model/price/list"
)

// clause is an upstream match rule. At most one field is set.
type clause struct {
	Equals     string   `json:"equals"`
	StartsWith string   `json:"starts_with"`
	EndsWith   string   `json:"ends_with"`
	Contains   string   `json:"contains"`
	Regex      string   `json:"regex"`
	Or         []clause `json:"or"`
	And        []clause `json:"and"`
}

// alternatives flattens a clause to the list's form: any of several sets of
// conditions that must all hold.
func (c clause) alternatives() ([]string, error) {
	switch {
	case c.Or != nil:
		return anyOf(c.Or)
	case c.And != nil:
		return allOf(c.And)
	case c.Regex != "":
		conditions, err := regexConditions(c.Regex)
		return []string{strings.Join(conditions, list.And)}, err
	}
	for operator, text := range map[rune]string{
		list.Equals: c.Equals, list.StartsWith: c.StartsWith, list.EndsWith: c.EndsWith, list.Contains: c.Contains,
	} {
		if text != "" {
			return []string{string(operator) + strings.ToLower(text)}, nil
		}
	}
	return nil, nil
}

// anyOf returns the alternatives of all the clauses in one list.
func anyOf(clauses []clause) ([]string, error) {
	var all []string
	for _, c := range clauses {
		alternatives, err := c.alternatives()
		if err != nil {
			return nil, err
		}
		all = append(all, alternatives...)
	}
	return all, nil
}

// maxAlternatives is far above what any real rule has.
const maxAlternatives = 10_000

// allOf returns an alternative for each way to pick one from every clause.
func allOf(clauses []clause) ([]string, error) {
	products := []string{""}
	for _, c := range clauses {
		alternatives, err := c.alternatives()
		if err != nil {
			return nil, err
		}
		if len(products)*len(alternatives) > maxAlternatives {
			return nil, fmt.Errorf("a rule has more than %d alternatives", maxAlternatives)
		}
		var next []string
		for _, product := range products {
			for _, alternative := range alternatives {
				next = append(next, strings.TrimPrefix(product+list.And+alternative, list.And))
			}
		}
		products = next
	}
	return products, nil
}

// regexConditions puts a pattern's literal start before it, so that most
// look-ups never compile it. Go has no look-ahead, so ^(?!X)Y becomes "^Y, and
// not ^X".
func regexConditions(pattern string) ([]string, error) {
	if unwanted, wanted, ok := cutLookAhead(pattern); ok {
		not := string(list.MatchesNot) + "^(?:" + unwanted + ")"
		if wanted == "" {
			return []string{not}, nil
		}
		conditions, err := regexConditions("^" + wanted)
		return append(conditions, not), err
	}
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("pattern %s: %w", pattern, err)
	}
	var conditions []string
	if prefix := literalStart(re); prefix != "" {
		conditions = append(conditions, string(list.StartsWith)+prefix)
	}
	return append(conditions, string(list.Matches)+pattern), nil
}

// literalStart returns the exact text with which a pattern makes every name begin, or "".
func literalStart(re *syntax.Regexp) string {
	anchored := re.Op == syntax.OpConcat && re.Sub[0].Op == syntax.OpBeginText
	if !anchored {
		return ""
	}
	first := re.Sub[1]
	if first.Op != syntax.OpLiteral || first.Flags&syntax.FoldCase != 0 {
		return ""
	}
	return string(first.Rune)
}

// cutLookAhead splits a pattern of the form ^(?!unwanted)wanted.
func cutLookAhead(pattern string) (unwanted, wanted string, ok bool) {
	rest, ok := strings.CutPrefix(pattern, "^(?!")
	if !ok {
		return "", "", false
	}
	// The group ends at the first ")" that leaves a whole pattern before it.
	for i, r := range rest {
		if r != ')' {
			continue
		}
		if _, err := syntax.Parse(rest[:i], syntax.Perl); err == nil {
			return rest[:i], rest[i+1:], true
		}
	}
	return "", "", false
}
