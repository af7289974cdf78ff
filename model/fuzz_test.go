package model_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

func FuzzSeal(f *testing.F) {
	f.Add("chat finish=length failed call=9f3a id=sp5")
	f.Add("tool timeless nanoseconds=5000 row echo anonymous trace=a%20b parent=p")
	f.Add("turn synthetic shared attachment")
	f.Fuzz(func(t *testing.T, seal string) {
		store := model.NewStore(model.Options{})
		r := record.Record{Trace: store.Symbols().Intern("t"), ID: 1}
		r.Unseal(seal, store.Symbols(), new(record.IDLog))
		again := r
		again.Unseal(string(r.AppendSeal(nil)), store.Symbols(), new(record.IDLog))
		if again != r {
			t.Errorf("%+v came back as %+v", r, again)
		}
		for _, object := range []record.Record{r, {Trace: r.Trace, ID: 2, Parent: r.ID}, r} {
			store.Upsert(&object)
		}
		for trace := range store.Snapshot().Traces() {
			for span := range trace.Spans() {
				if span.Duration() < 0 {
					t.Errorf("%s took %v", span.Name(), span.Duration())
				}
			}
		}
	})
}
