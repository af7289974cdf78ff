package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func parseSum(t *testing.T, words string) usageSum {
	t.Helper()
	return sumOf(new(parseRecord(t, record.NewSymbols(), "1 "+words).Usage))
}

func TestWhichCountsAgree(t *testing.T) {
	const whole = "in=10 read=3 write=2 out=7 reasoning=4"
	for words, want := range map[string]bool{
		"in=10 out=7": true, "in=5 out=7": true, "in=10 out=3": true, "in=10": true, "out=7": true, "in=17": true,
		"": false, "in=9 out=7": false, "in=10 out=6": false, "in=9 out=8": false, "in=16": false,
	} {
		a := parseSum(t, whole)
		b := parseSum(t, words)
		if a.agreesWith(b) != want || b.agreesWith(a) != want {
			t.Errorf("%q: want %v", words, want)
		}
	}
}

func TestWhatCountsHoldBeyondOthers(t *testing.T) {
	const calls = "in=10 out=10 read=2 write=2 hour=1 reasoning=2"
	for sum, want := range map[string]string{
		"in=30 out=19 read=5 write=6 hour=3 reasoning=7": "in=20 out=9 read=3 write=4 hour=2 reasoning=5",
		"in=30 out=10": "in=20",
		"in=15 out=11 read=5 write=10 hour=10 reasoning=11": "in=5 out=1 read=3 write=2 hour=2 reasoning=1",
		"in=10 out=11": "",
		"in=11 out=9":  "",
	} {
		rest, ok := parseSum(t, sum).beyond(parseSum(t, calls))
		if sumOf(&rest) != parseSum(t, want) || ok != (want != "") {
			t.Errorf("%s: got %+v, %v", sum, rest, ok)
		}
	}
}
