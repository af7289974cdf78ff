package proxy_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/proxy"
	"github.com/tracewalk/tracewalk/model"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is a proxy in front of a server of the test's own, and a client of the proxy.
type rig struct {
	testing.TB
	*ingesttest.Following
	proxy  *proxy.Proxy
	url    string
	client *http.Client
}

var run = proxy.Options{Run: "run"}

func start(tb testing.TB, options proxy.Options, upstream string) *rig {
	parsed, err := url.Parse(upstream)
	if err != nil {
		tb.Fatal(err)
	}
	r := &rig{TB: tb, proxy: proxy.New(options)}
	local, err := r.proxy.Route(parsed, 0)
	if err != nil {
		tb.Fatal(err)
	}
	r.url = local.String()
	r.client = &http.Client{
		Transport:     &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 256},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	r.Following = ingesttest.Follow(tb, r.proxy)
	tb.Cleanup(r.client.CloseIdleConnections)
	return r
}

// serve starts a server with one handler, and returns its URL.
func serve(tb testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	return server.URL
}

// finish waits until no call is running, stops the proxy and returns all that it saw.
func (r *rig) finish(calls int) *model.Snapshot {
	r.Helper()
	r.Await("the calls to end", func(u pipeline.Update) bool {
		ended := 0
		for _, span := range spansOf(u.Snapshot) {
			if span.IsCall() && !span.Running() {
				ended++
			}
		}
		return ended >= calls
	})
	r.Close()
	for update := range r.Updates() {
		r.Last = update
	}
	if r.Last.Err != nil {
		r.Fatal(r.Last.Err)
	}
	return r.Last.Snapshot
}

// open posts a body and returns the response unread. Headers are names and values in turn.
func (r *rig) open(path, body string, headers ...string) *http.Response {
	request, _ := http.NewRequest(http.MethodPost, r.url+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := r.client.Do(request)
	if err != nil {
		r.Error(err)
		return &http.Response{Body: http.NoBody}
	}
	return response
}

// post returns as much of the response as comes.
func (r *rig) post(path, body string, headers ...string) (status int, answer string) {
	response := r.open(path, body, headers...)
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func spansOf(snapshot *model.Snapshot) (spans []model.Span) {
	for i := range snapshot.Len() {
		trace := snapshot.Trace(i)
		for position := range trace.Len() {
			spans = append(spans, trace.Span(position))
		}
	}
	return spans
}

func callsOf(snapshot *model.Snapshot) (calls []model.Span) {
	for _, span := range spansOf(snapshot) {
		if span.IsCall() {
			calls = append(calls, span)
		}
	}
	return calls
}

// shape lists the spans in order: a call or a guardrail by its kind, and others by name.
func shape(snapshot *model.Snapshot) string {
	var names []string
	for _, span := range spansOf(snapshot) {
		name := span.Name()
		if span.IsCall() || span.Kind().String() == "guardrail" {
			name = span.Kind().String()
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// detailText is every attribute of a span.
func detailText(tb testing.TB, span model.Span) string {
	detail, err := span.Detail()
	if err != nil {
		tb.Fatal(err)
	}
	return fmt.Sprint(detail.Attributes)
}

const (
	chatPath = "/v1/chat/completions"
	hello    = `{"model":"gpt-4o","messages":[{"role":"user","content":"Hello"}]}`
	// streamedHello asks for the counts too.
	streamedHello = `{"model":"gpt-4o","stream":true,"stream_options":{"include_usage":true},"messages":[{"role":"user","content":"Hello"}]}`

	roleChunk  = `data: {"id":"c1","object":"chat.completion.chunk","model":"gpt-4o","choices":[{"delta":{"role":"assistant","content":""}}]}` + "\n\n"
	textChunk  = `data: {"id":"c1","object":"chat.completion.chunk","model":"gpt-4o","choices":[{"delta":{"content":"Hi there"}}]}` + "\n\n"
	lastChunks = `data: {"id":"c1","object":"chat.completion.chunk","model":"gpt-4o","choices":[{"delta":{},"finish_reason":"stop"}],` +
		`"usage":{"prompt_tokens":100,"completion_tokens":7}}` + "\n\ndata: [DONE]\n\n"
	wholeAnswer = `{"id":"c1","object":"chat.completion","model":"gpt-4o","choices":[{"message":{"role":"assistant","content":"Hi there"},` +
		`"finish_reason":"stop"}],"usage":{"prompt_tokens":100,"completion_tokens":7}}`
)

// send writes part of a stream at once.
func send(w http.ResponseWriter, events string) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, events)
	_ = http.NewResponseController(w).Flush()
}

// receive reads exactly some events from a stream.
func receive(tb testing.TB, response *http.Response, events string) {
	tb.Helper()
	got := make([]byte, len(events))
	if _, err := io.ReadFull(response.Body, got); err != nil || string(got) != events {
		tb.Fatalf("got %q, %v; want %q", got, err, events)
	}
}
