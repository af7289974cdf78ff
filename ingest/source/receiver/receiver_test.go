package receiver_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	colmetrics "go.opentelemetry.io/proto/otlp/collector/metrics/v1"
	coltrace "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	metrics "go.opentelemetry.io/proto/otlp/metrics/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	rpc "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/tracewalk/tracewalk/ingest/format/otlp"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/receiver"
)

func TestUnchangedSDK(t *testing.T) {
	r := start(t, receiver.Options{})
	r.Await("the settings to paste", func(u pipeline.Update) bool {
		return strings.Contains(fmt.Sprint(u.Status), "OTEL_EXPORTER_OTLP_ENDPOINT=http://localhost:"+strings.TrimPrefix(r.http, "127.0.0.1:"))
	})
	grpcAt, httpAt := otlptracegrpc.WithEndpointURL("http://"+r.grpc), otlptracehttp.WithEndpointURL("http://"+r.http+"/v1/traces")
	for _, client := range []otlptrace.Client{
		otlptracegrpc.NewClient(grpcAt), otlptracegrpc.NewClient(grpcAt, otlptracegrpc.WithCompressor("gzip")),
		otlptracehttp.NewClient(httpAt), otlptracehttp.NewClient(httpAt, otlptracehttp.WithCompression(otlptracehttp.GzipCompression)),
	} {
		exporter, err := otlptrace.New(t.Context(), client)
		if err != nil {
			t.Fatal(err)
		}
		provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter))
		ctx, root := provider.Tracer("test").Start(t.Context(), "handle")
		_, child := provider.Tracer("test").Start(ctx, "chat gpt-4o")
		// The prompt is more than a gRPC server takes by default.
		child.SetAttributes(attribute.Int("gen_ai.usage.input_tokens", 100), attribute.String("gen_ai.prompt", strings.Repeat("a", 5<<20)),
			attribute.StringSlice("gen_ai.response.finish_reasons", []string{"length"}))
		child.End()
		root.End()
		if err := provider.Shutdown(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	r.Await("the settings go", func(u pipeline.Update) bool { return len(u.Status) == 1 })
	if got := r.finish().Snapshot.Totals(); got.Traces != 4 || got.Spans != 8 || got.Input != 400 || got.Truncated != 4 {
		t.Errorf("got %+v", got)
	}
}

const jsonCall = `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"5b8efff798038103d269b633813fc60c","spanId":"eee19b7ec3c1b174",
	"name":"chat","future":1,"attributes":[{"key":"gen_ai.usage.input_tokens","value":{"intValue":100}}]}]}]}]}`

func TestHTTPStatuses(t *testing.T) {
	r, good := start(t, receiver.Options{}), encode(batch(call(1, 1, 0)))
	other := encode(batch(call(2, 1, 0)))
	for _, c := range []struct {
		name   string
		got    reply
		status int
	}{
		{"protobuf", r.post("/v1/traces", protobufType, good), 200},
		{"again, chunked", r.request(http.MethodPost, "/v1/traces", io.MultiReader(bytes.NewReader(good)), "Content-Type", protobufType), 200},
		{"JSON", r.post("/v1/traces", "application/json; charset=utf-8", gzipped([]byte(jsonCall)), "Content-Encoding", "gzip"), 200},
		{"empty", r.post("/v1/traces", protobufType, nil), 200},
		{"empty JSON", r.post("/v1/logs", jsonType, []byte("{}")), 200},
		{"JSON of another format", r.post("/v1/traces", jsonType, []byte(`{"run_id":"r","input_tokens":5}`)), 200},
		{"metrics", r.post("/v1/metrics", protobufType, other), 200},
		{"cut off", r.post("/v1/traces", protobufType, append(other, good[:20]...)), 400},
		{"no protobuf", r.post("/v1/traces", protobufType, []byte("\xff\xff\xffhello")), 400},
		{"broken JSON", r.post("/v1/traces", jsonType, []byte(jsonCall[:80])), 400},
		{"JSON of the wrong shape", r.post("/v1/traces", jsonType, []byte(`{"resourceSpans":7}`)), 400},
		{"deep JSON", r.post("/v1/traces", jsonType, []byte(`{"a":`+strings.Repeat("[", 500)+strings.Repeat("]", 500)+"}")), 400},
		{"broken gzip", r.post("/v1/traces", protobufType, gzipped(other)[:30], "Content-Encoding", "gzip"), 400},
		{"a page", r.post("/v1/traces", protobufType, other, "Origin", "null"), 403},
		{"a page that asks first", r.request(http.MethodOptions, "/v1/traces", nil, "Origin", "https://page.test"), 403},
		{"path", r.post("/", protobufType, other), 404},
		{"method", r.request(http.MethodGet, "/v1/traces", nil), 405},
		{"bomb", r.post("/v1/traces", protobufType, gzipped(make([]byte, otlp.MaxRequest+1)), "Content-Encoding", "gzip"), 413},
		{"type", r.post("/v1/traces", "text/plain", []byte(jsonCall)), 415},
		{"encoding", r.post("/v1/traces", protobufType, other, "Content-Encoding", "compress"), 415},
	} {
		failure, unmarshal, success := new(rpc.Status), protojson.Unmarshal, "{}"
		if c.got.header.Get("Content-Type") == protobufType {
			unmarshal, success = proto.Unmarshal, ""
		}
		switch {
		case c.got.status != c.status, c.got.header.Get("Access-Control-Allow-Origin") != "",
			c.status == 200 && string(c.got.body) != success,
			c.status != 200 && (unmarshal(c.got.body, failure) != nil || failure.Code == 0 || failure.Message == ""):
			t.Errorf("%s: %d %q, want %d", c.name, c.got.status, c.got.body, c.status)
		}
	}
	r.Await("a refusal", func(u pipeline.Update) bool { return strings.Contains(fmt.Sprint(u.Problems), "64 MiB") })
	if got := r.finish().Snapshot.Totals(); got.Spans != 2 || got.Input != 200 {
		t.Errorf("got %+v", got)
	}
}

func TestGRPCStatuses(t *testing.T) {
	r := start(t, receiver.Options{})
	huge := batch(call(1, 1, 0, text("gen_ai.prompt", strings.Repeat("a", otlp.MaxRequest))))
	if _, err := r.export(huge, grpc.UseCompressor("gzip")); status.Code(err) != codes.ResourceExhausted || len(status.Convert(err).Details()) > 0 {
		t.Errorf("too large: %v", err)
	}
	if _, err := r.export(batch(&trace.Span{Name: "no ids"})); status.Code(err) != codes.InvalidArgument {
		t.Errorf("nothing readable: %v", err)
	}
	if response, err := r.export(batch()); err != nil || response.PartialSuccess != nil {
		t.Errorf("empty: %v, %v", response, err)
	}
	measures := &colmetrics.ExportMetricsServiceRequest{ResourceMetrics: []*metrics.ResourceMetrics{{SchemaUrl: "x"}}}
	if _, err := colmetrics.NewMetricsServiceClient(r.connection).Export(t.Context(), measures); err != nil {
		t.Errorf("metrics: %v", err)
	}
	if got := r.finish().Snapshot.Len(); got != 0 {
		t.Errorf("kept %d traces", got)
	}
}

func TestPartialSuccess(t *testing.T) {
	r, request := start(t, receiver.Options{}), batch(call(1, 1, 0), &trace.Span{Name: "no ids"})
	overGRPC, err := r.export(request)
	overHTTP, inJSON := new(coltrace.ExportTraceServiceResponse), new(coltrace.ExportTraceServiceResponse)
	asJSON, _ := protojson.Marshal(request)
	if err != nil || proto.Unmarshal(r.post("/v1/traces", protobufType, encode(request)).body, overHTTP) != nil ||
		protojson.Unmarshal(r.post("/v1/traces", jsonType, asJSON).body, inJSON) != nil {
		t.Fatal("an answer is missing or unreadable", err)
	}
	for _, response := range []*coltrace.ExportTraceServiceResponse{overGRPC, overHTTP, inJSON} {
		if partial := response.PartialSuccess; partial.GetRejectedSpans() != 1 || partial.GetErrorMessage() == "" {
			t.Errorf("got %v", response)
		}
	}
	if got := r.finish().Snapshot.Totals(); got.Spans != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestOverloadPushesBackAndDropsNothing(t *testing.T) {
	entered, slow := make(chan struct{}, 9), make(chan struct{})
	r := start(t, receiver.Options{Patience: 50 * time.Millisecond, Recorder: recorderFunc(func() error {
		entered <- struct{}{}
		<-slow
		return nil
	})})
	var first sync.WaitGroup
	first.Go(func() { r.post("/v1/traces", protobufType, encode(batch(call(1, 1, 0)))) })
	<-entered
	if got := r.post("/v1/traces", protobufType, encode(batch(call(2, 1, 0)))); got.status != 503 || got.header.Get("Retry-After") != "1" {
		t.Errorf("HTTP got %+v", got)
	}
	_, err := r.export(batch(call(3, 1, 0)))
	if details := status.Convert(err).Details(); status.Code(err) != codes.Unavailable || len(details) != 1 {
		t.Errorf("gRPC got %v", err)
	} else if _, ok := details[0].(*errdetails.RetryInfo); !ok {
		t.Errorf("gRPC got %v", details)
	}
	close(slow)
	first.Wait()
	if _, err := r.export(batch(call(3, 1, 0))); err != nil {
		t.Error(err)
	}
	if got := r.finish().Snapshot.Len(); got != 2 {
		t.Errorf("%d traces, want the two that were acknowledged", got)
	}
}

func TestBytesInFlightAreBounded(t *testing.T) {
	slow := make(chan struct{})
	r := start(t, receiver.Options{Patience: time.Minute, Recorder: recorderFunc(func() error { <-slow; return nil })})
	large := gzipped(encode(batch(call(1, 1, 0, text("gen_ai.prompt", strings.Repeat("a", 50<<20))))))
	statuses := make(chan int)
	for range 3 {
		go func() { statuses <- r.post("/v1/traces", protobufType, large, "Content-Encoding", "gzip").status }()
	}
	if got := <-statuses; got != 503 {
		t.Errorf("one of three large requests got %d", got)
	}
	close(slow)
	<-statuses
	<-statuses
	if got := r.post("/v1/traces", protobufType, large, "Content-Encoding", "gzip").status; got != 200 {
		t.Errorf("afterwards one got %d", got)
	}
}

func TestAPanicHarmsOneRequest(t *testing.T) {
	var once sync.Once
	r := start(t, receiver.Options{Recorder: recorderFunc(func() error { once.Do(func() { panic("oh no") }); return nil })})
	if _, err := r.export(batch(call(1, 1, 0))); status.Code(err) != codes.InvalidArgument {
		t.Errorf("got %v", err)
	}
	if got := r.post("/v1/traces", jsonType, []byte(jsonCall)); got.status != 200 || r.finish().Snapshot.Len() != 1 {
		t.Errorf("the next got %+v", got)
	}
}

func TestBothLoopbackAddresses(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "::1"} {
		other, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
		if err != nil {
			t.Skipf("this machine cannot listen on %s", host)
		}
		address, _ := other.Addr().(*net.TCPAddr)
		_, err = receiver.Listen(receiver.Options{Host: receiver.Loopback, HTTPPort: address.Port})
		if said := fmt.Sprint(err); !strings.Contains(said, fmt.Sprint("port ", address.Port, " is already in use")) || !strings.Contains(said, "--http-port") {
			t.Errorf("with %s taken: %v", host, err)
		}
		_ = other.Close()

		r := start(t, receiver.Options{})
		r.http = net.JoinHostPort(host, strings.TrimPrefix(r.http, "127.0.0.1:"))
		if got := r.post("/v1/traces", jsonType, []byte(jsonCall)); got.status != 200 {
			t.Errorf("on %s: %+v", host, got)
		}
	}
}

func TestACorruptBodyAddsNothing(t *testing.T) {
	r := start(t, receiver.Options{})
	good := encode(batch(call(1, 1, 0), call(1, 2, 1, text("note", "the last"))))
	deep := text("note", "the deepest")
	for range 257 {
		deep.Value = &common.AnyValue{Value: &common.AnyValue_ArrayValue{ArrayValue: &common.ArrayValue{Values: []*common.AnyValue{deep.Value}}}}
	}
	for name, body := range map[string][]byte{
		"text follows":        append(bytes.Clone(good), "\x07garbage"...),
		"in a later resource": append(bytes.Clone(good), "\x0a\x05\x12\x7fabc"...),
		"in a later span":     bytes.Replace(good, []byte("\x04note"), []byte("\x7fnote"), 1),
		"in an unused value":  bytes.Replace(good, []byte("\x08the last"), []byte("\x7fthe last"), 1),
		"too deep":            encode(batch(call(1, 1, 0), call(1, 2, 1, deep))),
	} {
		if got := r.post("/v1/traces", protobufType, body); got.status != http.StatusBadRequest {
			t.Errorf("%s: over HTTP, %d %q", name, got.status, got.body)
		}
		raw := new(coltrace.ExportTraceServiceRequest)
		raw.ProtoReflect().SetUnknown(body) // which is sent as it is
		if _, err := r.export(raw); status.Code(err) != codes.InvalidArgument {
			t.Errorf("%s: over gRPC, %v", name, err)
		}
	}
	if got := r.finish().Snapshot.Totals(); got.Spans != 0 {
		t.Errorf("kept %+v", got)
	}
}
