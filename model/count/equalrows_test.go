package count

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestWhichRecordsMayEqualByChance(t *testing.T) {
	for line, want := range map[string]bool{
		"1 anonymous trace=steps":                true,
		"1 anonymous row trace=calls":            true,
		"1 anonymous trace=r run=r":              true,
		"1 anonymous trace=steps end=1 timeless": true,
		"1 trace=r run=r":                        false,
		"1 anonymous trace=request":              false,
		"1 anonymous trace=steps end=1":          false,
		"1 anonymous trace=steps call=c":         false,
	} {
		symbols := record.NewSymbols()
		if MayEqualByChance(new(parseRecord(t, symbols, line)), symbols) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func TestEqualRowsAreCopiesOverAStretch(t *testing.T) {
	// A letter is a row. Want has those that count again, with the files where they do.
	for script, want := range map[string]string{
		"ab ac":     "a[1]",
		"ab ba":     "",
		"ab abc":    "",
		"abc bcd":   "",
		"abc cde":   "c[1]",
		"axbyc abc": "",
		"abc axbyc": "",
		"a bac":     "",
		"bac a":     "",
		"axb ayb":   "a[1]b[1]",
		"ab ac ad":  "a[1 2]",
		"ab ac ab":  "a[1]",
		"ab ac bac": "",
		"abx aby":   "b[]?",
		"abxc abc":  "",
	} {
		var files [][]Handle
		shared := map[Handle]struct{}{}
		for file := range strings.FieldsSeq(script) {
			var rows []Handle
			for _, letter := range file {
				rows = append(rows, Handle(letter))
				if strings.Count(script, string(letter)) > 1 {
					shared[Handle(letter)] = struct{}{}
				}
			}
			files = append(files, rows)
		}
		got := ""
		for _, row := range SettleEqualRows(files, shared) {
			got += fmt.Sprintf("%c%v", row.Handle, row.OtherCalls)
			if row.IsInDoubt {
				got += "?"
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}
