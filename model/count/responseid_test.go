package count

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestAResponseIDBelongsToItsFirstResponse(t *testing.T) {
	short := strings.Repeat("a", uniqueIDLength-1)
	long := short + "a"
	for name, c := range map[string]struct {
		id            string
		first, second responseFacts
		same          bool
	}{
		"a copy":                      {short, responseFacts{5, 100}, responseFacts{5, 100}, true},
		"the first lacks input":       {short, responseFacts{5, 0}, responseFacts{5, 100}, true},
		"the second lacks input":      {short, responseFacts{5, 100}, responseFacts{5, 0}, true},
		"another start":               {short, responseFacts{5, 100}, responseFacts{6, 100}, false},
		"another input":               {short, responseFacts{5, 100}, responseFacts{5, 101}, false},
		"another input and a long id": {long, responseFacts{5, 100}, responseFacts{5, 101}, true},
		"another start and a long id": {long, responseFacts{5, 100}, responseFacts{6, 100}, false},
	} {
		symbols := record.NewSymbols()
		id := symbols.Intern(c.id)
		var ids ResponseIDs
		nameOf := func(facts responseFacts) (record.Symbol, bool) {
			return ids.Name(symbols, &record.Record{Trace: id, Start: facts.start, Usage: record.Usage{Input: facts.input}})
		}
		if trace, ownsID := nameOf(c.first); trace != id || !ownsID {
			t.Errorf("%s: the first response does not keep its id", name)
		}
		second, ownsID := nameOf(c.second)
		if (second == id) != c.same || ownsID != c.same {
			t.Errorf("%s: named %s, and owns the id: %t", name, symbols.Text(second), ownsID)
		}
		if again, _ := nameOf(c.second); again != second {
			t.Errorf("%s: a copy of the second response has another name", name)
		}
		if third, _ := nameOf(responseFacts{9, 100}); third == second || third == id {
			t.Errorf("%s: a third response shares a name", name)
		}
	}
}

func TestEachFactSetsAResponseWithoutAnIDApart(t *testing.T) {
	symbols := record.NewSymbols()
	var timed record.Record
	timed.Measures[field.GenerateTime] = record.SecondsAmount(1)
	traces := map[record.Symbol]string{}
	for fact, response := range map[string]record.Record{
		"nothing":       {},
		"text":          {ID: 1},
		"start":         {Start: 1},
		"end":           {End: 1},
		"model":         {Labels: record.Labels{Model: symbols.Intern("llama3.2")}},
		"input":         {Usage: record.Usage{Input: 1}},
		"output":        {Usage: record.Usage{Output: 1}},
		"cached input":  {Usage: record.Usage{CacheRead: 1}},
		"generate time": timed,
	} {
		trace, _ := new(IDLessResponses).Name(symbols, &response)
		if other, taken := traces[trace]; taken {
			t.Errorf("responses with %s and with %s have one name", fact, other)
		}
		traces[trace] = fact
	}
}

func TestEqualResponsesAreCopiesOnlyAcrossFiles(t *testing.T) {
	symbols := record.NewSymbols()
	response := &record.Record{End: 5}
	var file, copied IDLessResponses
	traces := map[record.Symbol]bool{}
	for i := range 3 {
		trace, repeated := file.Name(symbols, response)
		if traces[trace] || repeated != (i > 0) {
			t.Errorf("response %d: its name is taken: %t; repeated: %t", i, traces[trace], repeated)
		}
		traces[trace] = true
		if inCopy, _ := copied.Name(symbols, response); inCopy != trace {
			t.Errorf("response %d has another name in a copy of its file", i)
		}
	}
}
