package remote_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/source/remote"
)

// startJaeger runs a real Jaeger with every listener on loopback, and returns the
// addresses of its UI and of its Zipkin endpoint.
func startJaeger(t *testing.T) (ui, zipkin string) {
	binary, err := exec.LookPath("jaeger-all-in-one")
	if err != nil {
		t.Skip("jaeger-all-in-one is not on PATH, so nothing is tried against a real Jaeger")
	}
	// The servers that it must find, itself or for us, get a port that was free just now.
	query, queryRPC, collector, spans := freeAddress(t), freeAddress(t), freeAddress(t), freeAddress(t)
	arguments := []string{
		"--query.base-path=/jaeger", "--query.http-server.host-port=" + query, "--collector.zipkin.host-port=" + spans,
		"--collector.grpc-server.host-port=" + collector, "--reporter.grpc.host-port=" + collector,
		"--query.grpc-server.host-port=" + queryRPC,
	}
	for _, flag := range []string{
		"admin.http.", "collector.http-server.", "http-server.",
		"processor.jaeger-binary.server-", "processor.jaeger-compact.server-", "processor.zipkin-compact.server-",
	} {
		arguments = append(arguments, "--"+flag+"host-port=127.0.0.1:0")
	}
	server := exec.CommandContext(t.Context(), binary, arguments...)
	server.Env = []string{"JAEGER_DISABLED=true"}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	eventually(t, "Jaeger to start", func() bool { return isOpen(query) && isOpen(spans) })
	return "http://" + query + "/jaeger", "http://" + spans + "/api/v2/spans"
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func isOpen(address string) bool {
	connection, err := net.Dial("tcp", address)
	return err == nil && connection.Close() == nil
}

func eventually(t *testing.T, what string, met func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !met(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func TestRealJaeger(t *testing.T) {
	ui, zipkin := startJaeger(t)
	span := func(trace, id int, start time.Time) string {
		return fmt.Sprintf(`{"traceId":"%032x","id":"%016x","name":"op%d","timestamp":%d,"duration":%d,"localEndpoint":{"serviceName":"shop"},
			"tags":{"gen_ai.usage.input_tokens":"10","tier":"t%d"}}`, trace, id, trace%2, start.UnixMicro(), trace*1000, trace%3)
	}
	send := func(spans ...string) {
		request, _ := http.NewRequest(http.MethodPost, zipkin, strings.NewReader("["+strings.Join(spans, ",")+"]"))
		request.Header.Set("Content-Type", "application/json")
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
	}
	const traces = 1200
	now := time.Now()
	var spans []string
	for trace := 1; trace <= traces; trace++ {
		spans = append(spans, span(trace, 1, now.Add(-time.Duration(trace)*time.Second)))
	}
	send(spans...)
	eventually(t, "every match", func() bool { return load(t, ui+"/search?service=shop", remote.Options{}).Snapshot.Len() == traces })

	for page, want := range map[string]int64{
		"/trace/00000000000000000000000000000007": 1, "/trace/7...8": 2, "/search?traceID=1&traceID=2&traceID=3": 3,
		"/search?service=shop&operation=op1":                                                                      600,
		"/search?service=shop&tags=%7B%22tier%22%3A%22t0%22%7D":                                                   400,
		"/search?service=shop&minDuration=101ms&maxDuration=200ms":                                                100,
		"/search?service=shop&limit=20&lookback=1h&operation=all&tags":                                            20,
		fmt.Sprintf("/search?service=shop&start=%d&end=%d", now.UnixMicro()-700_500_000, now.UnixMicro()-500_000): 700,
	} {
		if update := load(t, ui+page, remote.Options{}); update.Err != nil || update.Snapshot.Totals().Input != 10*want {
			t.Errorf("%s: %+v, want %d calls (%v)", page, update.Snapshot.Totals(), want, update.Err)
		}
	}
	for page, want := range map[string]string{"/trace/ffffff": "not found (404)", "/search?service=shop&minDuration=long": `invalid duration "long"`} {
		if err := load(t, ui+page, remote.Options{}).Err; !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", page, err)
		}
	}

	// Jaeger 2.21 has no older search, as this server has none behind the proxy.
	target, _ := url.Parse(strings.TrimSuffix(ui, "/jaeger"))
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	onlyV3 := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/jaeger/api/traces" {
			http.NotFound(w, r)
		} else {
			proxy.ServeHTTP(w, r)
		}
	})
	if update := load(t, onlyV3+"/jaeger/search?service=shop&operation=op1&minDuration=101ms", remote.Options{}); update.Snapshot.Len() != 550 {
		t.Errorf("API v3 gave %d traces (%v)", update.Snapshot.Len(), update.Err)
	}

	await := follow(t, ui+"/search?service=shop")
	await("what was there", hasSpans(traces))
	send(span(5, 2, now), span(traces+1, 1, time.Now()))
	await("a late span and a new trace", hasSpans(traces+2))
}
