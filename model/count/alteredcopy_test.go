package count

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestFilesThatMayBeAlteredCopies(t *testing.T) {
	const original = "1 in=5 end=61500 | 2 in=7 | 3 in=9 | 4 in=9"
	for other, want := range map[string]bool{
		"5 in=5 end=61500 | 6 in=7":          true,
		"5 in=5 end=60000 | 6 in=7 | 7 in=7": true,
		"5 in=5 | 6 | 2 in=7":                true,
		"1 in=5 end=61500 | 2 in=7 | 7 in=1": false,
		"5 in=5 end=63000 | 6 in=7":          false,
		"5 in=5 end=180000 | 6 in=7":         false,
		"5 in=5 | 6 in=8":                    false,
		"5 in=5 | 6 in=7 model=m":            false,
		"5 in=5":                             false,
	} {
		for _, files := range [][]string{{original, other}, {other, original}} {
			symbols := record.NewSymbols()
			var openings Openings
			seen := map[record.ID]bool{}
			doubts := 0
			for file, lines := range files {
				for line := range strings.SplitSeq(lines, "|") {
					r := parseInMilliseconds(t, symbols, line)
					r.Origin.File = uint32(file + 1)
					if openings.Add(r, !seen[r.ID]) {
						doubts++
					}
					seen[r.ID] = true
				}
			}
			if (doubts == 1) != want {
				t.Errorf("%q: %d doubts", files, doubts)
			}
		}
	}
}

func TestATimeIsCutToItsOwnMinute(t *testing.T) {
	const minute = int64(60e9)
	if !mayBeRounded(minute, 2*minute-1) || mayBeRounded(minute, 2*minute) {
		t.Error("only the times within a minute may have been cut to it")
	}
}
