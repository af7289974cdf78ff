package remote_test

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/remote"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const call = `{"trace_id":"t","span_id":"a","input_tokens":10}` + "\n"

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func open(t *testing.T, address string, options remote.Options) pipeline.Source {
	t.Helper()
	source, err := ingest.Open(address, ingest.Environment{Remote: options})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func load(t *testing.T, address string, options remote.Options) pipeline.Update {
	t.Helper()
	return ingest.Load(t.Context(), pipeline.Options{}, open(t, address, options))
}

func follow(t *testing.T, address string) func(string, func(pipeline.Update) bool) {
	return ingesttest.Follow(t, open(t, address, remote.Options{PollEvery: 5 * time.Millisecond})).Await
}

func hasSpans(n int32) func(pipeline.Update) bool {
	return func(u pipeline.Update) bool { return u.Loaded && u.Snapshot.Totals().Spans == n }
}

func TestAnyFormatAtAnyAddress(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/day.jsonl.gz":
			packer := gzip.NewWriter(w)
			defer packer.Close()
			fmt.Fprint(packer, call)
		case "/usage":
			w.Header().Set("Content-Type", "text/html") // mislabelled
			fmt.Fprint(w, "run_id,model,prompt_tokens,completion_tokens\nr,m,10,0\n")
		case "/api/v2/trace/abc123", "/files/trace/abc123":
			fmt.Fprint(w, call)
		default:
			http.NotFound(w, r)
		}
	})
	for _, path := range []string{"/day.jsonl.gz", "/usage", "/api/v2/trace/abc123", "/files/trace/abc123"} {
		if update := load(t, base+path, remote.Options{}); update.Err != nil || update.Snapshot.Totals().Input != 10 {
			t.Errorf("%s: %v, %+v", path, update.Err, update.Snapshot.Totals())
		}
	}
}

func TestFailuresAreClearAndHoldNoSecret(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/401":
			w.WriteHeader(http.StatusUnauthorized)
		case "/403":
			w.WriteHeader(http.StatusForbidden)
		case "/login", "/sso/api/traces":
			fmt.Fprint(w, "\n<!DOCTYPE html><title>Sign in</title>")
		case "/circle":
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		case "/busy":
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusServiceUnavailable)
		case "/later":
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		case "/echo":
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"errors":[{"msg":"bad query %s"}]}`, r.URL.RawQuery)
		case "/short":
			w.Header().Set("Content-Length", "5000")
			fmt.Fprint(w, strings.Repeat(call, 20))
		case "/stalls":
			fmt.Fprint(w, strings.Repeat(call, 200))
			fallthrough
		case "/silent":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	})
	closed := httptest.NewServer(nil)
	closed.Close()
	for address, want := range map[string]string{
		base + "/401": "access denied (401", base + "/403": "access denied (403", base + "/gone": "not found (404)",
		base + "/trace/abc": "not found (404)", base + "/login": "login page", base + "/sso/search": "login page",
		base + "/circle": "in a circle", base + "/busy": "503", base + "/later": "left alone for 1h", base + "/echo": "400",
		base + "/short": "broke off", base + "/stalls": "timed out", base + "/silent": "timed out", closed.URL: "connection refused",
	} {
		options := remote.Options{Token: "SECRET1", Headers: []string{"X-Key: SECRET2"}}
		if want == "timed out" {
			options.Patience = 100 * time.Millisecond
		}
		update := load(t, strings.Replace(address, "//", "//SECRET3:SECRET4@", 1)+"?service=s&key=SECRET5", options)
		if said := fmt.Sprint(update.Err, update.Problems, update.Status); !strings.Contains(said, want) || strings.Contains(said, "SECRET") {
			t.Errorf("%s: want %q and no secret in: %s", address, want, said)
		}
	}
	for address, header := range map[string]string{"http://u:SECRET@[": "A: b", base: "Bearer SECRET"} {
		if _, err := remote.Open(address, remote.Options{Headers: []string{header}}); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s with %s: %v", address, header, err)
		}
	}
}

func TestRetriesWhileBusy(t *testing.T) {
	var requests atomic.Int32
	base := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if n := requests.Add(1); n < 3 {
			w.Header().Set("Retry-After", []string{"0", time.Now().UTC().Format(http.TimeFormat)}[n-1])
			w.WriteHeader([]int{http.StatusTooManyRequests, http.StatusServiceUnavailable}[n-1])
			return
		}
		fmt.Fprint(w, call)
	})
	if update := load(t, base, remote.Options{}); update.Err != nil || update.Snapshot.Len() != 1 || requests.Load() != 3 {
		t.Errorf("%v after %d requests", update.Err, requests.Load())
	}
}

func TestCredentialsStayWithTheirServer(t *testing.T) {
	seen := make(chan string, 3)
	note := func(r *http.Request) {
		seen <- r.Header.Get("Authorization") + "|" + r.Header.Get("X-Key") + "|" + r.Referer()
	}
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/data", http.StatusFound)
		default:
			note(r)
			fmt.Fprint(w, call)
		}
	})
	for address, wants := range map[string][]string{
		home + "/moved":                          {"Bearer t|k|"},
		strings.Replace(home, "//", "//u:p@", 1): {"Basic dTpw|k|"},
	} {
		if update := load(t, address, remote.Options{Token: "t", Headers: []string{"x-key: k"}}); update.Err != nil {
			t.Fatal(update.Err)
		}
		for _, want := range wants {
			if got := <-seen; got != want {
				t.Errorf("%s: a server saw %q, want %q", address, got, want)
			}
		}
	}
}

func TestARedirectToAnotherServerIsNotFollowed(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the other server was asked") })
	for to, want := range map[string]string{"/traces;session=s3cret?signature=s3cret": other + "/traces,", "/for/s3cret": other + ","} {
		home := serve(t, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, strings.Replace(other, "//", "//u:s3cret@", 1)+to, http.StatusFound)
		})
		message := fmt.Sprint(load(t, home, remote.Options{Token: "s3cret"}).Err)
		if !strings.Contains(message, "it redirects to "+want) || strings.Contains(message, "s3cret") {
			t.Errorf("%s: %s", to, message)
		}
	}
}

func TestADocumentIsPolledThroughAnOutage(t *testing.T) {
	var rows atomic.Int32
	rows.Store(1)
	await := follow(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		n := rows.Load()
		if n == 0 {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, strings.Repeat(`{"run_id":"r","input_tokens":10}`+"\n", int(n)))
	}))
	await("the first row", hasSpans(1))
	rows.Store(0)
	await("the outage", func(u pipeline.Update) bool { return strings.Contains(fmt.Sprint(u.Status), "502") })
	rows.Store(3)
	await("each row once", hasSpans(3))
}
