package count

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

// examineCalls takes calls such as "1200,80 2450,210,model=b": the input, the output and any other fact.
func examineCalls(t *testing.T, calls string) *RunningTotals {
	t.Helper()
	symbols := record.NewSymbols()
	var totals RunningTotals
	for call := range strings.FieldsSeq(calls) {
		input, rest, _ := strings.Cut(call, ",")
		r := parseRecord(t, symbols, fmt.Sprintf("1 in=%s out=%s", input, strings.ReplaceAll(rest, ",", " ")))
		totals.Add(&r)
	}
	return &totals
}

func TestCountsThatOnlyRiseMayBeRunningTotals(t *testing.T) {
	const (
		three = "1200,80 2450,210 3900,260 "
		five  = three + "5600,410 7450,470 "
	)
	for name, c := range map[string]struct {
		calls string
		want  bool
	}{
		"five calls":                       {five, true},
		"four may be chance":               {three + "5600,410", false},
		"then the output falls":            {five + "9000,100", false},
		"then the input falls":             {five + "900,500", false},
		"then the output stays":            {five + "9000,470", false},
		"then the input stays":             {five + "7450,500", false},
		"then both start again":            {five + "900,50", true},
		"only the output starts again":     {five + "7450,50", false},
		"only the input starts again":      {five + "900,470", false},
		"three short rises":                {three + three + three, true},
		"two are too few":                  {three + three, false},
		"a fall after two calls":           {"1200,80 2450,210 " + five, false},
		"a line is repeated":               {five + "7450,470", true},
		"a repeat is no evidence":          {three + "5600,410 5600,410", false},
		"a line has no input":              {five + "0,5000", true},
		"a line has no output":             {five + "9000,0", true},
		"another model has its own totals": {five + "9000,100,model=b", true},
		"so has another agent":             {five + "9000,100,agent=b", true},
		"even steps are made up":           {"100,10 200,20 300,30 400,40 500,50", false},
		"the third step is uneven":         {"100,10 200,20 300,31 301,32 302,33", true},
		"the input hardly grows":           {"1200,80 1201,210 1202,260 1203,410 1204,470", false},
		"the output hardly grows":          {"1200,80 2450,81 3900,83 5600,86 7450,90", false},
		"both grow just enough":            {"100,100 101,101 150,150 151,151 152,152", true},
		"only the second call has grown":   {"100,100 140,140 141,141 142,142 143,143", false},
	} {
		if got := examineCalls(t, c.calls).AreLikely(); got != c.want {
			t.Errorf("%s: likely is %t, want %t", name, got, c.want)
		}
	}
}

func TestRunningTotalsAreDecidedByTheFirstCalls(t *testing.T) {
	for name, c := range map[string]struct {
		calls string
		want  bool
	}{
		"one call too few": {strings.Repeat("5,5 ", examinedCalls-1), false},
		"enough calls":     {strings.Repeat("5,5 ", examinedCalls), true},
		"ruled out":        {"5,5 6,4", true},
	} {
		if got := examineCalls(t, c.calls).IsDecided(); got != c.want {
			t.Errorf("%s: decided is %t, want %t", name, got, c.want)
		}
	}
}
