package listing_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/listing"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

func call(trace, session string, start time.Duration, input uint32) modeltest.Span {
	return modeltest.Span{
		Trace: trace, ID: trace, Session: session, Kind: record.KindChat, Model: "m", In: input,
		Start: start * time.Second, End: (start + 1) * time.Second,
	}
}

func describe(l *listing.Listing) string {
	var rows []string
	for _, e := range l.Entries {
		name := e.Trace.ID()
		if e.IsHeading() {
			name = "[" + e.Trace.Snapshot().Text(e.Session) + "]"
		}
		rows = append(rows, fmt.Sprint(name, "=", e.Totals().Input))
	}
	return strings.Join(rows, " ")
}

func TestASessionIsRankedByItsTotal(t *testing.T) {
	snapshot := modeltest.Snapshot(call("a", "chat", 1, 30), call("b", "", 2, 50), call("c", "chat", 3, 40), call("d", "lone", 4, 10))
	for _, c := range []struct {
		order        listing.Order
		filter, want string
	}{
		{listing.OldestFirst, "", "[chat]=70 a=30 c=40 b=50 d=10"},
		{listing.NewestFirst, "", "d=10 [chat]=70 c=40 a=30 b=50"},
		{listing.ByCost, "", "[chat]=70 c=40 a=30 b=50 d=10"},
		{listing.ByCost, "input_tokens>35", "b=50 c=40"},
	} {
		filter, err := query.ParseFilter(c.filter, modeltest.Epoch)
		if err != nil {
			t.Fatal(err)
		}
		l := listing.New(t.Context(), snapshot, filter, c.order, new(query.FilterCache))
		if got := describe(l); got != c.want {
			t.Errorf("%v, where %q: got %s, want %s", c.order, c.filter, got, c.want)
		}
		if costliest := l.Entries[l.Costly[0]].Trace.ID(); costliest != "b" {
			t.Errorf("%v, where %q: the costliest trace is %s, want b", c.order, c.filter, costliest)
		}
	}
}

func TestAFailingScoreIsAProblem(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	store.Add(call("a", "", 1, 1), call("b", "chat", 2, 1), call("c", "chat", 3, 1))
	store.Rate("a", "", record.Score{Name: "correct", Label: "pass"})
	store.Rate("c", "", record.Score{Name: "correct", Label: "fail"})
	got := describe(listing.New(t.Context(), store.Snapshot(), nil, listing.ByProblems, new(query.FilterCache)))
	if want := "[chat]=2 c=1 b=1 a=1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
