package proxy_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/source/proxy"
	"github.com/tracewalk/tracewalk/ingest/source/proxy/proxytest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

func expectFailure(t *testing.T, snapshot *model.Snapshot, errorType, text string, doubts int) {
	t.Helper()
	call := callsOf(snapshot)[0]
	if !call.Failed() || call.ErrorType() != errorType || call.Model() != "gpt-4o" || !strings.Contains(detailText(t, call), text) {
		t.Errorf("a call of %s has error type %q and %s", call.Model(), call.ErrorType(), detailText(t, call))
	}
	if got := snapshot.Doubts(); len(got) != doubts {
		t.Errorf("the doubts are %v", got)
	}
}

func TestHTTPErrorsAreFailedCalls(t *testing.T) {
	for _, test := range []struct {
		status                int
		body, errorType, text string
	}{
		{429, `{"error":{"message":"Slow down","type":"requests","code":"rate_limit_exceeded"}}`, "rate_limit_exceeded", "Slow down"},
		{529, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, "overloaded_error", "Overloaded"},
		{404, `{"error":"model not found"}`, "api_error", "model not found"},
		{503, `<html>Try later</html>`, "http_503", "Service Unavailable"},
	} {
		r := start(t, run, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		}))
		if status, answer := r.post(chatPath, hello); status != test.status || answer != test.body {
			t.Errorf("got %d %s", status, answer)
		}
		expectFailure(t, r.finish(1), test.errorType, test.text, 0)
	}
}

func TestADeadServerIsAFailedCall(t *testing.T) {
	// It hangs up, rather than being closed, so that nothing else can take its port.
	r := start(t, run, serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	status, answer := r.post(chatPath+"?key=hidden-key", hello)
	if status != http.StatusBadGateway || !strings.Contains(answer, "no answer from 127.0.0.1") || strings.Contains(answer, "hidden") {
		t.Errorf("got %d %s", status, answer)
	}
	expectFailure(t, r.finish(1), "unreachable", "Hello", 0)
}

func TestAStreamThatTheProgramDropsKeepsItsText(t *testing.T) {
	r := start(t, run, serve(t, func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.ReadAll(request.Body)
		send(w, textChunk)
		<-request.Context().Done()
	}))
	response := r.open(chatPath, streamedHello)
	receive(t, response, textChunk)
	_ = response.Body.Close()
	expectFailure(t, r.finish(1), "client_closed", "Hi there", 1)
}

func TestAStreamThatTheServerDropsBreaksForTheProgramToo(t *testing.T) {
	r := start(t, run, serve(t, func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.ReadAll(request.Body)
		send(w, textChunk)
		panic(http.ErrAbortHandler)
	}))
	response := r.open(chatPath, streamedHello)
	defer response.Body.Close()
	if _, err := io.ReadAll(response.Body); err == nil {
		t.Error("the stream seems whole")
	}
	expectFailure(t, r.finish(1), "connection_lost", "Hi there", 1)
}

// lingering sends a whole stream, and then leaves it open.
func lingering(calls *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		calls.Add(1)
		_, _ = io.ReadAll(request.Body)
		send(w, textChunk+lastChunks)
		<-request.Context().Done()
	}
}

func TestLeavingAfterTheLastEventIsNoFailure(t *testing.T) {
	r := start(t, run, serve(t, lingering(new(atomic.Int32))))
	response := r.open(chatPath, streamedHello)
	receive(t, response, textChunk+lastChunks)
	_ = response.Body.Close()
	if got := r.finish(1).Totals(); got.Errors != 0 || got.Tokens() != 107 {
		t.Errorf("%+v", got)
	}
}

func TestStoppingEndsTheCallsUnderWay(t *testing.T) {
	r := start(t, run, serve(t, lingering(new(atomic.Int32))))
	response := r.open(chatPath, streamedHello)
	defer response.Body.Close()
	receive(t, response, textChunk+lastChunks)
	r.proxy.Fail("exit_3")
	snapshot := r.finish(0)
	if root := spansOf(snapshot)[0]; snapshot.Trace(0).Running() || root.ErrorType() != "exit_3" || snapshot.Totals().Tokens() != 107 {
		t.Errorf("%+v, with error type %q", snapshot.Totals(), root.ErrorType())
	}
}

// admitUnder lets calls through while fewer tokens than this have been spent.
func admitUnder(tokens int64) proxy.Options {
	return proxy.Options{Run: "run", Admit: func(snapshot *model.Snapshot) error {
		if snapshot.Totals().Tokens() >= tokens {
			return errors.New("over budget")
		}
		return nil
	}}
}

func TestTheCallAfterTheLimitIsRefusedWhileTheLastStreamIsStillOpen(t *testing.T) {
	var calls atomic.Int32
	r := start(t, admitUnder(200), serve(t, lingering(&calls)))
	for range 2 {
		response := r.open(chatPath, streamedHello)
		defer response.Body.Close()
		receive(t, response, textChunk+lastChunks)
	}
	large := strings.Replace(hello, "Hello", strings.Repeat("word ", 1<<18), 1)
	for path, request := range map[string]string{chatPath: large, "/api/chat": hello} {
		if status, answer := r.post(path, request); status != http.StatusPaymentRequired || !strings.Contains(answer, "over budget") {
			t.Errorf("got %d %s", status, answer)
		}
	}
	snapshot := r.finish(0)
	if got := snapshot.Totals(); calls.Load() != 2 || got.Tokens() != 214 || r.proxy.Refused() != 2 || strings.Count(shape(snapshot), "guardrail") != 1 {
		t.Errorf("the server had %d calls; the trace is %s, with %+v", calls.Load(), shape(snapshot), got)
	}
	if detail := detailText(t, callsOf(snapshot)[0]); strings.Count(detail, "Hi there") != 1 {
		t.Error(detail)
	}
}

func TestALoopStopsAtTheCallThatReachesTheLimit(t *testing.T) {
	server := proxytest.NewServer(t)
	const limit = 5000
	r := start(t, admitUnder(limit), server.URL)
	for range 100 {
		r.post(chatPath, hello)
	}
	ledger := server.Ledger()
	_, input, output, _ := server.Totals()
	last := ledger[len(ledger)-1]
	if spent := input + output; spent < limit || spent-last.Input-last.Output >= limit {
		t.Errorf("%d calls spent %d tokens", len(ledger), spent)
	}
}

type recorderFunc func() error

func (f recorderFunc) Record(*record.Symbols, iter.Seq2[*record.Record, record.Detail]) error {
	return f()
}

func TestAFailureInRecordingFailsNoCall(t *testing.T) {
	for _, recorder := range []recorderFunc{func() error { return errors.New("disk full") }, func() error { panic("disk full") }} {
		server := proxytest.NewServer(t)
		r := start(t, proxy.Options{Run: "run", Recorder: recorder}, server.URL)
		for range 3 {
			if status, _ := r.post(chatPath, hello); status != http.StatusOK {
				t.Error(status)
			}
		}
		expectLedger(t, r.finish(3), server)
		if problems := r.Last.Problems; len(problems) == 0 || !strings.Contains(problems[0].Cause, "disk full") {
			t.Error(problems)
		}
	}
}

func TestKeysReachTheServerAndNoSpan(t *testing.T) {
	r := start(t, run, serve(t, func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Set-Cookie", "SECRET-cookie")
		w.WriteHeader(http.StatusUnauthorized)
		quoted := []string{request.URL.String(), request.Header.Get("Authorization"), request.Header.Get("X-Api-Key"), request.Header.Get("X-Forwarded-For")}
		fmt.Fprintf(w, `{"error":{"type":"auth","message":"%s"}}`, strings.Join(quoted, " "))
	}))
	request := `{"model":"gpt-4o","input":"Hello","api_key":"SECRET-body","tools":[{"type":"mcp","authorization":"SECRET-tool","headers":{"a":"SECRET"}}]}`
	_, answer := r.post("/v1/responses?key=SECRET-query&a;b", request, "Authorization", "Bearer SECRET-bearer", "X-Api-Key", "SECRET-header", "X-Forwarded-For", "here")
	if !strings.Contains(answer, "/v1/responses?key=SECRET-query&a;b Bearer SECRET-bearer SECRET-header here") {
		t.Error(answer)
	}
	for _, span := range spansOf(r.finish(1)) {
		if detail := detailText(t, span); strings.Contains(detail, "SECRET") {
			t.Error(detail)
		}
	}
}

func TestWebPagesAreRefused(t *testing.T) {
	server := proxytest.NewServer(t)
	r := start(t, run, server.URL)
	for _, header := range [][]string{{"Origin", "http://page.test"}, {"Sec-Fetch-Site", "cross-site"}, {"Host", "page.test"}} {
		if status, _ := r.post(chatPath, hello, header...); status != http.StatusForbidden {
			t.Errorf("with %s, got %d", header, status)
		}
	}
	if status, _ := r.post(chatPath, hello, "Sec-Fetch-Mode", "cors", "Host", "localhost:1"); status != http.StatusOK || len(server.Ledger()) != 1 {
		t.Errorf("Node's fetch got %d, and the server %d calls", status, len(server.Ledger()))
	}
}

func TestOnlyTheUpstreamIsReached(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was reached") }))
	defer other.Close()
	r := start(t, run, serve(t, func(w http.ResponseWriter, request *http.Request) {
		http.Redirect(w, request, other.URL, http.StatusTemporaryRedirect)
	}))
	if status, _ := r.post(chatPath, hello); status != http.StatusTemporaryRedirect {
		t.Error(status)
	}
	otherHost := other.Listener.Addr().String()
	for line, want := range map[string]int{"GET " + other.URL + "/": http.StatusTemporaryRedirect, "CONNECT " + otherHost: http.StatusForbidden} {
		if _, _, status := r.dial(line + " HTTP/1.1\r\nHost: " + otherHost + "\r\n\r\n"); status != want {
			t.Errorf("%s: got %d", line, status)
		}
	}
}

// dial sends a raw request, and reads the head of its response.
func (r *rig) dial(request string) (net.Conn, *bufio.Reader, int) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { _ = conn.Close() })
	fmt.Fprint(conn, request)
	buffered := bufio.NewReader(conn)
	response, err := http.ReadResponse(buffered, nil) //nolint:bodyclose // the connection is closed
	if err != nil {
		r.Fatal(err)
	}
	return conn, buffered, response.StatusCode
}

func TestOtherPathsAndUpgradesPassUntouched(t *testing.T) {
	refuseAll := admitUnder(0)
	r := start(t, refuseAll, serve(t, func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Upgrade") == "" {
			_, _ = io.Copy(w, request.Body)
			return
		}
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		_, _ = io.Copy(conn, buffered)
	}))
	for _, path := range []string{"/v1/audio/speech", "/v1/threads/t/messages", "/v1/messages/count_tokens", "/api/show"} {
		if _, answer := r.post(path, wholeAnswer); answer != wholeAnswer {
			t.Errorf("%s: %s", path, answer)
		}
	}
	conn, buffered, status := r.dial("GET /v1/responses HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
	fmt.Fprintln(conn, "ping")
	if echo, _ := buffered.ReadString('\n'); status != http.StatusSwitchingProtocols || echo != "ping\n" {
		t.Errorf("got %d %q", status, echo)
	}
	if got := shape(r.finish(0)); got != "" || r.proxy.Unrecorded() != 3 {
		t.Errorf("the trace is %q, with %d unrecorded", got, r.proxy.Unrecorded())
	}
}

// Each later call has the stream read as far as it has come, which here is the middle of an event.
func TestAStreamThatIsReadInPartsIsReadWhole(t *testing.T) {
	stream := textChunk + textChunk + lastChunks
	parts := []string{stream[:len(textChunk)+30], stream[len(textChunk)+30 : len(stream)-50], stream[len(stream)-50:]}
	next := make(chan struct{})
	r := start(t, admitUnder(1000), serve(t, func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path != chatPath {
			return
		}
		for _, part := range parts {
			send(w, part)
			<-next
		}
	}))
	response := r.open(chatPath, streamedHello)
	defer response.Body.Close()
	for _, part := range parts {
		receive(t, response, part)
		r.post("/v1/embeddings", hello)
		next <- struct{}{}
	}
	call := callsOf(r.finish(4))[0]
	if detail := detailText(t, call); call.Usage().Tokens() != 107 || strings.Count(detail, "Hi there") != 2 || r.Last.ProblemCount > 0 {
		t.Errorf("%+v, %s, %v", call.Usage(), detail, r.Last.Problems)
	}
}
