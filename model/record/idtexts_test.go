package record_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestEveryIDReadsBackWhileOthersAreMade(t *testing.T) {
	symbols := record.NewSymbols()
	parallel.Run(4, func(worker int) {
		var log record.IDLog
		for round := range 6 {
			texts := map[record.ID]string{symbols.ID(fmt.Sprint("direct-", round)): fmt.Sprint("direct-", round)}
			for i := range 1 << (2 * round) * 8 {
				text := fmt.Sprintf("span-%d-%d-%d", worker%2, round, i)
				switch i {
				case 1:
					text += strings.Repeat("é", 50_000)
				case 2:
					text = fmt.Sprintf("ffff%012x", round)
				}
				texts[log.ID(text)] = text
			}
			symbols.Keep(&log)
			for id, want := range texts {
				if got := symbols.IDText(id); got != want {
					t.Errorf("%.30q reads back as %.30q", want, got)
				}
				if _, isText := symbols.TextOf(id); isText == strings.HasPrefix(want, "ffff") {
					t.Errorf("%.30q is text: %v", want, isText)
				}
			}
		}
	})
}
