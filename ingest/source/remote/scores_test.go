package remote_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/source/remote"
)

func TestLangfuseGivesTheScoresOfWhatWasFound(t *testing.T) {
	const score = `{"id":"s%d","name":"correct","value":false,"dataType":"BOOLEAN","source":"EVAL","subject":{"kind":"trace","id":%q}}`
	mock := newMock(2, time.Second)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/api/public/v3/scores":
			mock.ServeHTTP(w, r)
		case r.URL.Query().Get("cursor") == "":
			fmt.Fprintf(w, `{"data":[`+score+`],"meta":{"cursor":"next"}}`, 1, hexID(99))
		default:
			fmt.Fprintf(w, `{"data":[`+score+`],"meta":{}}`, 2, hexID(2))
		}
	})
	snapshot := load(t, address+"/project/p1/traces", remote.Options{}).Snapshot
	ingesttest.ExpectScores(t, snapshot, "trace: correct false FAILS")
	ingesttest.ExpectDoubt(t, "the search", snapshot, "")
}

func TestPhoenixGivesTheAnnotationsOfWhatWasFound(t *testing.T) {
	const traces = 250 // more than fit in one address
	const annotation = `{"id":%q,"name":%[1]q,"annotator_kind":"LLM","trace_id":%q,"result":{"label":"incorrect","score":0}}`
	mock := newMock(traces, time.Second)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		switch {
		case r.URL.Path != "/v1/projects/shop/trace_annotations":
			mock.ServeHTTP(w, r) // which has no annotations of spans
		case query.Has("span_kind") || len(query["trace_ids"]) > 100:
			http.Error(w, "bad search", http.StatusUnprocessableEntity)
		case !slices.Contains(query["trace_ids"], hexID(traces)):
			fmt.Fprint(w, `{"data":[],"next_cursor":null}`)
		case query.Get("cursor") == "":
			fmt.Fprintf(w, `{"data":[`+annotation+`],"next_cursor":"more"}`, "a", hexID(traces))
		default:
			fmt.Fprintf(w, `{"data":[`+annotation+`],"next_cursor":null}`, "b", hexID(traces))
		}
	})
	for _, options := range []remote.Options{{}, {Trace: hexID(traces)}} {
		snapshot := load(t, address+"/v1/projects/shop/spans?span_kind=LLM", options).Snapshot
		ingesttest.ExpectScores(t, snapshot, "trace: a 0 incorrect FAILS", "trace: b 0 incorrect FAILS")
		ingesttest.ExpectDoubt(t, "the search", snapshot, "")
	}
}
