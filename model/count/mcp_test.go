package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestWhichMCPSpansRepeatATool(t *testing.T) {
	symbols := record.NewSymbols()
	labels := func(kind record.Kind, tool string) *record.Labels {
		return &record.Labels{Kind: kind, Tool: symbols.Intern(tool)}
	}
	search := labels(record.KindTool, "search")
	for _, c := range []struct {
		name         string
		inner, outer *record.Labels
		want         bool
	}{
		{"the same tool", search, search, true},
		{"with its server's name", search, labels(record.KindTool, "docs_search"), true},
		{"another tool", search, labels(record.KindTool, "fetch"), false},
		{"the outer is no tool", search, labels(record.KindAgent, "search"), false},
		{"the inner is none", labels(record.KindNone, "search"), search, false},
	} {
		if RepeatsTool(c.inner, c.outer, symbols) != c.want {
			t.Error(c.name)
		}
	}
}

func TestAStepOfAToolFailsOnlyWhereTheToolDoesNot(t *testing.T) {
	for outer, want := range map[record.Flags]record.Flags{0: record.Failed, record.Failed: 0} {
		inner := record.Labels{Kind: record.KindTool, Tool: 1, Flags: record.Failed}
		AsStepOfTool(&inner, &record.Labels{Flags: outer})
		if inner != (record.Labels{Flags: want}) {
			t.Errorf("under %v: %+v", outer, inner)
		}
	}
}
