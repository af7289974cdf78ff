package query_test

import (
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// countedContent gives each record its index as an attribute, and counts the reads.
type countedContent struct{ reads atomic.Int32 }

func (c *countedContent) NewReader(record.Unwanted) record.ContentReader { return c }
func (c *countedContent) MayHoldInputs() bool                            { return false }

func (c *countedContent) Read(_, index uint32) (record.Detail, error) {
	c.reads.Add(1)
	return record.Detail{Attributes: []record.Attribute{{Key: "n", Value: strconv.Itoa(int(index))}}}, nil
}

func TestARecalledSearchReadsEachTraceOnce(t *testing.T) {
	content := new(countedContent)
	store := model.NewStore(model.Options{Content: content})
	for i := range uint32(4) {
		trace := store.Symbols().Intern(strconv.Itoa(int(i)))
		store.Upsert(&record.Record{Trace: trace, ID: 1, Origin: record.Origin{Block: 1, Index: i}})
	}
	snapshot := store.Snapshot()
	all, last := query.All(snapshot), query.Only(snapshot, snapshot.Trace(3))
	high, low := must(query.ParseFilter("n>1", now)), must(query.ParseFilter("n<1", now))
	var recall query.FilterCache
	for i, step := range []struct {
		within       *query.Selection
		filter       *query.Filter
		found, reads int
	}{{last, high, 1, 1}, {all, high, 2, 3}, {last, high, 1, 0}, {all, high, 2, 0}, {all, low, 1, 4}} {
		found := must(recall.Where(t.Context(), step.within, step.filter))
		if reads := int(content.reads.Swap(0)); found.Len() != step.found || reads != step.reads {
			t.Errorf("step %d found %d spans in %d reads", i, found.Len(), reads)
		}
	}
}
