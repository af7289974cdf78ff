package receiver_test

import (
	"net/http"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/receiver"
)

func TestAPathMayHaveAPrefix(t *testing.T) {
	r := start(t, receiver.Options{})
	for path, want := range map[string]int{"/api/public/otel/v1/traces": 200, "/otel/v1/logs": 200, "/v1/traces/ingest": 404} {
		if got := r.post(path, jsonType, []byte("{}")).status; got != want {
			t.Errorf("%s: got %d, want %d", path, got, want)
		}
	}
	r.post("/api/public/otel/v1/traces", protobufType, encode(batch(call(1, 1, 0))))
	if got := r.finish().Snapshot.Totals().Calls; got != 1 {
		t.Errorf("%d calls", got)
	}
}

func TestHTTPAtTheGRPCPortIsAnsweredAndListed(t *testing.T) {
	r := start(t, receiver.Options{})
	advice := "send it to port " + strings.TrimPrefix(r.http, "127.0.0.1:")
	r.http = r.grpc
	got := r.post("/v1/traces", protobufType, encode(batch(call(1, 1, 0))))
	if got.status != http.StatusBadRequest || !strings.Contains(string(got.body), advice) {
		t.Errorf("got %d %s", got.status, got.body)
	}
	r.Await("the problem", func(u pipeline.Update) bool {
		return len(u.Problems) == 1 && strings.Contains(u.Problems[0].Cause, advice)
	})
}

func TestGRPCAtTheHTTPPortIsTaken(t *testing.T) {
	r := start(t, receiver.Options{})
	_ = r.connection.Close()
	r.connection, _ = grpc.NewClient(r.http, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if _, err := r.export(batch(call(1, 1, 0))); err != nil {
		t.Error(err)
	}
	if got := r.finish(); got.Snapshot.Totals().Calls != 1 || got.ProblemCount != 0 {
		t.Errorf("%+v, %v", got.Snapshot.Totals(), got.Problems)
	}
}
