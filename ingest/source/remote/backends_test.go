package remote_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/remote"
	"github.com/tracewalk/tracewalk/model/record"
)

// mockBackends answers as Jaeger's API v3, Zipkin, Tempo, Phoenix, Langfuse and MLflow do, after
// their descriptions. Each of its traces is one call with ten input tokens.
type mockBackends struct {
	mu      sync.Mutex
	starts  []time.Time // oldest first; a trace's id is its index plus one
	lacks   string      // a part of the paths that it does not have
	lost    int         // the id of a trace that it lists but cannot give
	partial int         // the id of a trace that Tempo has cut
	given   int         // how many traces its answers have held
}

func newMock(traces int, apart time.Duration) *mockBackends {
	m := new(mockBackends)
	for i := range traces {
		m.starts = append(m.starts, time.Now().Add(-time.Duration(traces-i)*apart-time.Minute))
	}
	return m
}

func hexID(id int) string { return fmt.Sprintf("%032x", id) }

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func isoTime(text string) time.Time {
	at, _ := time.Parse(time.RFC3339, text)
	return at
}

// matches lists ids newest first. A zero time or an empty id matches all.
func (m *mockBackends) matches(from, to time.Time, trace string) (ids []int) {
	for i, start := range slices.Backward(m.starts) {
		inRange := !start.Before(from) && (to.IsZero() || !start.After(to))
		if inRange && (trace == "" || strings.TrimPrefix(trace, "tr-") == hexID(i+1)) {
			ids = append(ids, i+1)
		}
	}
	return ids
}

// cut returns one page of ids, and the offset of the next or "".
func cut(ids []int, offset, limit int) ([]int, string) {
	if end := offset + limit; end < len(ids) {
		return ids[offset:end], strconv.Itoa(end)
	}
	return ids[min(offset, len(ids)):], ""
}

func (m *mockBackends) list(ids []int, spell func(id int, start time.Time) string) string {
	m.given += len(ids)
	var items []string
	for _, id := range ids {
		items = append(items, spell(id, m.starts[id-1]))
	}
	return strings.Join(items, ",")
}

func otlpResource(id int, start time.Time) string {
	return fmt.Sprintf(`{"scopeSpans":[{"spans":[{"traceId":%q,"spanId":"0000000000000001","name":"chat","startTimeUnixNano":"%d","endTimeUnixNano":"%[2]d",
		"attributes":[{"key":"gen_ai.usage.input_tokens","value":{"intValue":"10"}}]}]}]}`, hexID(id), start.UnixNano())
}

func zipkinTrace(id int, start time.Time) string {
	return fmt.Sprintf(`[{"traceId":%q,"id":"0000000000000001","timestamp":%d,"localEndpoint":{},"tags":{"gen_ai.usage.input_tokens":"10"}}]`,
		hexID(id), start.UnixMicro())
}

func phoenixSpan(id int, start time.Time) string {
	return fmt.Sprintf(`{"name":"chat","context":{"trace_id":%q,"span_id":"0000000000000001"},"span_kind":"LLM","start_time":%q,"end_time":%[2]q,
		"attributes":{"llm.token_count.prompt":10}}`, hexID(id), start.Format(time.RFC3339Nano))
}

func observation(withUsage bool) func(int, time.Time) string {
	return func(id int, start time.Time) string {
		usage := ""
		if withUsage {
			usage = `"usageDetails":{"input":10},`
		}
		return fmt.Sprintf(`{%s"id":"o","traceId":%q,"type":"GENERATION","parentObservationId":null,"startTime":%q,"endTime":%[3]q}`,
			usage, hexID(id), start.Format(time.RFC3339Nano))
	}
}

func mlflowTrace(id int, start time.Time) string {
	return fmt.Sprintf(`{"trace_info":{"trace_id":"tr-%s","trace_metadata":{"mlflow.trace.session":"s1"}},"spans":[{"trace_id":%[1]q,
		"span_id":"AAAAAAAAAAE=","start_time_unix_nano":%d,"end_time_unix_nano":%[2]d,"attributes":[{"key":"mlflow.chat.tokenUsage",
		"value":{"kvlist_value":{"values":[{"key":"input_tokens","value":{"int_value":10}}]}}}]}]}`, hexID(id), start.UnixNano())
}

func (m *mockBackends) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	q := r.URL.Query()
	path := strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/api/datasources/proxy/uid/tempo"), "/zipkin")
	last := path[strings.LastIndex(path, "/")+1:]
	var never time.Time
	switch {
	case m.lacks != "" && strings.Contains(path, m.lacks):
		http.NotFound(w, r)

	case path == "/api/v3/traces":
		ids, _ := cut(m.matches(isoTime(q.Get("query.start_time_min")), isoTime(q.Get("query.start_time_max")), ""), 0, number(q.Get("query.search_depth")))
		if len(ids) == 0 || q.Get("query.service_name") != "shop" {
			http.Error(w, `{"error":{"httpCode":404,"message":"No traces found"}}`, http.StatusNotFound)
			return
		}
		fmt.Fprintf(w, `{"result":{"resourceSpans":[%s]}}`, m.list(ids, otlpResource))

	case path == "/api/v2/traces":
		end := time.UnixMilli(int64(number(q.Get("endTs"))))
		ids, _ := cut(m.matches(end.Add(-time.Duration(number(q.Get("lookback")))*time.Millisecond), end, ""), 0, number(q.Get("limit")))
		fmt.Fprintf(w, "[%s]", m.list(ids, zipkinTrace))
	case strings.HasPrefix(path, "/api/v2/trace/"):
		fmt.Fprint(w, m.list(m.matches(never, never, last), zipkinTrace))

	case path == "/api/search":
		start, end := time.Unix(int64(number(q.Get("start"))), 0), time.Unix(int64(number(q.Get("end"))), 0)
		if end.Sub(start) > 168*time.Hour || !end.After(start) || q.Get("q") != "{}" {
			http.Error(w, "bad search", http.StatusBadRequest)
			return
		}
		ids, _ := cut(m.matches(start, end, ""), 0, number(q.Get("limit")))
		fmt.Fprintf(w, `{"metrics":{},"traces":[%s]}`, m.list(ids, func(id int, start time.Time) string {
			return fmt.Sprintf(`{"traceID":%q,"startTimeUnixNano":"%d"}`, hexID(id), start.UnixNano())
		}))
	case last == hexID(m.lost):
		http.NotFound(w, r)
	case strings.HasPrefix(path, "/api/v2/traces/"):
		status := map[bool]string{true: "PARTIAL", false: "COMPLETE"}[last == hexID(m.partial)]
		fmt.Fprintf(w, `{"trace":{"resourceSpans":[%s]},"status":%q}`, m.list(m.matches(never, never, last), otlpResource), status)
	case strings.HasPrefix(path, "/api/traces/"):
		fmt.Fprintf(w, `{"batches":[%s]}`, m.list(m.matches(never, never, last), otlpResource))

	case strings.HasPrefix(path, "/v1/projects/") && last == "spans":
		ids, next := cut(m.matches(isoTime(q.Get("start_time")), isoTime(q.Get("end_time")), q.Get("trace_id")), number(q.Get("cursor")), number(q.Get("limit")))
		fmt.Fprintf(w, `{"data":[%s],"next_cursor":%q}`, m.list(ids, phoenixSpan), next)

	case path == "/api/public/v2/observations":
		ids, next := cut(m.matches(isoTime(q.Get("fromStartTime")), isoTime(q.Get("toStartTime")), q.Get("traceId")), number(q.Get("cursor")), number(q.Get("limit")))
		fmt.Fprintf(w, `{"data":[%s],"meta":{"cursor":%q}}`, m.list(ids, observation(strings.Contains(q.Get("fields"), "usage"))), next)
	case path == "/api/public/observations":
		all := m.matches(isoTime(q.Get("fromStartTime")), isoTime(q.Get("toStartTime")), q.Get("traceId"))
		page, limit := max(number(q.Get("page")), 1), min(number(q.Get("limit")), 100)
		ids, _ := cut(all, (page-1)*limit, limit)
		fmt.Fprintf(w, `{"data":[%s],"meta":{"page":%d,"totalPages":%d}}`, m.list(ids, observation(true)), page, (len(all)+limit-1)/limit)
	case strings.HasPrefix(path, "/api/public/traces/"):
		fmt.Fprintf(w, `{"id":%q,"observations":[%s]}`, last, m.list(m.matches(never, never, last), observation(true)))

	case path == "/api/3.0/mlflow/traces/search" && r.Method == http.MethodPost:
		var body struct {
			Filter string
			Limit  int    `json:"max_results"`
			Token  string `json:"page_token"`
		}
		_ = json.NewDecoder(r.Body).Decode(&body)
		bound := func(sign string) time.Time {
			if found := regexp.MustCompile(sign + `= (\d+)`).FindStringSubmatch(body.Filter); found != nil {
				return time.UnixMilli(int64(number(found[1])))
			}
			return never
		}
		ids, next := cut(m.matches(bound(">"), bound("<"), ""), number(body.Token), body.Limit)
		fmt.Fprintf(w, `{"traces":[%s],"next_page_token":%q}`, m.list(ids, func(id int, _ time.Time) string {
			return fmt.Sprintf(`{"trace_id":"tr-%s"}`, hexID(id))
		}), next)
	case path == "/api/3.0/mlflow/traces/batchGet":
		var ids []int
		for _, text := range q["trace_ids"] {
			if id, _ := strconv.ParseInt(strings.TrimPrefix(text, "tr-"), 16, 32); int(id) != m.lost && int(id) <= len(m.starts) {
				ids = append(ids, int(id))
			}
		}
		fmt.Fprintf(w, `{"traces":[%s]}`, m.list(ids, mlflowTrace))
	default:
		http.NotFound(w, r)
	}
}

func explore(query string) string {
	return "/explore?panes=" + url.QueryEscape(`{"x":{"datasource":"tempo","queries":[{"query":"`+query+`"}],"range":{"from":"now-30d","to":"now"}}}`)
}

// searches has an address for all traces of each backend. Some need a server that lacks an API.
var searches = []struct{ path, lacks string }{
	{path: "/search?service=shop&lookback=2d"},
	{path: "/search?service=shop&lookback=2d&tags=%7B%7D", lacks: "/api/traces"},
	{path: "/api/traces?service=shop&lookback=2d"},
	{path: "/api/v3/traces?query.service_name=shop&query.start_time_min=2020-01-01T00:00:00Z"},
	{path: "/api/v2/traces?serviceName=shop"},
	{path: "/zipkin/?serviceName=shop&lookback=1d"},
	{path: "/api/search?q=%7B%7D&start=1700000000"},
	{path: explore("{}"), lacks: "/v2/"},
	{path: "/v1/projects/default/spans?limit=3"},
	{path: "/projects/UHJvamVjdDox/traces"},
	{path: "/api/public/v2/observations?limit=3"},
	{path: "/api/public/traces", lacks: "/v2/"},
	{path: "/project/p1/traces?dateRange=7d"},
	{path: "/#/experiments/1/traces?startTimeLabel=LAST_7_DAYS"},
}

func doubtsOf(update pipeline.Update) (texts []string) {
	for _, doubt := range update.Snapshot.Doubts() {
		if doubt.Kind == record.Incomplete {
			texts = append(texts, doubt.Text)
		}
	}
	return texts
}

func TestEveryBackendGivesItsWholeAnswer(t *testing.T) {
	const traces = 603
	for _, c := range searches {
		mock := newMock(traces, time.Minute)
		mock.lacks = c.lacks
		update := load(t, serve(t, mock.ServeHTTP)+c.path, remote.Options{})
		if got := update.Snapshot.Totals(); got.Traces != traces || got.Input != 10*traces || update.Err != nil || doubtsOf(update) != nil {
			t.Errorf("%s: %d traces, %d tokens, %v, %q", c.path, got.Traces, got.Input, update.Err, doubtsOf(update))
		}
	}
}

func TestThePeriodIsHandedToTheServer(t *testing.T) {
	for _, c := range searches {
		mock := newMock(41, 30*time.Minute)
		mock.lacks = c.lacks
		// Five traces are wanted. An hour more is fetched on each side, which holds two.
		options := remote.Options{Since: mock.starts[20].Add(-time.Minute), Until: mock.starts[24].Add(time.Minute)}
		update := load(t, serve(t, mock.ServeHTTP)+c.path, options)
		if got := update.Snapshot.Len(); got != 9 || update.Err != nil {
			t.Errorf("%s: %d traces, %v", c.path, got, update.Err)
		}
	}
}

func TestOneTraceIsFetchedAlone(t *testing.T) {
	id := hexID(7)
	for path, flag := range map[string]string{
		"/zipkin/traces/" + id: "", explore(id): "", "/projects/UHJvamVjdDox/traces/" + id: "", "/v1/projects/p/spans?trace_id=" + id: "",
		"/project/p1/traces/" + id: "", "/project/p1/traces?peek=" + id: "", "/api/public/traces/" + id: "",
		"/#/experiments/1/traces?selectedEvaluationId=tr-" + id: "",
		"/api/v2/traces": id, "/api/search?q=%7B%7D": id, "/v1/projects/p/spans": id, "/project/p1/traces": id, "/#/experiments/1": "tr-" + id,
	} {
		mock := newMock(30, time.Second)
		update := load(t, serve(t, mock.ServeHTTP)+path, remote.Options{Trace: flag})
		if update.Err != nil || mock.given != 1 || update.Snapshot.Len() != 1 || update.Snapshot.Trace(0).ID() != id {
			t.Errorf("%s: %d traces, %d given, %v", path, update.Snapshot.Len(), mock.given, update.Err)
		}
	}
}

func TestAnIDThatIsNoTracesIsSearchedFor(t *testing.T) {
	update := load(t, serve(t, newMock(3, time.Second).ServeHTTP)+"/project/p1/traces", remote.Options{Trace: hexID(99)})
	if update.Snapshot.Len() != 3 {
		t.Errorf("%d traces, %v", update.Snapshot.Len(), update.Err)
	}
}

func TestWhatIsLeftOutIsADoubt(t *testing.T) {
	for path, want := range map[string]string{
		"/search?service=shop&limit=20":        "Jaeger gave its limit of 20 traces",
		"/api/v2/traces?limit=10":              "Zipkin gave its limit of 10 traces",
		"/api/search?q=%7B%7D&limit=5":         "Tempo gave its limit of 5 traces",
		"/api/search?q=%7B%7D":                 "Tempo listed traces that it could not give",
		"/api/v2/traces/" + hexID(2):           "only partly here",
		"/#/experiments/1":                     "MLflow listed traces whose spans it did not give",
		"/search?service=shop&limit=100&uiX=1": "",
	} {
		mock := newMock(33, time.Second)
		mock.lost, mock.partial = 1, 2
		got := doubtsOf(load(t, serve(t, mock.ServeHTTP)+path, remote.Options{}))
		if !strings.Contains(fmt.Sprint(got), want) || want == "" && got != nil {
			t.Errorf("%s: %q", path, got)
		}
	}
}

func TestEveryBackendIsFollowed(t *testing.T) {
	for _, c := range searches {
		mock := newMock(2, time.Minute)
		mock.lacks = c.lacks
		await := follow(t, serve(t, mock.ServeHTTP)+c.path)
		await(c.path, hasSpans(2))
		mock.mu.Lock()
		mock.starts = append(mock.starts, time.Now())
		mock.mu.Unlock()
		await("a new trace at "+c.path, hasSpans(3))
	}
}

func TestPagesThatNeverEndAreRefused(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"data":[],"next_cursor":"again"}`) })
	if err := load(t, base+"/v1/projects/p/spans", remote.Options{}).Err; !strings.Contains(fmt.Sprint(err), "circle") {
		t.Error(err)
	}
}

func TestAFilterThatCannotBeAppliedIsRefused(t *testing.T) {
	for _, path := range []string{"/project/p/traces?filter=name%3Bstring", "/#/experiments/1/traces?filter=x", "/explore?panes=%7B%7D"} {
		if _, err := remote.Open("http://127.0.0.1"+path, remote.Options{}); err == nil {
			t.Errorf("%s was accepted", path)
		}
	}
}

func TestASavedPageIsADoubt(t *testing.T) {
	now := time.Now()
	for reply, want := range map[string]bool{
		`{"data":[` + phoenixSpan(1, now) + `],"next_cursor":"U3Bhbjo5"}`:               true,
		`{"data":[` + phoenixSpan(1, now) + `],"next_cursor":null}`:                     false,
		`{"data":[` + observation(true)(1, now) + `],"meta":{"cursor":"x"}}`:            true,
		`{"data":[` + observation(true)(1, now) + `],"meta":{"page":3,"totalPages":3}}`: true,
		`{"data":[` + observation(true)(1, now) + `],"meta":{"page":1,"totalPages":1}}`: false,
		`{"traces":[` + mlflowTrace(1, now) + `]}`:                                      false,
		`{"next_cursor":"x","data":[{"trace_id":"t","span_id":"s","name":"chat","start_time_unix_nano":1790000000000000000,
			"attributes":[{"key":"llm.token_count.prompt","value":{"string_value":null,"int_value":10}}]}]}`: true,
	} {
		update := load(t, serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, reply) })+"/saved.json", remote.Options{})
		if got := doubtsOf(update); (got != nil) != want || update.Snapshot.Totals().Input != 10 {
			t.Errorf("%s: %+v, %q", reply, update.Snapshot.Totals(), got)
		}
	}
}
