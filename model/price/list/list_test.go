package list

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Look-ups trust the table, so every line of it is checked here.
func TestTableIsWellFormed(t *testing.T) {
	checkRule := func(r rule) {
		for condition := range strings.SplitSeq(strings.ReplaceAll(string(r), And, "\t"), "\t") {
			if r == "" || strings.ContainsRune(string([]rune{Equals, StartsWith, EndsWith, Contains}), rune(condition[0])) {
				continue
			}
			if _, err := regexp.Compile(condition[1:]); err != nil || condition[0] != Matches && condition[0] != MatchesNot {
				t.Errorf("bad condition %q: %v", condition, err)
			}
		}
	}
	models := 0
	for _, p := range providers() {
		for _, r := range []rule{p.urls, p.names, p.models} {
			checkRule(r)
		}
		for _, id := range p.fallbacks {
			if ProviderNamed(id) == nil {
				t.Errorf("%s falls back to unknown provider %s", p.id, id)
			}
		}
		for line := range strings.Lines(p.lines) {
			id, text, match := splitLine(line)
			checkRule(match)
			if rates := parseRates(text); match == "" || len(rates) == 0 || slices.Min(rates[0].PerMillion[:]) < 0 {
				t.Errorf("%s %s has no rule or no sound rates", p.id, id)
			}
			models++
		}
	}
	if models < 1000 {
		t.Errorf("only %d models", models)
	}
}

func TestInForce(t *testing.T) {
	const hour, day = 3600, 24 * 3600
	rates := []Rates{{}, {Above: 100}, {Since: 10 * day}, {Daily: &Window{From: 23 * hour, Until: hour}}}
	for _, test := range []struct {
		seconds int64
		input   uint32
		want    int
	}{
		{2 * hour, 100, 0},
		{2 * hour, 101, 1},
		{10*day + 2*hour, 101, 2},
		{23*hour - 1, 0, 0},
		{23 * hour, 0, 3},
		{day + hour - 1, 0, 3},
		{day + hour, 0, 0},
	} {
		if got := InForce(rates, test.seconds*1e9, test.input); got != &rates[test.want] {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}
