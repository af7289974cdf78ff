package remote_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/source/remote"
)

// mockJaeger answers under /jaeger as Jaeger's API does.
type mockJaeger struct {
	mu     sync.Mutex
	traces [][]time.Time // the starts of each trace's spans
	most   int           // a limit of its own, if not 0
	asked  url.Values
}

func (m *mockJaeger) add(trace int, start time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if trace == len(m.traces) {
		m.traces = append(m.traces, nil)
	}
	m.traces[trace] = append(m.traces[trace], start)
}

func (m *mockJaeger) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	id, ok := strings.CutPrefix(r.URL.Path, "/jaeger/api/traces")
	if !ok {
		fmt.Fprint(w, "<!doctype html>")
		return
	}
	m.asked = r.URL.Query()
	number := func(key string) int64 { n, _ := strconv.ParseInt(m.asked.Get(key), 10, 64); return n }
	start, end, limit := number("start"), number("end"), int(number("limit"))
	var found []string
	for i := len(m.traces) - 1; i >= 0 && (id != "" || len(found) < limit) && (m.most == 0 || len(found) < m.most); i-- {
		traceID, at := fmt.Sprintf("%016x", i+1), m.traces[i][0].UnixMicro()
		if id != "/"+traceID && (at < start || at > end) {
			continue
		}
		var spans []string
		for j, began := range m.traces[i] {
			spans = append(spans, fmt.Sprintf(`{"traceID":%q,"spanID":"%016x","operationName":"step","startTime":%d,"duration":9,"processID":"p1"}`,
				traceID, j+1, began.UnixMicro()))
		}
		found = append(found, fmt.Sprintf(`{"traceID":%q,"spans":[%s],"processes":{"p1":{"serviceName":"shop"}}}`, traceID, strings.Join(spans, ",")))
	}
	fmt.Fprintf(w, `{"data":[%s],"total":0,"errors":null}`, strings.Join(found, ","))
}

func TestASearchFetchesEveryMatch(t *testing.T) {
	for _, c := range []struct {
		name, query string
		apart       time.Duration
		most, want  int
	}{
		{"the last hour by default", "", 4 * time.Second, 0, 893},
		{"a look back", "&lookback=2d", time.Minute, 0, 1200},
		{"all in one instant", "", 0, 0, 1200},
		{"a server with a lower limit", "", time.Second, 100, 1200},
		{"a limit", "&limit=20", time.Second, 0, 20},
	} {
		mock, newest := &mockJaeger{most: c.most}, time.Now().Add(-28100*time.Millisecond+2*time.Second)
		for i := range 1200 {
			mock.add(i, newest.Add(-time.Duration(1199-i)*c.apart-2*time.Second))
		}
		var lines []string
		update := load(t, serve(t, mock.ServeHTTP)+"/jaeger/search?service=shop"+c.query,
			remote.Options{Progress: func(line string) { lines = append(lines, line) }})
		if got := update.Snapshot.Len(); got != c.want || update.Err != nil {
			t.Errorf("%s: %d traces, want %d (%v)", c.name, got, c.want, update.Err)
		}
		if c.want > 20 && !strings.Contains(fmt.Sprint(lines), "% of the time range") || lines[len(lines)-1] != "" {
			t.Errorf("%s: progress was %q", c.name, lines)
		}
	}
}

func TestASearchKeepsItsTerms(t *testing.T) {
	mock := new(mockJaeger)
	update := load(t, serve(t, mock.ServeHTTP)+`/jaeger/search?end=2000000&limit=20&lookback=custom&maxDuration&minDuration=1s`+
		`&operation=all&service=my%20shop&start=1000000&tags=%7B%22error%22%3A%22true%22%7D&uiEmbed=v0`, remote.Options{})
	const want = "end=2000000&limit=20&minDuration=1s&service=my+shop&start=1000000&tags=%7B%22error%22%3A%22true%22%7D"
	if got := mock.asked.Encode(); got != want {
		t.Errorf("asked for %s", got)
	}
	if !strings.Contains(fmt.Sprint(update.NoTraces), "no traces match between") {
		t.Errorf("said %v", update.NoTraces)
	}
	for _, query := range []string{"", "?service=s&lookback=ages", "?service=s&limit=-1", "?service=s&start=9&end=3"} {
		if _, err := remote.Open("http://127.0.0.1/search"+query, remote.Options{}); err == nil {
			t.Errorf("%q was accepted", query)
		}
	}
}

func TestPollingFindsNewTracesAndLateSpans(t *testing.T) {
	mock, began := new(mockJaeger), time.Now().Add(-20*time.Minute)
	mock.add(0, began.Add(-time.Minute))
	mock.add(1, began)
	base := serve(t, mock.ServeHTTP) + "/jaeger"
	search, trace := follow(t, base+"/search?service=shop&limit=1"), follow(t, base+"/trace/0000000000000002?uiFind=x")
	search("the newest trace", hasSpans(1))
	trace("the trace", hasSpans(1))
	mock.add(1, began.Add(time.Second))
	mock.add(2, time.Now())
	search("a late span and a new trace, but no old one", hasSpans(3))
	trace("a late span", hasSpans(2))
}
