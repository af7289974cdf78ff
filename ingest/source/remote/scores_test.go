package remote_test

import (
	"fmt"
	"net/http"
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
