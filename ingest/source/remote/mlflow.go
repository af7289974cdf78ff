package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// mlflow is the API of MLflow 3 for one experiment. Its search gives only the ids of traces.
type mlflow struct {
	api        endpoint
	experiment string
}

const (
	// mlflowIDPrefix stands before the hex digits of a trace's id.
	mlflowIDPrefix = "tr-"
	// mlflowBatch is how many traces are fetched at once, whose ids must fit in an address.
	mlflowBatch = 50
)

// mlflowLookbacks are the ranges that the UI offers.
var mlflowLookbacks = map[string]time.Duration{
	"LAST_HOUR": time.Hour, "LAST_24_HOURS": 24 * time.Hour, "LAST_7_DAYS": 7 * 24 * time.Hour,
	"LAST_30_DAYS": 30 * 24 * time.Hour, "LAST_YEAR": 365 * 24 * time.Hour,
}

// parseMLflow reads the address of an experiment or a trace in MLflow's UI, which keeps
// its own path and query after a #.
func parseMLflow(address *url.URL, now time.Time) (*search, error) {
	if strings.HasSuffix(address.Path, "/mlflow/traces/search") {
		return nil, errors.New("give the address of the experiment's page instead, such as /#/experiments/1/traces")
	}
	parts := regexp.MustCompile(`^/experiments/(\d+)(?:/[^?]*)?(?:\?(.*))?$`).FindStringSubmatch(address.EscapedFragment())
	if parts == nil {
		return nil, nil
	}
	m := &mlflow{newEndpoint(address, strings.TrimSuffix(address.Path, "/")+"/api/3.0/mlflow/traces"), parts[1]}
	s := &search{backend: backend{name: "MLflow", find: m.find, fetch: m.fetch, hasCursor: true}, openEnded: true}
	query, _ := url.ParseQuery(parts[2]) // what cannot be read is a setting of the page
	for _, key := range [...]string{"selectedEvaluationId", "selectedTraceId"} {
		if id := query.Get(key); id != "" {
			s.traceIDs = []string{strings.TrimPrefix(id, mlflowIDPrefix)}
			return s, nil
		}
	}
	if err := refuseFilters(query, "filter"); err != nil {
		return nil, err
	}
	if lookback, ok := mlflowLookbacks[query.Get("startTimeLabel")]; ok {
		s.start = now.Add(-lookback)
		return s, nil
	}
	return s, s.setRange(query, "startTime", "endTime")
}

func (m *mlflow) find(ctx context.Context, r *reading, wanted request) (found page, err error) {
	if wanted.traceID != "" {
		found.items, err = m.getTraces(ctx, r, []string{mlflowIDPrefix + wanted.traceID})
		return found, err
	}
	parsed, err := r.getJSON(ctx, m.api.below("/search").with(), m.searchBody(wanted))
	if err != nil {
		return found, err
	}
	for _, info := range parsed.GetArray("traces") {
		// What is said of a trace gets longer as it ends or is assessed.
		summary := newItem(jsontree.String(info, "trace_id"), info)
		found.items = append(found.items, item{id: summary.id, size: summary.size})
	}
	found.next = jsontree.String(parsed, "next_page_token")
	return found, nil
}

func (m *mlflow) searchBody(wanted request) []byte {
	var conditions []string
	if !wanted.from.IsZero() {
		conditions = append(conditions, fmt.Sprintf("trace.timestamp_ms >= %d", wanted.from.UnixMilli()))
	}
	if !wanted.to.IsZero() {
		conditions = append(conditions, fmt.Sprintf("trace.timestamp_ms <= %d", wanted.to.UnixMilli()))
	}
	location := map[string]any{"type": "MLFLOW_EXPERIMENT", "mlflow_experiment": map[string]any{"experiment_id": m.experiment}}
	body, _ := json.Marshal(map[string]any{ // texts and numbers always encode
		"locations":   []any{location},
		"filter":      strings.Join(conditions, " AND "),
		"max_results": wanted.limit,
		"page_token":  wanted.cursor,
	})
	return body
}

func (m *mlflow) fetch(ctx context.Context, r *reading, ids []string) (lines []byte, err error) {
	for batch := range slices.Chunk(ids, mlflowBatch) {
		traces, err := m.getTraces(ctx, r, batch)
		if err != nil {
			return nil, err
		}
		if len(traces) < len(batch) {
			r.doubt("MLflow listed traces whose spans it did not give; they may be unfinished, or stored as artifacts")
		}
		for _, trace := range traces {
			lines = append(lines, trace.json...)
			lines = append(lines, '\n')
		}
	}
	return lines, nil
}

// getTraces returns those of some traces that have spans.
func (m *mlflow) getTraces(ctx context.Context, r *reading, ids []string) (traces []item, err error) {
	api := m.api.below("/batchGet").plus(url.Values{"trace_ids": ids})
	parsed, err := r.getJSON(ctx, api.with(), nil)
	if err != nil {
		return nil, err
	}
	for _, trace := range parsed.GetArray("traces") {
		if len(trace.GetArray("spans")) > 0 {
			traces = append(traces, newItem(jsontree.String(trace, "trace_info", "trace_id"), trace))
		}
	}
	return traces, nil
}
