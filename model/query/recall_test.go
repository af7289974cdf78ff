package query_test

import (
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// countedContent gives each record its index as an attribute, and counts the reads.
type countedContent struct{ reads atomic.Int32 }

func (c *countedContent) NewReader(model.Unwanted) model.ContentReader { return c }
func (c *countedContent) MayHoldInputs() bool                          { return false }

func (c *countedContent) Read(_, index uint32) (model.Detail, error) {
	c.reads.Add(1)
	return model.Detail{Attributes: []model.Attribute{{Key: "n", Value: strconv.Itoa(int(index))}}}, nil
}

func TestARecalledSearchReadsEachTraceOnce(t *testing.T) {
	content := new(countedContent)
	store := model.NewStore(model.Options{Content: content})
	for i := range uint32(4) {
		trace := store.Symbols().Intern(strconv.Itoa(int(i)))
		if err := store.Upsert(&model.Record{Trace: trace, ID: 1, Origin: model.Origin{Block: 1, Index: i}}); err != nil {
			t.Fatal(err)
		}
	}
	snapshot := store.Snapshot()
	all, last := query.All(snapshot), query.Only(snapshot, snapshot.Trace(3))
	high, low := must(query.ParseFilter("n>1", now)), must(query.ParseFilter("n<1", now))
	var recall query.Recall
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
