package receiver_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"net/http"
	"testing"

	coltrace "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/receiver"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	protobufType = "application/x-protobuf"
	jsonType     = "application/json"
)

// rig is a receiver on free ports of loopback, with a client for each protocol.
type rig struct {
	testing.TB
	*ingesttest.Following
	grpc, http string
	connection *grpc.ClientConn
	client     *http.Client
}

func start(tb testing.TB, options receiver.Options) *rig {
	options.Host = receiver.Loopback
	source, err := receiver.Listen(options)
	if err != nil {
		tb.Fatal(err)
	}
	grpcPort, httpPort := source.Ports()
	r := &rig{TB: tb, grpc: fmt.Sprint("127.0.0.1:", grpcPort), http: fmt.Sprint("127.0.0.1:", httpPort)}
	r.Following = ingesttest.Follow(tb, source)
	r.client = &http.Client{Transport: new(http.Transport)}
	r.connection, err = grpc.NewClient(r.grpc, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { r.finish() })
	return r
}

// finish stops the receiver, and returns all that it took.
func (r *rig) finish() pipeline.Update {
	_ = r.connection.Close()
	r.client.CloseIdleConnections()
	r.Close()
	for update := range r.Updates() {
		r.Last = update
	}
	if r.Last.Err != nil {
		r.Fatal(r.Last.Err)
	}
	return r.Last
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

// post sends a body. Headers are given as names and values in turn.
func (r *rig) post(path, contentType string, body []byte, headers ...string) reply {
	return r.request(http.MethodPost, path, bytes.NewReader(body), append(headers, "Content-Type", contentType)...)
}

func (r *rig) request(method, path string, body io.Reader, headers ...string) reply {
	request, _ := http.NewRequest(method, "http://"+r.http+path, body)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := r.client.Do(request)
	if err != nil {
		r.Error(err)
		return reply{}
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, answer}
}

func (r *rig) export(request *coltrace.ExportTraceServiceRequest, options ...grpc.CallOption) (*coltrace.ExportTraceServiceResponse, error) {
	return coltrace.NewTraceServiceClient(r.connection).Export(context.Background(), request, options...)
}

func text(key, value string) *common.KeyValue {
	return &common.KeyValue{Key: key, Value: &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: value}}}
}

func number(key string, value int64) *common.KeyValue {
	return &common.KeyValue{Key: key, Value: &common.AnyValue{Value: &common.AnyValue_IntValue{IntValue: value}}}
}

func spanID(n uint64) []byte  { return binary.BigEndian.AppendUint64(nil, n) }
func traceID(n uint64) []byte { return append(spanID(7), spanID(n)...) }

// call is a model call of 100 tokens in and 10 out.
func call(traceNumber, id, parent uint64, more ...*common.KeyValue) *trace.Span {
	return &trace.Span{
		TraceId: traceID(traceNumber), SpanId: spanID(id), ParentSpanId: spanID(parent), Name: "chat gpt-4o",
		StartTimeUnixNano: 1_790_000_000e9 + id, EndTimeUnixNano: 1_790_000_001e9 + id,
		Attributes: append(more, text("gen_ai.operation.name", "chat"), text("gen_ai.request.model", "gpt-4o"),
			number("gen_ai.usage.input_tokens", 100), number("gen_ai.usage.output_tokens", 10)),
	}
}

func batch(spans ...*trace.Span) *coltrace.ExportTraceServiceRequest {
	return &coltrace.ExportTraceServiceRequest{ResourceSpans: []*trace.ResourceSpans{{ScopeSpans: []*trace.ScopeSpans{{Spans: spans}}}}}
}

func encode(message proto.Message) []byte {
	body, err := proto.Marshal(message)
	if err != nil {
		panic(err)
	}
	return body
}

func gzipped(body []byte) []byte {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = packer.Write(body)
	_ = packer.Close()
	return packed.Bytes()
}

// recorderFunc is a Recorder that keeps nothing.
type recorderFunc func() error

func (f recorderFunc) Record(*record.Symbols, iter.Seq2[*record.Record, record.Detail]) error {
	return f()
}
