package count

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

// parseRecord reads a record such as "2 run=r parent=1 in=5 running". The first word is its id.
func parseRecord(t *testing.T, symbols *record.Symbols, line string) record.Record {
	t.Helper()
	flags := map[string]record.Flags{
		"running": record.Running, "logged": record.LoggedCall, "attachment": record.Attachment, "row": record.LedgerRow,
		"anonymous": record.Anonymous, "timeless": record.DurationOnly, "failed": record.Failed, "repeat": record.CountedElsewhere,
		"advice": record.Advice, "keyed": record.KeyedID, "hashedtrace": record.HashedTrace, "synthetic": record.Synthetic,
		"covers": record.CoversChildren,
	}
	var r record.Record
	texts := map[string]*record.Symbol{
		"trace": &r.Trace, "run": &r.Run, "name": &r.Name, "model": &r.Model, "agent": &r.Agent, "title": &r.Title,
		"tool": &r.Tool, "session": &r.Session, "project": &r.Project, "user": &r.User, "service": &r.Service,
		"requested": &r.RequestModel, "provider": &r.Provider, "address": &r.Address, "reason": &r.FinishWord,
	}
	counts := map[string]*uint32{
		"in": &r.Usage.Input, "out": &r.Usage.Output, "read": &r.Usage.CacheRead, "write": &r.Usage.CacheWrite,
		"hour": &r.Usage.CacheWriteHour, "reasoning": &r.Usage.Reasoning,
	}
	for word := range strings.FieldsSeq("id=" + strings.TrimSpace(line)) {
		key, text, _ := strings.Cut(word, "=")
		number, _ := strconv.ParseInt(text, 10, 64)
		switch {
		case texts[key] != nil:
			*texts[key] = symbols.Intern(text)
		case counts[key] != nil:
			*counts[key] = uint32(number)
		case flags[key] != 0:
			r.Flags |= flags[key]
		case key == "id":
			r.ID = record.ID(number)
		case key == "parent":
			r.Parent = record.ID(number)
		case key == "start":
			r.Start = number
		case key == "end":
			r.End = number
		case key == "finish":
			r.Finish = record.Finish(number)
		case key == "call":
			r.Call = record.KeyOf(text)
		default:
			t.Fatalf("unknown word %q in %q", word, line)
		}
	}
	return r
}

// fakeStore is a RecordStore in which the newest record of a span replaces the others.
type fakeStore struct {
	symbols *record.Symbols
	added   []record.Record
}

func (s *fakeStore) Symbols() *record.Symbols { return s.symbols }
func (s *fakeStore) Add(r *record.Record)     { s.added = append(s.added, *r) }

func (s *fakeStore) Move(from record.Symbol, id record.ID, to record.Symbol) {
	for i := range s.added {
		if r := &s.added[i]; r.Trace == from && r.ID == id {
			r.Trace = to
		}
	}
}

func (s *fakeStore) Lookup(trace record.Symbol, id record.ID) (newest record.Record, found bool) {
	for _, r := range s.added {
		if r.Trace == trace && r.ID == id {
			newest = r
			found = true
		}
	}
	return newest, found
}

func (s *fakeStore) SeenInFile(trace record.Symbol, id record.ID, file uint32) bool {
	for _, r := range s.added {
		if r.Trace == trace && r.ID == id && r.Origin.File == file {
			return true
		}
	}
	return false
}

// String lists the id of every record that was added, by trace: "r: 1 2 1; r (2): 1".
func (s *fakeStore) String() string {
	var traces []string
	position := map[record.Symbol]int{}
	for _, r := range s.added {
		if _, found := position[r.Trace]; !found {
			position[r.Trace] = len(traces)
			traces = append(traces, s.symbols.Text(r.Trace)+":")
		}
		traces[position[r.Trace]] += fmt.Sprint(" ", r.ID)
	}
	return strings.Join(traces, "; ")
}

// resolveFiles resolves flat records, which are separated by "|". A word such as "@b.log"
// in place of a record switches to that file; the first is "app.log". "@app.log#2" is
// another file at the same path.
func resolveFiles(t *testing.T, script string) (*fakeStore, *Resolver) {
	t.Helper()
	store := &fakeStore{symbols: record.NewSymbols()}
	all := NewResolver(store)
	files := map[string]*FileResolver{}
	name := "app.log"
	for line := range strings.SplitSeq(script, "|") {
		if next, switches := strings.CutPrefix(strings.TrimSpace(line), "@"); switches {
			name = next
			continue
		}
		if files[name] == nil {
			path, _, _ := strings.Cut(name, "#")
			files[name] = all.File(path)
		}
		r := parseRecord(t, store.symbols, line)
		r.Origin.File = uint32(store.symbols.Intern(name))
		if r.Run != 0 {
			r.Trace = r.Run
		}
		if r.Flags.Has(record.Attachment) {
			files[name].AddFlatLog(&r)
		} else {
			files[name].AddFlat(&r, r.Run != 0)
		}
	}
	return store, all
}

// resolveCase is a script for resolveFiles, and what fakeStore.String must give after it.
type resolveCase struct{ name, script, want string }

func expectResolved(t *testing.T, cases []resolveCase) {
	t.Helper()
	for _, c := range cases {
		if store, _ := resolveFiles(t, c.script); store.String() != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, store, c.want)
		}
	}
}

func TestRecordsWithATraceOrAMadeUpID(t *testing.T) {
	expectResolved(t, []resolveCase{
		{"a trace id is trusted", "1 trace=t start=1 end=2 | 1 trace=t start=3 end=4", "t: 1 1"},
		{"rows of all files share a trace", "1 row anonymous | @b.csv | 1 row anonymous", "calls: 1 1"},
		{"so do steps", "1 anonymous | @b.log | 1 anonymous", "steps: 1 1"},
	})
}
